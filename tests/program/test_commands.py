"""render, bench, doctor and the command line, as a script sees them."""

import json
import math
import re
import resource
import signal
import subprocess
import time

from harness import HEADLESS, SOURCE, ProgramTest, read_counts, skip_if_sanitized

SIEGEL = "--julia=-0.390540870218,-0.586787907347"


class Render(ProgramTest):
    def test_the_imaginary_axis_points_up(self):
        # -1+i is on the Julia set of i. Its mirror images are well outside.
        picture = self.render("--julia", "i", "--zoom", "1", "--size", "101x101", "--colouring=distance",
                              "--palette=#ffffff,#ffffff", "--counts", "counts.npy")
        counts = read_counts(self.folder / "counts.npy")
        self.assertGreater(counts[25][25], max(counts[75][25], counts[25][75]) + 2)
        self.assertLess(picture.at(25, 25)[0], 225)
        self.assertEqual(picture.at(25, 75), (255, 255, 255))

    def test_counts_follow_the_geometry(self):
        self.run_program("render", "--mandelbrot", "--center", "-0.6,0.1", "--zoom=1.5", "--rotate", "90",
                         "--size=31x20", "--iterations=30", "--escape-radius=2", "--precision=f64",
                         "--counts=counts.npy")

        def count(column, row):
            c = complex(-0.6, 0.1) + 4 / (1.5 * 20) * 1j * complex(column + 0.5 - 15.5, 10 - row - 0.5)
            z = 0
            for n in range(31):
                if abs(z) > 2:
                    return n
                z = z * z + c
            return -1

        self.assertEqual(read_counts(self.folder / "counts.npy"),
                         [[count(column, row) for column in range(31)] for row in range(20)])
        self.assertEqual(self.files(), ["counts.npy"])

    def test_auto_resolves_a_constant_that_fp32_rounds_into_the_set(self):
        self.run_program("render", "--julia=0.25000001", "--size=9x9", "--iterations=40000", "--counts=counts.npy")
        self.assertAlmostEqual(read_counts(self.folder / "counts.npy")[4][4], 31416, delta=5)

    def test_an_orbit_too_long_for_memory(self):
        skip_if_sanitized(self)
        result = subprocess.run([HEADLESS, "render", "--julia=-0.390540870218,-0.586787907347", "--zoom=1e20",
                                 "--center=0.1,0.1", "--size=8x8", "--iterations=2000000000", "--device=cpu",
                                 "--threads=1", "-o", self.folder / "out.png"], stderr=subprocess.PIPE, text=True,
                                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (400 << 20,) * 2))
        self.assertEqual((result.returncode, self.files()), (1, []))
        self.assertIn("too long for memory", result.stderr)

    def test_the_highest_power_at_the_deepest_zoom(self):
        # The set is the unit disc, and a point at 1 + d leaves once (1 + d)^(8^n) > 256.
        self.run_program("render", "--formula=z^8+c", "--julia=0", "--center=1,0", "--zoom=1e1000000", "--size=2x1",
                         "--iterations=2e6", "--device=cpu", "--counts=counts.npy")
        count = math.ceil(math.log(math.log(256) / 2, 8) + 1e6 * math.log(10, 8))
        self.assertEqual(read_counts(self.folder / "counts.npy"), [[-1, count]])

    def test_counts_are_at_the_pixels_centres_whatever_the_samples(self):
        for samples in "14":
            self.run_program("render", "--size=64x48", "--samples", samples, "--counts", samples)
        self.assertEqual(read_counts(self.folder / "1"), read_counts(self.folder / "4"))

    def test_a_palette_file_as_people_save_it(self):
        expected = self.render("--size=64x48", "--palette=#102030,#ffeedd,#c04000")
        for text in ("#102030\n#ffeedd\n#c04000", "\ufeff# Mine\r\n #102030 \r\n\r\n#FFEEDD\r\nC04000\r\n",
                     "16 32 48 night\r255,238,221\r192\t64\t0\r"):
            (self.folder / "my colours.txt").write_bytes(text.encode())
            self.assert_same_picture(self.render("--size=64x48", "--palette", "my colours.txt"), expected)
        (self.folder / "bad.txt").write_text("#102030\n#ffeed\n")
        message = self.run_program("render", "--palette=bad.txt", "-o", "x.png", status=2).stderr
        self.assertIn("line 2", message)

    def test_both_spellings_of_an_option(self):
        scenes = {self.run_program("render", f"--{centre}=0.25,1", f"--{colouring}=relief", "--save-scene=/dev/stdout").stdout
                  for centre, colouring in (("center", "colouring"), ("centre", "coloring"))}
        self.assertEqual([(scene["center"], scene["colouring"]) for scene in map(json.loads, scenes)], [("0.25,1", "relief")])

    def test_bad_usage_names_its_cause(self):
        for arguments, words in (
                (["render"], "-o"), (["render", "-o"], "needs a value"), (["rendr"], "rendr"),
                (["render", "-o", "x.tiff"], ".exr"), (["render", "--sise=1x1"], "--sise"),
                (["render", "--iterations="], "--iterations"), (["render", "--zoom", "1e999999999"], "1e1000000"),
                (["render", "--size=0x0"], "131072"), (["render", "--threads=0"], "--threads"),
                (["render", "--device=gpu"], "cuda"), (["render", "--julia=i", "--mandelbrot", "-o", "x.png"], "give one"),
                (["render", "--gallery=nowhere", "-o", "x.png"], "rabbit"), (["bench", "--scene=x"], "siegel"),
                (["bench", "--zoom=2"], "not an option of bench"), ([], "no window")):
            with self.subTest(arguments):
                result = self.run_program(*arguments, status=2)
                self.assertIn(words, result.stderr)
                self.assertEqual((result.stdout, self.files()), ("", []))

    def test_a_failed_write_keeps_the_old_file(self):
        self.assertIn("create its folder", self.run_program(
            "render", SIEGEL, "--iterations=2e9", "-o", "missing/x.png", status=1).stderr)
        (self.folder / "old.png").write_text("precious")
        message = self.run_program("render", "--size=64x64", "-o", "old.png", "--counts=/dev/full", status=1).stderr
        self.assertIn("No space left", message)
        self.assertEqual((self.folder / "old.png").read_text(), "precious")
        self.assertEqual(self.files(), ["old.png"])

    def test_an_interrupt_keeps_the_old_file(self):
        (self.folder / "old.png").write_text("precious")
        with subprocess.Popen([HEADLESS, "render", SIEGEL, "--iterations=2e9", "--precision=f64", "-o", "old.png"],
                              cwd=self.folder, stderr=subprocess.PIPE, text=True) as process:
            while len(self.files()) == 1 and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
            self.assertIn("interrupted", process.communicate(timeout=60)[1])
        self.assertEqual((process.returncode, self.files()), (1, ["old.png"]))
        self.assertEqual((self.folder / "old.png").read_text(), "precious")

    def test_only_auto_falls_back(self):
        hidden = {"CUDA_VISIBLE_DEVICES": ""}
        arguments = ("render", "--size=8x8", "-o", "x.png")
        self.run_program(*arguments, "--device=cuda", environment=hidden, status=1)
        self.assertEqual(self.files(), [])
        self.assertIn("using the CPU: ", self.run_program(*arguments, environment=hidden).stderr)


class Reports(ProgramTest):
    def test_bench_json(self):
        for scene in ("book", "line-1e28"):
            rows = json.loads(self.run_program("bench", "--json", "--scene", scene, "--device=cpu", "--threads=2",
                                               "--run-seconds=0.01").stdout)
            self.assertEqual({row["kernel"] for row in rows}, {"plain", "tuned"})
            for row in rows:
                self.assertEqual((row["scene"], row["device"], row["differing_pixels"]), (scene, "cpu", 0))
                self.assertGreater(min(row["milliseconds"], row["iterations"], row["compared_pixels"], row["threads"]), 0)
                self.assertEqual(row["fraction_of_peak"] is None, scene != "book")
                self.assertEqual("orbit_milliseconds" in row, scene != "book")

    def test_bench_takes_another_size_limit_and_precision(self):
        rows = json.loads(self.run_program("bench", "--json", "--scene=siegel", "--device=cpu", "--size=10x5", "--iterations=1",
                                           "--precision=f64").stdout)
        self.assertEqual({(row["precision"], row["compared_pixels"]) for row in rows}, {("f64", 50)})
        self.assertLessEqual(rows[0]["iterations"], 50)

    def test_doctor_gives_a_cure_for_what_is_missing(self):
        findings = json.loads(self.run_program("doctor", "--json", environment={"CUDA_VISIBLE_DEVICES": ""}).stdout)
        self.assertEqual([finding["status"] for finding in findings if finding["topic"] == "cpu"], ["ok", "ok"])
        driver, = (finding for finding in findings if finding["topic"] == "driver")
        self.assertTrue(driver["status"] == "note" and driver["cure"])

    def test_the_headless_program_links_no_graphics(self):
        libraries = subprocess.run(["ldd", HEADLESS], capture_output=True, text=True, check=True).stdout
        self.assertIsNone(re.search(r"lib(GL|X|glut|cuda)", libraries))

    def test_the_manual_has_every_option(self):
        manual = (SOURCE / "docs/commands.md").read_text()
        overview = self.run_program("--help").stdout
        for command in [[]] + [[name] for name in re.findall(r"^  juliascope (\w+)", overview, re.M)]:
            for option in re.findall(r"^  (?:-\w, )?(--[\w-]+)", self.run_program(*command, "--help").stdout, re.M):
                self.assertRegex(manual, f"`{option}[ `]")
        self.assertRegex(self.run_program("--version").stdout, r"^Juliascope \d+\.\d+\.\d+\n$")
