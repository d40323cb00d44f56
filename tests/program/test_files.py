"""Scene files: saving, reopening, and files as people leave them."""

import json
import os
import resource
import shutil
import signal
import subprocess
import threading
import time

from harness import HEADLESS, Picture
from scenes import FIXTURES, FilesTest

VERSION_1 = (FIXTURES / "version-1.json").read_text()
SETTINGS = {key: value for key, value in json.loads(VERSION_1).items() if key not in ("format", "version")}
OPTIONS = [f"--{key}={value}" for key, value in SETTINGS.items()]


class Reopening(FilesTest):
    def test_version_1_opens_with_every_setting(self):
        self.assertLessEqual(SETTINGS.items(), self.scene_of(FIXTURES / "version-1.json").items())
        self.assertEqual(self.messages, "")
        self.assertLessEqual({**SETTINGS, "size": "12x8"}.items(), self.scene_of(FIXTURES / "version-1.png").items())

    def test_every_setting_survives_a_scene_and_a_png(self):
        first = self.render(*OPTIONS, "--save-scene", "a.json")
        shutil.move(self.folder / "rendered.png", self.folder / "no extension")
        self.assertGreater(len(first.colours()), 100)
        self.assert_same_picture(self.render("a.json"), first)
        self.assert_same_picture(self.render("no extension"), first)

    def test_a_deep_png_reopens_pixel_for_pixel(self):
        first = self.render("--mandelbrot", "--center=i", "--zoom=1e400", "--size=48x32")
        self.assertGreater(len(first.colours()), 100)
        self.assert_same_picture(self.render("rendered.png"), first)

    def test_zooms_keep_their_values(self):
        for typed, saved in ("1.37e12", "1.37e12"), ("3e-2", "0.03"):
            self.scene_of("--zoom", typed)
            self.assertEqual(self.scene_of("saved.json")["zoom"], saved)

    def test_limits_keep_their_values(self):
        for typed, saved in ("5e13", "50000000000000"), ("9" * 18, "9" * 18), ("1e18", "1" + "0" * 18):
            for name in "a.json", "a.kfr":
                self.run_program("render", "--mandelbrot", "--iterations", typed, "--save-scene", name)
                self.assertEqual(self.scene_of(name)["iterations"], saved)
        self.render("--center=9", "--size=8x8", "--iterations=5e13")
        self.assertEqual(self.scene_of("rendered.png")["iterations"], "50000000000000")

    def test_the_longest_numbers_at_the_deepest_zoom(self):
        point = ",".join(["0." + "1234567" * 357_142] * 2)
        scene = {"format": "juliascope-scene", "version": 1, "julia": point, "center": point, "zoom": "1e1000000"}
        (self.folder / "a.json").write_text(json.dumps(scene))
        self.assertTrue(scene.items() <= self.scene_of("a.json").items())

    def test_a_scene_outlives_its_palette_file(self):
        shutil.copy(FIXTURES / "three.map", self.folder)
        first = self.render("--palette=three.map", "--size=48x32")
        (self.folder / "three.map").unlink()
        self.assert_same_picture(self.render("rendered.png"), first)

    def test_an_option_overrides_the_file_wherever_it_stands(self):
        scene = self.scene_of("--zoom=9", FIXTURES / "version-1.json", "--samples=2")
        self.assertLessEqual({**SETTINGS, "zoom": "9", "samples": "2"}.items(), scene.items())

    def test_saving_as_another_leaves_the_first(self):
        (self.folder / "a.json").write_text(VERSION_1)
        for zoom in "5", "6":
            self.run_program("render", "a.json", "--zoom", zoom, "--save-scene", "b.json")
        self.assertEqual((self.folder / "a.json").read_text(), VERSION_1)
        self.assertEqual(self.files(), ["a.json", "b.json"])

    def test_a_scene_survives_a_tool_that_moves_it_behind_the_pixels(self):
        subprocess.run(["convert", FIXTURES / "version-1.png", self.folder / "again.png"], check=True)
        self.assertEqual(self.scene_of("again.png")["center"], SETTINGS["center"])


class AsPeopleSaveThem(FilesTest):
    def test_harmless_changes_give_the_same_scene(self):
        clean = self.scene_of_text(VERSION_1)
        for text in ("\ufeff" + VERSION_1, VERSION_1.replace("\n", "\r\n"), VERSION_1.upper(),
                     VERSION_1.replace('": "', ' " :\t" ').replace('",', ' ",'),
                     VERSION_1.replace('"3.7"', "3.7").replace('"700"', "7e2").replace(": 1,", ': "1",'),
                     VERSION_1.replace('"96x64"', "[96, 64]").replace("escape-radius", "escape_radius"),
                     json.dumps(json.loads(VERSION_1), sort_keys=True)):
            with self.subTest(text=text):
                self.assertEqual(self.scene_of_text(text, "TYPED.JSON"), clean)
                self.assertEqual(self.messages, "")

    def test_bare_numbers_keep_every_digit(self):
        scene = self.scene_of_text('{"mandelbrot": true, "zoom": 1.5e500, "centre": [-1.00000000000000000000000001, 0]}')
        self.assertEqual((scene["zoom"], scene["center"]), ("1.5e500", "-1.00000000000000000000000001,0"))

    def test_missing_keys_are_the_defaults(self):
        self.assertEqual(self.scene_of_text('{"mandelbrot": true}'), self.scene_of("--mandelbrot"))

    def test_unknown_keys_get_one_warning(self):
        self.assertEqual(self.scene_of_text('{"zoom": "7", "zooom": 8, "author": "me"}')["zoom"], "7")
        self.assertRegex(self.messages, r"\A.*warning.*zooom, author\n\Z")

    def test_a_fault_is_named_with_its_line(self):
        for text, words in ((VERSION_1.replace('"3.7"', '"3,7"'), 'line 7: "zoom": not a number'),
                            (VERSION_1.replace('"3.7",', '"3.7"'), "line 8"),
                            (VERSION_1.replace('"700"', "null"), 'line 10: "iterations"'),
                            (VERSION_1.replace('"rotate"', '"Zoom"'), 'line 8: "Zoom": given twice'),
                            (VERSION_1.replace('"formula": "z^2+c"', '"mandelbrot": true'), "keep one"),
                            (VERSION_1.replace("#102030,#ffe0c0,#c04010", "a.map"), 'line 14: "palette"'),
                            (VERSION_1[:200], "line"), ("", "line 1"), ("[1]", "not a scene"),
                            ('{"name": "other"}', "not a scene"), (VERSION_1.encode("utf-16"), "UTF-8")):
            with self.subTest(words=words):
                self.assertIn(words, self.refusal(text))
        self.assertEqual(self.files(), ["typed.json"])

    def test_a_newer_version_is_refused_by_name(self):
        self.assertIn("version 2", self.refusal('{"zoom": {"mantissa": 1}, "version": 2}'))

    def test_every_reader_has_a_size_limit(self):
        for extension in "json", "kfr", "par", "xpf":
            self.assertIn("limit of 16 MB", self.refusal(" " * (17 << 20), "huge." + extension))

    def test_an_image_without_a_scene_says_so(self):
        subprocess.run(["convert", "-size", "4x4", "-comment", "Hello", "xc:red", self.folder / "red.png"], check=True)
        self.assertIn("no scene", self.refusal((self.folder / "red.png").read_bytes(), "red.png"))
        self.assertIn("damaged", self.refusal((FIXTURES / "version-1.png").read_bytes()[:100], "cut.png"))

    def test_a_stray_word_gets_help(self):
        self.assertIn("not a command or a file", self.run_program("rendr", status=2).stderr)
        self.assertIn("cannot read gone.json", self.run_program("render", "gone.json", status=2).stderr)
        self.assertIn("--palette", self.refusal("0 0 0\n1 1 1\n", "two.map"))


class FailedWrites(FilesTest):
    ENDLESS = ["--mandelbrot", "--size=100000x100000", "--samples=64"]

    def test_a_missing_folder_is_reported_before_the_work(self):
        for option, name in ("-o", "gone/a.png"), ("--save-scene", "gone/a.json"):
            result = self.run_program("render", *self.ENDLESS, "--counts=a.npy", option, name, status=1)
            self.assertIn("create its folder", result.stderr)
        self.assertEqual(self.files(), [])

    def test_a_full_disk_leaves_the_old_file(self):
        def little_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        for option, name in ("-o", "old.png"), ("--save-scene", "old.json"):
            (self.folder / name).write_text("precious")
            result = self.run_program("render", "--size=64x64", option, name, status=1, preexec_fn=little_room)
            self.assertIn("cannot write", result.stderr)
            self.assertEqual((self.folder / name).read_text(), "precious")
        self.assertEqual(self.files(), ["old.json", "old.png"])

    def test_an_interrupt_leaves_the_old_file(self):
        old = self.render("--size=16x16")
        program = subprocess.Popen([HEADLESS, "render", *self.ENDLESS, "-o", "rendered.png"], cwd=self.folder,
                                   stderr=subprocess.PIPE, text=True)
        self.addCleanup(program.kill)
        while len(self.files()) < 2 and program.poll() is None:
            time.sleep(0.01)
        program.send_signal(signal.SIGINT)
        self.assertIn("interrupted", program.communicate(timeout=120)[1])
        self.assertEqual((program.returncode, self.files()), (1, ["rendered.png"]))
        self.assert_same_picture(Picture(self.folder / "rendered.png"), old)


class Outputs(FilesTest):
    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def test_no_output_replaces_another_or_an_input(self):
        self.run_program("render", "--size=8x8", "-o", "old.png", "--save-scene=v.json")
        (self.folder / "my.map").write_text("0 0 0\n9 9 9\n")
        (self.folder / "my.cu").write_text("mine")
        (self.folder / "hard").hardlink_to(self.folder / "v.json")
        for link, target in (("here", "."), ("coming", "a.png"), ("soft.png", "v.json"), ("soft.mp4", "v.json"),
                             ("soft.kfr", "v.json"), ("soft.json", "old.png")):
            (self.folder / link).symlink_to(target)
        before = self.contents()
        for line in ("render -o a.png --counts ./a.png", "render -o a.png --counts here/a.png", "render -o a.png --counts coming",
                     f"render --counts a --save-scene {self.folder}/a", "render v.json --counts v.json", "render v.json --counts hard",
                     "render v.json -o soft.png", "render old.png --counts old.png", "render old.png --save-scene soft.json",
                     "render --mandelbrot v.json --save-scene soft.kfr", "render --palette my.map -o ./my.map",
                     "render --kernel my.cu --counts my.cu", "video v.json -o soft.mp4", "video --from v.json -o soft.mp4",
                     "video --frames a.mp4 -o ./a.mp4", "bench --svg my.cu --kernel my.cu", "bench --svg - --json",
                     "render -o - --counts -", "render -o - --save-scene /dev/stdout"):
            self.assertRegex(self.run_program(*line.split(), status=2).stderr, "same file|would replace|both go to", line)
        for line in "v.json --counts - >> v.json", "-o - --counts old.png >> old.png":
            self.run_program("-c", f'"$0" render {line}', HEADLESS, program="sh", status=2)
        self.assertEqual(self.contents(), before)

    def test_a_scene_comes_through_a_named_pipe(self):
        os.mkfifo(self.folder / "pipe")
        threading.Timer(0.3, (self.folder / "pipe").write_text, ['{"zoom": "7"}']).start()
        self.assertIn('"zoom": "7"', self.run_program("render", "pipe", "--save-scene=-").stdout)

    def test_a_png_or_a_scene_may_be_renewed_in_place(self):
        self.run_program("render", "--size=8x8", "--zoom=5", "-o", "a.png", "--save-scene=a.json")
        self.run_program("render", "a.png", "--rotate=9", "-o", "./a.png")
        self.run_program("render", "a.json", "--rotate=9", "--save-scene=./a.json")
        for name in "a.png", "a.json":
            self.assertEqual([self.scene_of(name)[key] for key in ("zoom", "rotate")], ["5", "9"])

    def test_a_link_to_a_new_file_stays_a_link(self):
        (self.folder / "link.json").symlink_to("new.json")
        self.run_program("render", "--save-scene=link.json")
        self.assertTrue((self.folder / "link.json").is_symlink() and (self.folder / "new.json").is_file())

    def test_a_dash_is_standard_output(self):
        for words in ["render", "--size=8x8", "-o"], ["render", "--size=8x8", "--counts"], ["render", "--save-scene"], ["kernel", "-o"]:
            self.run_program(*words, "file")
            self.run_program("-c", '"$0" "$@" - | cat > piped', HEADLESS, *words, program="sh")
            self.assertEqual(self.contents(), dict.fromkeys(["file", "piped"], (self.folder / "file").read_bytes()))
            (self.folder / "file").unlink()
        self.assertIn("standard output", self.run_program("-c", '"$0" render --size=8x8 -o - > /dev/full', HEADLESS,
                                                          program="sh", status=1).stderr)
