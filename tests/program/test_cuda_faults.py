"""The CUDA back end against a fake driver, which can be made to fail."""

import json

from harness import BUILD, HEADLESS, VIEWER, Picture, ProgramTest
from window import WHEEL_IN, WindowTest

SMALL = ("--size=70x50", "--samples=2")


def driver(fault="", **more):
    return {"LD_LIBRARY_PATH": str(BUILD / "tests/fake_cuda"), "FAKE_CUDA_FAULT": fault, **more}


def skip_without_kernels(test):
    if "no CUDA kernels" in test.run_program("doctor", environment=driver()).stdout:
        test.skipTest("this build has no CUDA kernels")


class NeedsKernels(ProgramTest):
    def setUp(self):
        super().setUp()
        skip_without_kernels(self)


class Commands(NeedsKernels):
    def test_the_pixels_equal_the_cpus(self):
        # The tuned kernel paints the first itself; the others need the paint kernel.
        for view in ("--zoom=2", "--interior=#102030", "--bits=16", "--samples=2", "--gallery=anemone"):
            self.assert_same_picture(self.render(*SMALL, view, "--device=cuda", environment=driver()),
                                     self.render(*SMALL, view, "--device=cpu"))

    def test_each_fault_has_its_cure_and_auto_goes_on(self):
        expected = self.render(*SMALL, "--device=cpu")
        for fault, cure in (("cuInit 1 100", "card"), ("cuInit 1 803", "restart the computer"),
                            ("cuModuleLoadData 1 209", "CUDA 12"), ("cuModuleLoadData 2 222", "update the driver"),
                            ("cuDevicePrimaryCtxRetain 1 2", "close other programs"),
                            ("cuEventCreate 2 999", "nvidia-smi"), ("cuMemAlloc_v2 1 2", "smaller size"),
                            ("cuMemAlloc_v2 5 2", "smaller size"), ("cuMemAllocHost_v2 1 2", "smaller size"),
                            ("cuLaunchKernel 6 719", "restart the program"), ("cuEventQuery 2 702", "watchdog"),
                            ("cuMemcpyDtoHAsync_v2 1 700", "restart the program")):
            with self.subTest(fault):
                refusal = self.run_program("render", *SMALL, "--device=cuda", "-o", "no.png", status=1,
                                           environment=driver(fault))
                self.assertIn(cure, refusal.stderr)
                self.assertEqual(self.files(), ["rendered.png"])
                fallback = self.run_program("render", *SMALL, "-o", "rendered.png", environment=driver(fault))
                self.assertRegex(fallback.stderr, "the CPU: CUDA cannot")
                self.assert_same_picture(self.render(*SMALL, environment=driver(fault)), expected)

    def test_a_long_orbit_goes_to_the_card_and_back_to_the_cpu_if_that_fails(self):
        view = ("--size=8x6", "--mandelbrot", "--center=1e-30,1", "--zoom=1e100000", "--precision=f64")
        expected = self.render(*view, "--device=cpu")
        for fault in ("", "cuLaunchCooperativeKernel 2 719", "cuFuncSetAttribute 1 1"):
            with self.subTest(fault):
                result = self.run_program("render", *view, "--device=cuda", "-o", "deep.png",
                                          environment=driver(fault, FAKE_CUDA_MULTIPROCESSORS="132"))
                self.assertEqual("the CPU goes on with the reference orbit" in result.stderr, bool(fault))
                self.assert_same_picture(Picture(self.folder / "deep.png"), expected)

    def test_a_film_and_a_pipe_go_on_from_where_the_gpu_failed(self):
        film = ("video", *SMALL, "--zoom=5", "--precision=f32", "--seconds=1", "--fps=6")
        self.run_program(*film, "-o", "cpu/", "--device=cpu")
        messages = self.run_program(*film, "-o", "both/", environment=driver("cuMemAllocHost_v2 2 2")).stderr
        self.assertRegex(messages, "(?s)continuing on the CPU.*6 frames of")
        for frame in (self.folder / "cpu").iterdir():
            self.assertEqual((self.folder / "both" / frame.name).read_bytes(), frame.read_bytes())
        self.run_program("-c", '"$0" "$@" -o - | cat > piped.png', HEADLESS, "render", *SMALL, program="sh",
                         environment=driver("cuMemAllocHost_v2 1 2"))
        self.assert_same_picture(Picture(self.folder / "piped.png"), self.render(*SMALL, "--device=cpu"))

    def test_cures_for_a_broken_driver_and_for_sticky_errors(self):
        self.environment.pop("WSL_DISTRO_NAME", None)
        for fault, cure in (("cuInit 1 999", "nvidia_uvm"), ("cuInit 1 804", "differs from the kernel module"),
                            *((f"cuEventQuery 1 {code}", "restart the program") for code in (714, 715, 716))):
            self.assertIn(cure, self.run_program("render", "--device=cuda", "-o", "no.png", status=1,
                                                 environment=driver(fault)).stderr)

    def test_each_generation_has_its_lanes(self):
        for capability, lanes in ((52, 128), (60, 64), (61, 128), (75, 64), (86, 128)):
            rows = self.run_program("bench", "--json", "--scene=book", "--device=cuda", "--run-seconds=0.001",
                                    environment=driver(FAKE_CUDA_CAPABILITY=str(capability))).stdout
            self.assertEqual(json.loads(rows)[0]["threads"], lanes)

    def test_a_card_that_is_not_there(self):
        result = self.run_program("render", "--device=cuda:3", "-o", "x.png", status=1, environment=driver())
        self.assertIn("cuda:0", result.stderr)

    def test_auto_keeps_to_fp32_where_fp64_is_slow_and_fp32_is_enough(self):
        slow = driver(FAKE_CUDA_GEFORCE="1")
        for view, environment, precision in (
                (["--gallery=anemone"], driver(), "f64 perturbed"), (["--gallery=anemone"], slow, "f32 perturbed"),
                (["--julia=0.25000001", "--iterations=5000"], slow, "f64,")):
            self.assertIn(precision, self.run_program("render", *SMALL, *view, "-o", "x.png", environment=environment).stderr)

    def test_doctor_tells_the_faults_apart(self):
        for fault, topic, cure in (
                ("cuInit 1 35", "driver", "update the driver"), ("cuInit 1 100", "driver", "nvidia-smi lists a card"),
                ("cuModuleLoadData 1 222", "cuda:0", "update the driver"), ("cuModuleLoadData 1 209", "cuda:0", "CUDA 12"),
                ("cuMemAlloc_v2 1 2", "cuda:0", "close other programs"), ("cuEventQuery 1 702", "cuda:0", "watchdog")):
            with self.subTest(fault):
                self.environment.pop("CUDA_VISIBLE_DEVICES", None)
                result = self.run_program("doctor", "--json", status=int(topic != "driver"), environment=driver(fault))
                finding, = (finding for finding in json.loads(result.stdout)
                            if finding["topic"] == topic and finding["status"] != "ok")
                self.assertIn(cure, finding["cure"])


class Window(WindowTest, NeedsKernels):
    def test_without_interop_cuda_computes_through_a_copy(self):
        self.open(environment=driver())
        self.assertIn("CUDA", self.title())
        picture = self.bare_picture()
        self.quit()
        self.assertIn("copied through the host: OpenGL runs on another GPU", self.messages)
        self.assert_same_picture(picture, self.render(*self.words, "--device=cpu"))
        self.assertIn("__NV_PRIME", self.run_program("doctor", program=VIEWER, environment=driver()).stdout)

    def test_with_interop_cuda_paints_into_opengls_buffer(self):
        self.open(environment=driver(FAKE_CUDA_INTEROP="1"))
        self.drag((200, 150), (150, 120))
        self.click(WHEEL_IN, 3)
        self.xdotool("windowsize", self.window, 500, 320)
        picture = self.bare_picture()
        self.keys("b")
        self.wait_until(lambda: "differ" in self.title())
        self.assertRegex(self.title(), "CPU and CUDA .* 0 pixels differ")
        self.quit()
        self.assertEqual(self.messages, "")
        self.assert_same_picture(picture, self.render(*self.words, "--device=cpu"))

    def test_a_buffer_that_cannot_be_mapped_loses_no_picture(self):
        failing = driver("cuGraphicsMapResources 1 999", FAKE_CUDA_INTEROP="1")
        self.assertIn("999", self.run_program("doctor", program=VIEWER, environment=failing).stdout)
        self.open(environment=failing)
        self.click(WHEEL_IN, 3)
        picture = self.bare_picture()
        self.assertIn("CUDA", self.title())
        self.quit()
        self.assert_same_picture(picture, self.render(*self.words, "--device=cpu"))

    def test_the_cpu_finishes_a_poster_that_the_gpu_cannot(self):
        # With interop, only the poster needs the host's memory.
        self.open(size="160x120", environment=driver("cuMemAllocHost_v2 1 2", FAKE_CUDA_INTEROP="1"))
        self.keys("x")
        self.quit()
        self.assertIn("continuing on the CPU", self.messages)
        (poster,) = self.folder.glob("juliascope-*.png")
        self.assert_same_picture(Picture(poster), self.render("--size=640x480", "--device=cpu"))

    def test_wsl_is_not_sent_to_a_laptops_cure(self):
        report = self.run_program("doctor", program=VIEWER, environment=driver(WSL_DISTRO_NAME="Debian")).stdout
        self.assertIn("WSL cannot share", report)
        self.assertNotIn("__NV_PRIME", report)

    def test_switching_devices_keeps_the_view(self):
        self.open(environment=driver())
        self.keys("g")
        self.wait_until(lambda: "CPU" in self.title())
        self.keys("j", "plus")
        on_cpu = self.bare_picture()
        self.keys("g")
        self.wait_until(lambda: "CUDA" in self.title())
        self.assert_same_picture(self.bare_picture(), on_cpu)
        self.keys("b")
        self.wait_until(lambda: "differ" in self.title())
        self.assertRegex(self.title(), "CPU and CUDA .* 0 pixels differ")

    def test_the_window_answers_while_a_gpu_starts(self):
        for keys, outcome in (("g", "- CUDA"), ("g b", "CPU and CUDA"), ("g g", "- CPU -")):
            gate = self.folder / keys
            self.open("--device=cpu", environment=driver(FAKE_CUDA_GATE=str(gate)))
            self.keys(*keys.split(), "plus")
            self.wait_until(lambda: "- CPU - Julia, zoom 3.2" in self.title())
            gate.touch()
            self.settle()
            self.assertIn(outcome, self.title())
            self.quit()

    def test_a_gpu_that_fails_hands_over_to_the_cpu(self):
        self.open(environment=driver("cuLaunchKernel 30 719"))
        self.assertIn("CUDA", self.title())
        while "CUDA" in self.title():
            self.keys("Left")
        self.settle()
        self.keys("Escape")
        picture = self.bare_picture()
        self.quit()
        self.assertIn("continuing on the CPU", self.messages)
        self.assert_same_picture(picture, self.render(*self.words, "--device=cpu"))
