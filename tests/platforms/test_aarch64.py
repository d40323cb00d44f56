"""The build for aarch64, under QEMU."""

import pathlib
import shutil
import subprocess
import tempfile
import unittest

from harness import SOURCE, ProgramTest
from other_platform import SameResults, write_launcher

PROGRAM = SOURCE / "build-aarch64" / "juliascope-headless"


@unittest.skipUnless(PROGRAM.exists() and shutil.which("qemu-aarch64"), "needs scripts/build-aarch64 and qemu-user")
class Aarch64(SameResults, ProgramTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.headless = write_launcher(pathlib.Path(folder.name, "headless"),
                                      "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", PROGRAM)

    def test_shallow_counts_are_exact(self):
        self.assert_exact_counts("shallow")

    def test_neon_is_chosen(self):
        report = subprocess.run([self.headless, "doctor"], env=self.environment, capture_output=True, text=True)
        self.assertIn("SIMD neon", report.stdout)

    def test_the_scalar_kernels_draw_the_same(self):
        self.assert_same_image("--gallery=anemone", "--simd=none")

    def test_deep_images_equal_this_machines(self):
        minibrot = "--center=-1.99999911758766165543764649311537154663,0", "--zoom=1e13", "--iterations=2000"
        ship = "--formula=burning-ship", "--center=-1.9,1e-60", "--zoom=1e60", "--colouring=relief"
        for precision in "f32", "f64":
            for view in minibrot, ship:
                self.assert_same_image("--mandelbrot", *view, f"--precision={precision}")
