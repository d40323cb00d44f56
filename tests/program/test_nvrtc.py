"""Finding NVRTC, and who gets the blame when it fails. Fakes play it and the driver."""

import json
import shutil

from harness import BUILD
from test_cuda_faults import NeedsKernels, driver

FOLDER = BUILD / "tests/fake_nvrtc"
DRAW = ("render", "--kernel=my.cu", "--size=32x24", "-o", "a.png")


class Nvrtc(NeedsKernels):
    def setUp(self):
        super().setUp()
        self.environment.pop("JULIASCOPE_NVRTC", None)
        self.run_program("kernel", "-o", "my.cu")

    def finding(self, environment):
        findings = json.loads(self.run_program("doctor", "--json", environment=environment).stdout)
        return next(finding["detail"] for finding in findings if finding["topic"] == "nvrtc")

    def assert_not_the_kernels_fault(self, environment, cause):
        result = self.run_program(*DRAW, status=1, environment=environment)
        self.assertRegex(result.stderr, cause)
        self.assertNotIn("does not compile", result.stderr)

    def test_the_variable_is_enough_off_the_library_path(self):
        link = self.folder / "link.so"
        link.symlink_to(FOLDER / "libnvrtc.so.12")
        for path in (link.resolve(), link):
            self.assertIn("on CUDA", self.run_program(*DRAW, environment=driver(JULIASCOPE_NVRTC=str(path))).stderr)

    def test_missing_builtins(self):
        alone = driver(JULIASCOPE_NVRTC=shutil.copy(FOLDER / "libnvrtc.so.12", self.folder))
        self.assertIn("error 7", self.finding(alone))
        self.assert_not_the_kernels_fault(alone, "NVRTC 12.99 failed")

    def test_a_failure_while_compiling(self):
        def failing(status):
            return driver(JULIASCOPE_NVRTC=str(FOLDER / "libnvrtc.so.13"), FAKE_NVRTC_FAULT=str(status))

        self.assert_not_the_kernels_fault(failing(11), "error 11: a staged fault")

    def test_an_old_card_or_driver_gets_the_older_compiler(self):
        both = f"{BUILD}/tests/fake_cuda:{FOLDER}"
        for settings, version in (({}, "13.99"), ({"FAKE_CUDA_CAPABILITY": "61"}, "12.99"),
                                  ({"FAKE_CUDA_VERSION": "12040"}, "12.99")):
            self.assertIn(version, self.finding(driver(LD_LIBRARY_PATH=both, **settings)))
        only_new = driver(JULIASCOPE_NVRTC=str(FOLDER / "libnvrtc.so.13"), FAKE_CUDA_CAPABILITY="61")
        self.assert_not_the_kernels_fault(only_new, "too new for the card; install CUDA 12")
