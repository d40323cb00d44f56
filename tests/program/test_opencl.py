"""OpenCL as a user meets it. test_conformance holds its pixels against the CPU's."""

import json

from harness import BUILD, Picture, ProgramTest, read_counts, skip_if_sanitized
from fault_inject import FaultInjectTest
from test_cuda_faults import driver, skip_without_kernels
from window import WindowTest

SMALL = "--size=64x48"
NO_FP64 = {"JULIASCOPE_NO_FP64": "1"}


class NeedsOpenCl(ProgramTest):
    findings = []  # of one `doctor` for all the tests, since it takes seconds

    def setUp(self):
        super().setUp()
        if not self.findings:
            self.findings.extend(json.loads(self.run_program("doctor", "--json").stdout))
        if not any(finding["topic"] == "opencl:0" for finding in self.findings):
            self.skipTest("needs an OpenCL device")


class Commands(NeedsOpenCl):
    def test_a_device_that_is_not_there(self):
        result = self.run_program("render", "--device=opencl:99", "-o", "no.png", status=1)
        self.assertIn("choose from opencl:0", result.stderr)

    def test_without_fp64(self):
        deep = (SMALL, "--mandelbrot", "--center=0,1", "--zoom=1e12")
        self.assert_same_picture(self.render(*deep, "--device=opencl", environment=NO_FP64),
                                 self.render(*deep, "--device=cpu", "--precision=f32"))
        result = self.run_program("render", "--device=opencl", "--precision=f64", "-o", "no.png", status=1,
                                  environment=NO_FP64)
        self.assertIn("no fp64", result.stderr)

    def test_a_film_by_exponential_map_has_the_cpus_frames(self):
        for device in "cpu", "opencl":
            self.run_program("video", "--size=32x18", "--mandelbrot", "--center=0,1", "--zoom=1e14", "--precision=f64", "--rotate=40",
                             "--seconds=0.3", "--method=map", "--shutter=0.1", "--samples=2", "--device", device, "-o", device)
        cpu, opencl = ([path.read_bytes() for path in sorted((self.folder / device).iterdir())] for device in ("cpu", "opencl"))
        self.assertTrue(len(cpu) == 9 and cpu == opencl)

    def test_programs_are_cached_and_a_damaged_one_is_rebuilt(self):
        self.environment["POCL_CACHE_DIR"] = self.environment.get("XDG_CACHE_HOME", str(self.folder)) + "/pocl/kcache"
        self.environment["XDG_CACHE_HOME"] = str(self.folder)

        def stamps():
            self.assert_same_picture(self.render(SMALL, "--device=opencl"), expected)
            return {path: path.stat().st_mtime_ns for path in self.folder.glob("juliascope/*")}

        expected = self.render(SMALL, "--device=cpu")
        first = stamps()
        self.assertEqual(stamps(), first)
        damaged = min(first, key=lambda path: path.stat().st_size)
        damaged.write_bytes(damaged.read_bytes()[:-200] + bytes(range(200)))
        self.assertEqual([path for path, stamp in stamps().items() if stamp != first[path]], [damaged])

    def test_bench(self):
        rows = json.loads(self.run_program("bench", "--json", "--scene=book", "--device=opencl",
                                           "--run-seconds=0.02").stdout)
        self.assertEqual([(row["device"], row["kernel"], row["differing_pixels"]) for row in rows],
                         [("opencl", "plain", 0), ("opencl", "tuned", 0)])


class Shade(NeedsOpenCl):
    def draw(self, *arguments, status=0):
        return self.run_program("render", "--kernel=my.cu", "--device=opencl", SMALL, *arguments, "-o", "a.png", status=status).stderr

    def test_the_starter_has_the_cpus_counts_in_every_strip(self):
        self.run_program("kernel", "-o", "my.cu")
        for precision in "f32", "f64":
            view = "--precision", precision, "--iterations=200000", "--size=64x200"
            self.draw(*view, "--counts=mine.npy")
            self.run_program("render", "--device=cpu", *view, "--counts=cpu.npy")
            self.assertEqual(read_counts(self.folder / "mine.npy"), read_counts(self.folder / "cpu.npy"))

    def test_the_other_examples_draw_in_colour(self):
        for example, precision in ("trap", "f64"), ("newton", "f32"):
            (self.folder / "my.cu").write_text(self.run_program("kernel", "--example", example, "-o", "-").stdout)
            self.draw("--precision", precision)
            self.assertGreater(len(Picture(self.folder / "a.png").colours()), 50)

    def test_a_fault_is_given_in_the_users_terms(self):
        for text, words in (("// mine\n__device__ Sample shade(Pixel p)\n{\n  return oops;\n}", "my.cu:4:.*oops"),
                            ("__device__ int shade(Pixel p) { return 0; }", "must define"), ("__global__ void draw() {}", "NVIDIA card")):
            (self.folder / "my.cu").write_text(text)
            self.assertRegex(self.draw(status=2), words)


class ShadeWindow(WindowTest, NeedsOpenCl):
    def test_a_save_is_drawn_and_timed(self):
        source = "__device__ Sample shade(Pixel pixel) { return rgb(%d, 0, 1); }"
        (self.folder / "my.cu").write_text(source % 0)
        self.open("--kernel=my.cu", "--device=opencl", "--iterations=9", size="160x120")
        self.wait_until(lambda: "a frame" in self.title())
        (self.folder / "my.cu").write_text(source % 1)
        self.wait_until(lambda: "since the last save" in self.title())
        self.assertEqual(self.bare_picture().colours(), {(255, 0, 255)})
        self.keys("s")
        self.quit()
        self.assertEqual(Picture(next(self.folder.glob("*.png"))).colours(), {(255, 0, 255)})


class AsIfOnAGpu(FaultInjectTest, NeedsOpenCl):
    def setUp(self):
        skip_if_sanitized(self)
        super().setUp()

    def test_each_call_may_fail(self):
        self.inject_each("opencl", ("render", SMALL, "--iterations=300", "-o", "a.png"), ["a.png"], "never",
                           {"LD_LIBRARY_PATH": str(BUILD / "tests/opencl_proxy"), "CUDA_VISIBLE_DEVICES": ""}, stride=5)

    def test_a_driver_that_gives_no_usable_device_is_explained(self):
        for variable, cause in (("OPENCL_PROXY_CLOVER", "only OpenCL C 1.1"), ("OPENCL_PROXY_RUSTICL", "lists no device")):
            mesa = {"LD_LIBRARY_PATH": str(BUILD / "tests/opencl_proxy"), "CUDA_VISIBLE_DEVICES": "", variable: "1"}
            for command, status in ((("render", SMALL, "-o", "a.png"), 0), (("doctor",), 0),
                                    (("render", "--device=opencl", "-o", "no.png"), 1)):
                result = self.run_program(*command, status=status, environment=mesa)
                self.assertRegex(result.stdout + result.stderr, f"(?s){cause}.*RUSTICL_ENABLE")

    def test_an_idle_rusticl_does_not_hide_the_cure_for_cuda(self):
        both = driver("cuInit 1 803", LD_LIBRARY_PATH=f"{BUILD}/tests/fake_cuda:{BUILD}/tests/opencl_proxy",
                      OPENCL_PROXY_RUSTICL="1")
        self.assertRegex(self.run_program("render", SMALL, "-o", "a.png", environment=both).stderr,
                         "restart the computer.*RUSTICL_ENABLE")

    def test_a_card_with_no_cuda_code_falls_to_opencl_and_says_why(self):
        skip_without_kernels(self)
        old_card = driver("cuModuleLoadData 1 209", LD_LIBRARY_PATH=f"{BUILD}/tests/fake_cuda:{BUILD}/tests/opencl_proxy")
        messages = self.run_program("render", SMALL, "-o", "a.png", environment=old_card).stderr
        self.assertRegex(messages, "using opencl:0, .*the card is older")
        self.assertIn("on OpenCL", messages)


class Window(WindowTest, NeedsOpenCl):
    def test_side_by_side(self):
        self.open("--device=opencl")
        self.assertIn("OpenCL", self.title())
        self.assert_same_picture(self.bare_picture(), self.render("--size=400x300", "--device=cpu"))
        self.keys("b")
        self.wait_until(lambda: "differ" in self.title())
        self.assertRegex(self.title(), "CPU and OpenCL .* 0 pixels differ")

    def test_the_panel_chooses_a_device(self):
        self.open("--device=cpu", "--text-scale=1", size="1280x720")
        self.keys("Tab")
        self.click_at((1235, 60), (1000, 127))
        self.wait_until(lambda: "OpenCL" in self.title())
        self.keys("g")
        self.wait_until(lambda: "CPU" in self.title())
        self.keys("G")
        self.wait_until(lambda: "CPU" not in self.title())
