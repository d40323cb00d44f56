"""Formulas, the user's kernel and the ladder. The fake driver runs no compiled code, and draws z^2+c in
its place; the compiler is the real one."""

import json
import re
import xml.etree.ElementTree

from harness import HEADLESS, Picture, ProgramTest, read_counts
from test_cuda_faults import NeedsKernels, driver
from window import WindowTest

SMALL = "--size=64x48"
TYPED = "--formula=z^3-0.5z+c"
LONG = "--formula=z^2+c" + "".join(f"+asin(z/{divisor})" for divisor in range(2, 20))


class Formulas(ProgramTest):
    def test_counts_are_those_of_the_expression(self):
        self.run_program("render", "--formula", "z^2 + c/(z - 2i)", "--julia=0.5,0.9", SMALL, "--zoom=1",
                         "--iterations=30", "--precision=f64", "--counts=counts.npy")
        for row, counts in enumerate(read_counts(self.folder / "counts.npy")):
            for column, count in enumerate(counts):
                z, n = complex(column - 31.5, 23.5 - row) / 12, 0
                while n <= 30 and abs(z) <= 256:
                    z, n = z * z + (0.5 + 0.9j) / (z - 2j), n + 1
                self.assertEqual(count, n if n <= 30 else -1)

    def test_the_sixth_power_has_five_fold_symmetry_however_it_is_typed(self):
        pictures = []
        for formula, turn in ("z^6+c", 0), ("z*z*z*z*z*z+c", 0), ("z^6+c", 72), ("z^6+c", 60):
            self.run_program("render", "--mandelbrot", "--formula", formula, f"--rotate={turn}", "--center=0", SMALL,
                             "--iterations=20", "--precision=f64", "--counts=counts.npy")
            pictures.append(read_counts(self.folder / "counts.npy"))
        self.assertEqual([picture == pictures[0] for picture in pictures], [True, True, True, False])

    def test_a_picture_carries_its_formula(self):
        for formula in (TYPED, "--formula=Burning Ship"):
            first = self.render(formula, "--mandelbrot", SMALL)
            (self.folder / "rendered.png").rename(self.folder / "first.png")
            self.assert_same_picture(self.render("first.png"), first)

    def test_only_a_very_long_formula_has_a_floor(self):
        deep = ("render", SMALL, "--zoom=1e18", "--center=1.2,0.3", "-o", "out.png")
        self.assertIn("past what f64 resolves", self.run_program(*deep, LONG, status=2).stderr)
        self.assertEqual(self.files(), [])
        self.run_program(*deep, TYPED)

    def test_a_film_that_goes_too_deep_is_refused_before_its_first_frame(self):
        for limit in ("auto", "100"):
            result = self.run_program("video", SMALL, LONG, "--center=1.2,0.3", "--zoom=1e18", "--seconds=1",
                                      "--iterations", limit, "--cycle-length=9", "-o", "frames/", status=2)
            self.assertIn("past what f64 resolves", result.stderr)
            self.assertEqual(self.files(), [])

    def test_no_film_joins_two_formulas(self):
        self.run_program("render", "--save-scene=from.json")
        self.assertIn("two formulas", self.run_program("video", TYPED, "--from=from.json", "--frames=frames",
                                                       status=2).stderr)

    def test_bench_shows_what_typing_costs(self):
        rows = json.loads(self.run_program("bench", "--json", "--scene=book", "--formula=z^2+c", "--device=cpu",
                                           "--threads=1", "--run-seconds=0.01").stdout)
        self.assertEqual([(row["kernel"], row["differing_pixels"]) for row in rows],
                         [("plain", 0), ("tuned", 0), ("typed", 0)])


class CarriedKernel(ProgramTest):
    def test_it_is_copied_and_extracted_but_never_run_unasked(self):
        text = '// "Gr\u00fc\u00dfe" 1e5 \\\r\n__device__ Sample shade(Pixel P);'
        for encoding in "utf-8", "latin-1":
            (self.folder / "my.cu").write_bytes(text.encode(encoding))
            self.run_program("render", "--kernel=my.cu", "--save-scene=a.json")
            self.run_program("render", "a.json", "--zoom=2", "--save-scene=b.json")
            self.run_program("kernel", "b.json", "-o", encoding + ".cu")
            self.assertEqual((self.folder / (encoding + ".cu")).read_bytes(), text.encode())
        for command in "render b.json -o a.png", "render b.json --counts a.npy", "video b.json -o frames/", "b.json":
            self.assertRegex(self.run_program(*command.split(), status=2).stderr, "kernel b.json -o.*--kernel b.json.*--no-kernel")
        self.assert_same_picture(self.render("b.json", SMALL, "--no-kernel"), self.render("--zoom=2", SMALL))
        for command in "kernel rendered.png -o b.cu", "render --kernel rendered.png -o b.png":
            self.assertIn("carries no kernel", self.run_program(*command.split(), status=2).stderr)


class WithCuda(NeedsKernels):
    def test_a_pipe_gets_one_image_when_the_cpu_takes_over(self):
        result = self.run_program("-c", '"$0" "$@" | cat > piped.png', HEADLESS, "render", TYPED, SMALL, "-o", "-", program="sh",
                                  environment=driver(FAKE_CUDA_OLD="1"))
        self.assertIn("on the CPU", result.stderr)
        self.assert_same_picture(Picture(self.folder / "piped.png"), self.render(TYPED, SMALL, "--device=cpu"))

    def test_only_the_users_kernel_needs_nvrtc(self):
        lacking = driver(JULIASCOPE_NVRTC="/nowhere")
        result = self.run_program("render", TYPED, SMALL, "-o", "out.png", environment=lacking)
        self.assertIn("on CUDA", result.stderr)
        self.run_program("kernel", "-o", "my.cu")
        self.assertIn("needs CUDA and NVRTC", self.run_program("render", "--kernel=my.cu", "--device=cuda", "-o", "no.png", status=1,
                                                               environment=lacking).stderr)

    def test_the_ladder(self):
        ladder = ("bench", "--ladder", "--scene=book", "--run-seconds=0.01")
        # The race draws 170 million pixels, a third of them with the fake driver.
        report = json.loads(self.run_program(*ladder, "--iterations=13", "--json", "--svg=chart.svg",
                                             environment=driver()).stdout)
        self.assertEqual([step["device"] for step in report["steps"]], 3 * ["cpu"] + 6 * ["cuda"])
        self.assertEqual([size["side"] for size in report["sizes"]], [4 << n for n in range(10)])
        chart = "".join(xml.etree.ElementTree.parse(self.folder / "chart.svg").getroot().itertext())
        for step in report["steps"]:
            self.assertIn(step["step"], chart)
        self.assertNotIn("GPU", self.run_program(*ladder, "--device=cpu").stdout)

    def test_a_card_that_computes_wrongly_is_not_used(self):
        result = self.run_program("render", SMALL, "-o", "out.png", environment=driver(FAKE_CUDA_IDLE="1"))
        self.assertRegex(result.stderr, "using the CPU: Fake failed its self-test")


class NeedsCompiler(NeedsKernels):
    def setUp(self):
        super().setUp()
        if "without NVRTC" in self.run_program("doctor", environment=driver()).stdout:
            self.skipTest("needs NVRTC")
        self.run_program("kernel", "-o", "my kernel.cu")
        self.kernel = self.folder / "my kernel.cu"
        self.starter = self.kernel.read_text()


class UserKernel(NeedsCompiler):
    def draw(self, *arguments, **options):
        return self.run_program("render", "--kernel", self.kernel, SMALL, "-o", "out.png", *arguments,
                                **{"environment": driver(), **options})

    def test_every_example_compiles_cleanly_in_both_precisions(self):
        for example in ("julia", "trap", "newton"):
            self.kernel.unlink()
            self.run_program("kernel", "--example", example, "-o", self.kernel)
            for precision in ("f32", "f64"):
                messages = self.draw("--precision", precision).stderr
                self.assertIn("to compile the kernel", messages)
                self.assertNotIn("warning", messages)

    def test_a_colouring_that_needs_a_derivative_gets_a_warning(self):
        self.assertIn("gives no derivative", self.draw("--colouring=relief").stderr)

    def test_a_picture_carries_its_kernel(self):
        self.draw()
        first = (self.folder / "out.png").read_bytes()
        self.kernel.unlink()
        self.run_program("render", "out.png", "--kernel=out.png", "-o", "out.png", environment=driver())
        self.assertEqual((self.folder / "out.png").read_bytes(), first)
        self.assertEqual(self.run_program("kernel", "out.png", "-o", "-").stdout, self.starter)
        (self.folder / "bad.json").write_text('{"zoom": "2", "kernel": "oops"}')
        self.assertIn("must define", self.run_program("render", "bad.json", "--kernel=bad.json", "-o", "no.png", status=2,
                                                           environment=driver()).stderr)

    def test_the_starter_never_overwrites(self):
        self.kernel.write_text("mine")
        self.run_program("kernel", "-o", self.kernel, status=2)
        self.assertEqual(self.kernel.read_text(), "mine")

    def test_an_error_names_the_users_own_line(self):
        self.kernel.write_bytes("\ufeff// mine\r\n__device__ Sample shade(Pixel p)\r\n{\r\n  return oops;\r\n}".encode())
        self.assertRegex(self.draw(status=2).stderr, r"my kernel.cu\(4\): error: .*oops")
        self.kernel.write_text("")
        self.assertRegex(self.draw(status=2).stderr, "your file must define.*shade")
        self.assertEqual(self.files(), ["my kernel.cu"])

    def test_a_kernel_that_faults_or_never_ends(self):
        for fault, words in (("cuEventQuery 1 700", "faulted"), ("cuEventQuery 1 600", "never ends")):
            self.assertIn(words, self.draw(status=1, environment=driver(FAKE_CUDA_USER_FAULT=fault)).stderr)


class Window(WindowTest):
    def test_a_formula_at_the_prompt(self):
        self.open("--mandelbrot", "--zoom=50")
        self.type_line("formula z^3 - 0.5z + c")
        self.settle()
        good = self.bare_picture()
        self.type_line("formula z^3 +* c")
        self.keys("Escape", "Escape")
        self.assert_same_picture(self.bare_picture(), good)
        self.assertEqual(self.quit()["formula"], "z^3 - 0.5z + c")
        self.assertIn("column 6", self.messages)
        self.assert_same_picture(good, self.render(*self.words))

    def test_the_display_tells_of_the_floor(self):
        self.open(LONG, "--zoom=1e18", "--center=1.2,0.3")
        self.assertIn("too deep", self.title())

    def test_idle_lanes(self):
        self.open("--julia=0", "--zoom=40", "--iterations=50", "--device=cpu", "--simd=none")
        self.keys("l")
        self.wait_until(lambda: "% idle" in self.title())
        self.type_line("--julia=-0.8,0.156 --zoom=2 --iterations=2000")
        self.wait_until(lambda: re.search(r" [4-7]\d% idle", self.title()))
        self.settle()
        patches = self.title()
        self.keys("L", "L")
        self.wait_until(lambda: "% idle" in self.title() and self.title() != patches and "drawing" not in self.title())
        self.assertGreater(*(int(re.search(r"(\d+)% idle", title)[1]) for title in (self.title(), patches)))
        self.assertGreater(sum(red > 150 > 2 * blue for red, _, blue in self.grab().colours()), 20)


class UserKernelWindow(WindowTest, NeedsCompiler):
    def test_break_it_and_mend_it(self):
        self.open("--kernel", self.kernel.name, environment=driver())
        good = self.bare_picture()
        self.kernel.write_text(self.starter.replace("real y =", "real why ="))
        self.wait_until(lambda: "the kernel failed" in self.title())
        self.settle()
        self.assertEqual(self.grab().at(200, 2), good.at(200, 2))
        self.keys("plus")
        self.kernel.write_text(self.starter)
        self.wait_until(lambda: "the kernel failed" not in self.title())
        picture = self.bare_picture()
        self.assertEqual(self.quit()["kernel"], "my kernel.cu")
        self.assertEqual(self.messages.count("does not compile"), 1)
        self.assert_same_picture(picture, self.render(*self.words[:-1]))

    def test_a_screenshot_carries_the_kernel_as_it_is_now(self):
        self.open("--kernel", self.kernel.name, environment=driver())
        # Only a failure and its end show in the title that the file has been read.
        self.kernel.write_text("broken")
        self.wait_until(lambda: "the kernel failed" in self.title())
        self.kernel.write_text(self.starter + "// edited")
        self.wait_until(lambda: "the kernel failed" not in self.title())
        self.keys("s", "ctrl+s")
        self.quit()
        self.assertEqual([self.run_program("kernel", path, "-o", "-").stdout for path in self.folder.glob("juliascope-*")],
                         2 * [self.starter + "// edited"])

    def test_idle_lanes_show_on_the_cpu_too(self):
        self.open("--kernel", self.kernel.name, environment=driver())
        self.keys("g")
        self.wait_until(lambda: "CPU" in self.title())
        self.keys("l")
        self.wait_until(lambda: "% idle" in self.title())

    def test_a_file_that_has_gone_is_reported_and_may_come_back(self):
        self.open("--kernel", self.kernel.name, environment=driver())
        self.kernel.unlink()
        self.wait_until(lambda: "the kernel stays as it was" in self.errors_so_far())
        self.kernel.write_text("broken")
        self.wait_until(lambda: "the kernel failed" in self.title())

    def test_a_fault_ends_only_the_kernels_process(self):
        # Small, so that no launch of the fake driver takes long enough to be stopped instead.
        self.open("--kernel", self.kernel.name, "--iterations=50", size="160x120",
                  environment=driver(FAKE_CUDA_USER_FAULT="cuEventQuery 40 700"))
        for attempt in range(2):
            self.wait_until(lambda: self.keys("Left") or "the kernel failed" in self.title())
            self.kernel.write_text(f"{self.starter}// {attempt}")
            self.wait_until(lambda: "the kernel failed" not in self.title())
        self.assertIn("CUDA", self.title())
        self.quit()
        self.assertGreaterEqual(self.messages.count("faulted"), 2, self.messages)
