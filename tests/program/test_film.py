"""Films: as files made by ffmpeg, and as numbered PNGs."""

import decimal
import json
import os
import re
import shutil
import signal
import subprocess
import time
import unittest

from harness import HEADLESS, SOURCE, Picture, ProgramTest

DEEP = ["--mandelbrot", "--center=i", "--zoom=1e30", "--size=32x18", "--fps=10"]
needs_ffmpeg = unittest.skipUnless(shutil.which("ffmpeg") and shutil.which("ffprobe"), "needs ffmpeg and ffprobe")


def scene_in(png):
    return json.JSONDecoder().raw_decode(png.partition(b"Juliascope\0")[2].decode("latin-1"))[0]


class FilmTest(ProgramTest):
    def video(self, *arguments, **options):
        return self.run_program("video", *arguments, **options).stderr

    def frames(self, folder):
        return {path.name: path.read_bytes() for path in sorted((self.folder / folder).glob("*.png"))}

    def probe(self, name):
        output = subprocess.run(["ffprobe", "-v", "error", "-count_frames", "-show_entries",
                                 "stream=width,height,nb_read_frames", "-of", "csv=p=0", self.folder / name],
                                capture_output=True, check=True, text=True).stdout
        return tuple(map(int, output.strip().split(",")[:3]))

    def interrupt(self, arguments, is_under_way, hangup=None):
        program = subprocess.Popen([HEADLESS, "video", *arguments], cwd=self.folder, stderr=subprocess.PIPE, text=True,
                                   start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
        self.addCleanup(program.kill)
        while not is_under_way() and program.poll() is None:
            time.sleep(0.005)
        if hangup:  # as a terminal sends it, to ffmpeg too
            os.killpg(program.pid, hangup)
        else:
            program.send_signal(signal.SIGINT)
        messages = program.communicate(timeout=120)[1]
        self.assertEqual(program.returncode, 1, messages)
        return messages

    def tools(self, **scripts):
        """An environment whose PATH has only these."""
        folder = self.folder / "bin"
        folder.mkdir(exist_ok=True)
        for name, script in scripts.items():
            (folder / name).write_text("#!/bin/sh\n" + script)
            (folder / name).chmod(0o755)
        return {"PATH": str(folder)}


class NumberedFrames(FilmTest):
    def test_ninety_frames_zoom_evenly_on_a_fixed_target_with_one_orbit(self):
        self.assertIn("1 reference orbit:", self.video(*DEEP, "--seconds=9", "-o", "frames/"))
        frames = self.frames("frames")
        self.assertEqual(list(frames), [f"{frame:06}.png" for frame in range(90)])
        scenes = [scene_in(png) for png in frames.values()]
        self.assertEqual({scene["center"] for scene in scenes}, {"0,1"})
        zooms = [decimal.Decimal(scene["zoom"]) for scene in scenes]
        self.assertEqual((zooms[0] < 1.6, zooms[-1]), (True, 10**30))
        for before, after in zip(zooms, zooms[1:]):
            self.assertAlmostEqual(after / before, zooms[1] / zooms[0], 6)

    def test_the_last_frame_is_the_scene(self):
        self.video(*DEEP, "--seconds=2", "-o", "f%02d.png")
        self.assert_same_picture(Picture(self.folder / "f19.png"), self.render(*DEEP[:-1]))

    def test_every_frame_reopens_as_itself(self):
        self.run_program("render", "--julia=i", "--center=-1,1", "--zoom=1e18", "--save-scene=julia.json")
        self.run_program("render", "--mandelbrot", "--center=-2,0", "--zoom=1e20", "--save-scene=far.json")
        spiral = ["--mandelbrot", "--center=-0.743643887037158704752,0.131825904205311970493", "--zoom=1e9", "--precision=f32"]
        for name, film in (("zoom", spiral), ("fixed", [*spiral, "--iterations=3000", "--cycle-length=9", "--bits=16"]),
                           ("flight", [*DEEP, "--from=far.json", "--colouring=histogram", "--samples=2"]),
                           ("morph", ["--from=julia.json"]), ("typed", ["--formula=Z^3 - z + C", "--zoom=9", "--rotate=-0"])):
            self.video(*film, "--size=32x18", "--seconds=2", "--fps=12", "-o", name)
            for frame, png in list(self.frames(name).items())[1::3]:
                self.run_program("render", f"{name}/{frame}", "-o", "again.png")
                again = (self.folder / "again.png").read_bytes()
                self.assertTrue(again.partition(b"IDAT")[2] == png.partition(b"IDAT")[2], f"{name}/{frame}")
                self.assertEqual(scene_in(again).get("grade"), scene_in(png).get("grade"))

    def test_a_frame_that_is_changed_is_a_still_again(self):
        self.video(*DEEP, "--zoom=1e4", "--seconds=1.9", "-o", "frames/")
        frame = "frames/000009.png"
        scene = scene_in((self.folder / frame).read_bytes())
        (self.folder / "edited.json").write_text(json.dumps({**scene, "zoom": "3"}))
        del scene["grade"]
        (self.folder / "still.json").write_text(json.dumps(scene))
        self.assertTrue(self.render(frame).bytes != self.render("still.json").bytes)
        for change in "--zoom=3", "--rotate=1", "--iterations=500", "--escape-radius=9", "--precision=f64", "--grade=auto":
            self.assert_same_picture(self.render(frame, change), self.render("still.json", change))
        self.assert_same_picture(self.render("edited.json"), self.render("still.json", "--zoom=3"))
        self.render(frame, "--palette=ink", "--size=64x36")
        self.assertIn("grade", scene_in((self.folder / "rendered.png").read_bytes()))

    def test_a_damaged_grade_is_refused(self):
        sound = "0123456789abcdef/99/5/0.5/2/.3f000000.800000./-9/0,1"
        self.render("--size=8x8", "--grade", sound)
        for good, bad in (("0123", "123"), ("/99/", "/0/"), ("/5/", "/-2e9/"), ("/0.5/", "/nan/"), ("/2/", "/0/"),
                          ("3f000000", "7fc00000"), ("3f000000", "13f000000"), ("800000.", "800000"), ("/.", "/" + 4000 * "."),
                          ("/-9/", "/-9e6/"), ("0,1", ""), ("0,1", "0,1/"), ("/99/", "//")):
            self.assertIn("auto", self.run_program("render", "--grade", sound.replace(good, bad), "-o", "a.png", status=2).stderr)

    def test_no_frame_of_a_morph_has_less_than_its_own_limit(self):
        def limit(*arguments):
            return int(re.search(r"limit (\d+)", self.run_program("render", *arguments, "-o", "a.png").stderr)[1])

        self.run_program("render", "--julia=-0.75,0.31", "--save-scene=a.json")
        self.video("--julia=-0.75,-0.1", "--from=a.json", "--size=16x9", "--seconds=1", "--fps=9", "-o", "frames/")
        limits = [(limit(f"frames/{frame}"), limit(f"frames/{frame}", "--grade=auto")) for frame in self.frames("frames")]
        self.assertGreater(max(own for _, own in limits), max(limits[0][1], limits[4][1], limits[8][1]))
        self.assertEqual([pair for pair in limits if pair[0] < pair[1]], [])

    def test_a_folder_that_the_first_release_began_is_continued(self):
        old = (SOURCE / "tests" / "fixtures" / "version-1-frame.png").read_bytes()
        (self.folder / "f1.png").write_bytes(old)
        self.assertIn("1 frames were there already", self.video(*DEEP, "--seconds=0.3", "--bits=16", "-o", "f%d.png"))
        self.assertEqual((self.files(), (self.folder / "f1.png").read_bytes()), (["f0.png", "f1.png", "f2.png"], old))

    def test_an_automatic_limit_gives_no_black_flashes(self):
        def black_shares(limit):
            self.video("--mandelbrot", "--center=-0.743643887037158704752,0.131825904205311970493", "--zoom=1e13",
                       "--size=32x18", "--seconds=3", "--palette=#ff8080,#80ff80", "--iterations", limit, "-o", limit)
            raw = subprocess.run(["convert", self.folder / limit / "*.png", "-depth", "8", "rgb:-"], capture_output=True,
                                 check=True).stdout
            pixels = 32 * 18
            return [raw[start:start + 3 * pixels:3].count(0) / pixels for start in range(0, len(raw), 3 * pixels)]

        excess = [automatic - ample for automatic, ample in zip(black_shares("auto"), black_shares("200000"))]
        self.assertEqual(len(excess), 90)
        self.assertLess(max(excess), 0.02)

    def test_shards_give_the_bytes_of_a_single_run(self):
        for name, view in (("far", ["--mandelbrot", "--center=-2,0", "--zoom=1e20"]),
                           ("julia", ["--julia=i", "--center=-1,1", "--zoom=1e18"])):
            self.run_program("render", *view, "--save-scene", name + ".json")
        for name, film in (("zoom", DEEP), ("flight", [*DEEP, "--from=far.json", "--colouring=histogram"]),
                           ("morph", ["--from=julia.json", "--size=32x18", "--fps=10"])):
            self.video(*film, "--seconds=1.3", "-o", name)
            for shard, threads in ("3/3", 1), ("1/3", 2), ("2/3", 3):
                self.assertRegex(self.video(*film, "--seconds=1.3", "--shard", shard, f"--threads={threads}", "-o", name + "-shared"),
                                 r"\b[45] frames of")
            self.assertTrue(self.frames(name + "-shared") == self.frames(name), name)

    def test_an_interrupted_film_resumes(self):
        film = [*DEEP, "--seconds=12", "--samples=4"]
        self.video(*film, "-o", "whole/")
        self.assertIn("same command", self.interrupt([*film, "-o", "parts/"], lambda: len(self.frames("parts")) > 3))
        kept = self.frames("parts")
        (self.folder / "parts" / "000001.png").write_bytes(kept["000001.png"][:-20])
        (self.folder / "parts" / "000002.png").write_bytes(b"")
        self.assertIn(f"{len(kept) - 2} frames were there already", self.video(*film, "-o", "parts/"))
        self.assertTrue(self.frames("parts") == self.frames("whole"))

    def test_another_films_frames_are_neither_used_nor_replaced(self):
        self.video(*DEEP, "--seconds=0.3", "-o", "frames/")
        before = self.frames("frames")
        for change in "--zoom=1e31", "--seconds=0.4", "--palette=ink", "--bits=16":
            self.assertIn("not a frame of this film", self.video(*DEEP, "--seconds=0.3", change, "-o", "frames/", status=2))
        self.assertEqual(self.frames("frames"), before)

    def test_from_morphs_the_constant(self):
        self.run_program("render", "--julia=0.2,0.4", "--save-scene=a.json")
        self.video("--julia=0.4,0", "--from=a.json", "--size=8x8", "--seconds=1", "--fps=5", "-o", "frames/")
        self.assertEqual([scene_in(png)["julia"] for png in self.frames("frames").values()],
                         ["0.2,0.4", "0.25,0.3", "0.3,0.2", "0.35,0.1", "0.4,0"])
        self.assertIn("one kind", self.video("--mandelbrot", "--from=a.json", "-o", "other/", status=2))

    def test_bad_requests_are_refused_before_any_file_is_made(self):
        for arguments, words in (([], "-o OUT.mp4"), (["-o", "a.avi"], ".webm"), (["--fps=0"], "--fps"),
                                 (["--seconds=nan"], "--seconds"), (["--seconds=0.001", "-o", "f/"], "frames"),
                                 (["--seconds=1e5", "-o", "f/"], "1000000"), (["--shard=5/4"], "I/N"), (["--shard=1"], "I/N"),
                                 (["--shard=1/2", "-o", "a.mp4"], "folder"), (["--fps=60", "-o", "a.gif"], "50"),
                                 (["--size=9000x10", "-o", "a.mp4"], "8192"), (["-o", "%s.png"], "%05d")):
            self.assertIn(words, self.video(*arguments, status=2))
        for name in "gone/a.mp4", "gone/frames/":
            self.assertIn("first", self.video("-o", name, status=1))
        self.assertEqual(self.files(), [])


class WithoutFfmpeg(FilmTest):
    def test_a_missing_or_broken_one_is_reported_before_the_work(self):
        endless = ["--size=8000x8000", "--samples=1000", "--frames=frames", "-o", "a.mp4"]
        self.assertRegex(self.video(*endless, status=1, environment=self.tools()), "ffmpeg.*install.*-o frames/")
        self.assertIn("status 3", self.video(*endless, status=1, environment=self.tools(ffmpeg="exit 3")))
        self.assertEqual(self.files(), ["bin"])
        self.video(*DEEP, "--seconds=0.2", "-o", "a.png", environment=self.tools())
        self.assertEqual(self.files(), ["a-000000.png", "a-000001.png", "bin"])

    def test_a_late_failure_keeps_the_frames_and_the_old_film(self):
        (self.folder / "a.mp4").write_text("precious")
        for script in 'case "$*" in *null*) exit 0;; esac; exit 4', "exit 0":
            for extra in [], ["--frames=frames"]:
                self.assertIn("ffmpeg", self.video(*DEEP, "--seconds=1", *extra, "-o", "a.mp4", status=1,
                                                   environment=self.tools(ffmpeg=script)))
        self.assertEqual((self.folder / "a.mp4").read_text(), "precious")
        self.assertEqual((len(self.frames("frames")), self.files()), (10, ["a.mp4", "bin", "frames"]))


@needs_ffmpeg
class WithFfmpeg(FilmTest):
    def test_each_format_has_its_frames_and_size(self):
        for name, width in ("a.mp4", 64), ("odd.MP4", 63), ("a.webm", 64), ("a.gif", 63):
            self.video("--zoom=50", f"--size={width}x36", "--seconds=3", "--fps=30", "-o", name)
            self.assertEqual(self.probe(name), (width if name == "a.gif" else 64, 36, 90))

    def test_the_codec_and_the_quality_are_chosen(self):
        for quality in 20, 95:
            self.video(*DEEP, "--seconds=1", "--codec=vp9", f"--quality={quality}", "-o", f"{quality}.mp4")
        low, high = ((self.folder / f"{quality}.mp4").read_bytes() for quality in (20, 95))
        self.assertTrue(b"vp09" in low and len(high) > 2 * len(low))
        self.assertIn(".mp4", self.video("--codec=hevc", "-o", "a.webm", status=2))
        self.assertIn("film file", self.video("--quality=9", "-o", "frames/", status=2))

    def test_a_long_zoom_takes_the_map_and_a_short_one_does_not(self):
        self.assertIn("exponential map", self.video(*DEEP, "--zoom=1e7", "--seconds=30", "-o", "a.mp4"))
        self.assertNotIn("exponential map", self.video(*DEEP, "--zoom=1e7", "--seconds=3", "-o", "a.mp4"))

    def test_any_size_is_tagged_420_and_keeps_every_pixel_in_its_place(self):
        for width, height, name, extra in ((63, 35, "a.mp4", []), (64, 35, "a.webm", []), (64, 36, "b.mp4", []),
                                           (63, 36, "c.mp4", ["--frames=frames", "--bits=16"])):
            view = [f"--size={width}x{height}", "--zoom=3", "--palette=#404040,#ffffff"]
            self.video(*view, "--seconds=1", "--fps=1", *extra, "-o", name)
            tags = subprocess.run(["ffprobe", "-v", "error", "-show_entries", "stream=pix_fmt,color_space,color_transfer,color_primaries",
                                   "-of", "csv=p=0", self.folder / name], capture_output=True, check=True, text=True).stdout
            self.assertEqual((tags.strip(), self.probe(name)), ("yuv420p,bt709,iec61966-2-1,bt709", (64, 36, 1)))
            film = Picture("ppm:-", subprocess.run(["ffmpeg", "-v", "error", "-i", self.folder / name, "-c:v", "ppm", "-f", "image2pipe", "-"],
                                                   capture_output=True, check=True).stdout)
            still = self.render(*view)
            gaps = [abs(film.at(x, y)[1] - still.at(min(x, width - 1), min(y, height - 1))[1]) for y in range(36) for x in range(64)]
            self.assertLess(max(sum(line) / len(line) for line in (gaps, gaps[-64:], gaps[63::64])), 6, name)

    def test_a_film_streams_to_standard_output(self):
        self.run_program("-c", '"$0" video "$@" -o - | cat > a.mp4', HEADLESS, *DEEP, "--seconds=1", program="sh")
        self.assertEqual((self.files(), self.probe("a.mp4")), (["a.mp4"], (32, 18, 10)))
        self.assertIn("folder", self.video("--frames=-", status=2))

    def test_an_ffmpeg_without_libx264(self):
        real = shutil.which("ffmpeg")
        other = self.tools(ffmpeg=f'case "$*" in *libx264*) exit 1;; esac\n'
                                  f'for word; do shift; [ "$word" = libopenh264 ] && word=libx264; set -- "$@" "$word"; done\n'
                                  f'exec {real} "$@"')
        self.assertIn("libopenh264", self.video(*DEEP, "--seconds=0.2", "-o", "a.mp4", environment=other))
        self.assertEqual(self.probe("a.mp4"), (32, 18, 2))
        neither = self.tools(ffmpeg=f'case "$*" in *lib*264*) exit 1;; esac; exec {real} "$@"')
        self.assertIn(".webm", self.video(*DEEP, "-o", "b.mp4", status=1, environment=neither))

    def test_the_film_has_the_frames_colours(self):
        view = ["--mandelbrot", "--center=1,1", "--zoom=3", "--size=64x36"]
        still = self.render(*view)
        for extra in [], ["--frames=frames"]:
            self.video(*view, "--seconds=0.1", *extra, "-o", "a.mp4")
            raw = subprocess.run(["ffmpeg", "-v", "error", "-i", self.folder / "a.mp4", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"],
                                 capture_output=True, check=True).stdout
            gaps = sorted(abs(a - b) for a, b in zip(raw[-len(still.bytes):], still.bytes))
            self.assertLess(gaps[len(gaps) // 2], 5)

    def test_a_refusal_comes_with_no_complaint_of_ffmpegs(self):
        film = ("--size=16x16", "--seconds=0.1", "--device=cpu", "--frames=frames/", "-o", "a.mp4")
        self.run_program("video", *film)
        self.assertRegex(self.run_program("video", *film, "--zoom=9", status=2).stderr, r"\A[^\n]*not a frame of[^\n]*\n\Z")

    def test_a_name_stays_a_name(self):
        names = ["-y.mp4", "a b; touch c.mp4", "$(touch d).mp4", "pipe:1.mp4", "e%03d.mp4"]
        for name in names:
            self.video(*DEEP, "--seconds=0.2", "-o", name)
        self.assertEqual(self.files(), sorted(names))
        self.assertEqual(self.probe("-y.mp4"), (32, 18, 2))

    def test_an_interrupt_keeps_the_old_film_and_the_frames_so_far(self):
        (self.folder / "a.mp4").write_text("precious")
        messages = self.interrupt(["--size=64x36", "--iterations=99", "--cycle-length=50", "--seconds=30000", "-o", "a.mp4"],
                                  lambda: any(path.stat().st_size for path in self.folder.glob(".*.part")))
        self.assertIn("a-unfinished.mp4", messages)
        self.assertEqual((self.folder / "a.mp4").read_text(), "precious")
        self.assertGreater(self.probe("a-unfinished.mp4")[2], 0)

    def test_a_hangup_is_an_interrupt_and_no_unfinished_film_replaces_another(self):
        (self.folder / "a-unfinished.mp4").write_text("precious")
        for number, hangup in (2, signal.SIGHUP), (3, signal.SIGUSR1):
            messages = self.interrupt(["--size=64x36", "--iterations=99", "--cycle-length=50", "--seconds=30000", "-o", "a.mp4"],
                                      lambda: any(path.stat().st_size for path in self.folder.glob(".*.part")), hangup)
            self.assertIn(f"a-unfinished-{number}.mp4", messages)
            self.assertGreater(self.probe(f"a-unfinished-{number}.mp4")[2], 0)
        self.assertEqual(((self.folder / "a-unfinished.mp4").read_text(), len(self.files())), ("precious", 3))

    def test_nohup_is_respected(self):
        program = subprocess.Popen(["nohup", HEADLESS, "video", *DEEP, "--seconds=9", "-o", "a.mp4"], cwd=self.folder,
                                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while not self.files() and program.poll() is None:
            time.sleep(0.005)
        program.send_signal(signal.SIGHUP)
        self.assertEqual((program.wait(120), self.probe("a.mp4")), (0, (32, 18, 90)))

    @unittest.skipUnless(shutil.which("parallel"), "needs GNU Parallel")
    def test_the_manuals_recipe_for_gnu_parallel(self):
        """As it is printed, but short, and with a fake that notes each GPU and uses the CPU."""
        manual = (SOURCE / "docs" / "posters-and-films.md").read_text()
        recipe = re.search(r"```sh\n(film=.*\nparallel .*\n.*\n)```", manual)[1].replace("--seconds 60", "--seconds 0.25")
        tools = self.tools(juliascope=f'echo "$*" >> calls; exec "{HEADLESS}" $(echo "$*" | sed s/cuda:./cpu/)')
        self.run_program("render", *DEEP[:-1], "--save-scene=view.json")
        result = self.run_program("-ec", recipe, program="sh",
                                  environment={"PATH": tools["PATH"] + ":" + self.environment["PATH"]})
        self.assertIn("15 frames were there already", result.stderr)
        self.assertRegex((self.folder / "calls").read_text(), "cuda:0 --shard 1/4")
        self.assertEqual(self.probe("zoom.mp4"), (32, 18, 15))
        self.video("view.json", "--seconds=0.25", "--fps=60", "--precision=f64", "-o", "single/")
        self.assertTrue(self.frames("frames") == self.frames("single"))
