"""What every other platform's build must do as this machine's does."""

import shlex
import subprocess

from harness import SOURCE, read_counts

TRUTH = SOURCE.parent / "shared" / "truth"
DEEP_AND_LAYERED = ("--mandelbrot", "--formula=z^3+z^2/2+c", "--look=gold-leaf", "--zoom=7e60", "--iterations=5000",
                    "--center=0.257312630273518693243886423799184590727919089171872349504270898056,0.705009890549106598640649083323257066024050783313765904348475886465")


def write_launcher(path, *command, **environment):
    """A script that stands for a program which needs an emulator."""
    words = ["env", *(f"{name}={value}" for name, value in environment.items()), *map(str, command)]
    path.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
    path.chmod(0o755)
    return path


def only(paths):
    (path,) = paths
    return path


def assert_viewer_shows(test, picture, *arguments):
    """Waits for the picture itself: on a busy machine, a quiet title does not prove that a key was read."""
    test.open(*arguments, size=f"{picture.width}x{picture.height}", settle=False)
    test.keys("u")
    test.wait_until(lambda: test.grab().bytes == picture.bytes)
    test.quit()


class SameResults:
    """For a ProgramTest that has `headless`, the other platform's program."""

    def assert_exact_counts(self, *cases):
        if not (TRUTH / "check").exists():
            self.skipTest(f"needs {TRUTH}")
        result = subprocess.run([TRUTH / "check", self.headless, *(TRUTH / case for case in cases), "--", "--device=cpu"],
                                env=self.environment, capture_output=True, text=True, timeout=900)
        self.assertEqual(result.returncode, 0, result.stdout)

    def assert_same_image(self, *options, device="cpu"):
        options = "--size=96x64", "--device=cpu", *options
        with self.subTest(options):
            ours = self.render(*options, "--counts=ours.npy")
            self.assert_same_picture(self.render(*options, "--counts=theirs.npy", f"--device={device}",
                                                 program=self.headless), ours)
            self.assertTrue(read_counts(self.folder / "ours.npy") == read_counts(self.folder / "theirs.npy"))
            self.assertGreater(len(ours.colours()), 20)

    def test_a_deep_typed_formula_with_a_layered_look(self):
        self.assert_same_image(*DEEP_AND_LAYERED)

    def test_deep_orbits_end_on_the_same_z(self):
        """The last z shows a difference in a table's last bit, which a colour seldom does."""
        for view in (DEEP_AND_LAYERED, ["--gallery=relic", "--look=silk"], ["--gallery=frost"], ["--gallery=wreck"],
                     ["--mandelbrot", "--formula=nova", "--zoom=4e23", "--iterations=5000",
                      "--center=-0.357233946976669184610526852652,0.287771004418288721590852037313"]):
            with self.subTest(view):
                for name, program in ("ours", {}), ("theirs", {"program": self.headless}):
                    self.run_program("render", *view, "--size=48x32", "--device=cpu", f"--channels={name}.npy", **program)
                self.assertTrue((self.folder / "ours.npy").read_bytes() == (self.folder / "theirs.npy").read_bytes())

    def test_images_equal_this_machines(self):
        for colouring in "smooth", "histogram", "distance", "relief":
            for precision in "f32", "f64":
                self.assert_same_image("--rotate=31", "--samples=2", f"--colouring={colouring}", f"--precision={precision}")
        for formula in "burning-ship", "z*z*z+0.3*z+c":
            self.assert_same_image("--mandelbrot", f"--formula={formula}")
        for view in "rabbit", "anemone":
            self.assert_same_image(f"--gallery={view}", "--interior=shaded")
