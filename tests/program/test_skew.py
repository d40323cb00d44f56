"""Stretched views, from the command line and in the window."""

import cmath
import json
import math

from harness import ProgramTest
from window import WHEEL_IN, WindowTest

STREAKS = ["--mandelbrot", "--formula=upright-ship", "--center=-1.724362094,0.019076581", "--zoom=328000"]


def under(view, x, y):
    """The point at a pixel, by the formula in docs/commands.md."""
    width, height = map(int, view["size"].split("x"))
    axis = cmath.rect(1, math.radians(float(view["stretch-angle"])))
    v = complex(x + 0.5 - width / 2, height / 2 - y - 0.5) / axis
    w = axis * complex(v.real * float(view["stretch"]), v.imag / float(view["stretch"]))
    turn = cmath.rect(4 / float(view["zoom"]) / height, math.radians(float(view["rotate"])))
    return complex(*map(float, view["center"].split(","))) + turn * w


class Commands(ProgramTest):
    def saved(self, *arguments):
        return json.loads(self.run_program("render", *arguments, "--save-scene", "-").stdout)

    def test_auto_is_saved_as_numbers(self):
        picture = self.render(*STREAKS, "--stretch=auto", "--size=64x36")
        scene = self.saved("rendered.png")
        self.assertEqual((scene["stretch"], scene["stretch-angle"]), ("2.81", "71.9"))
        self.assertEqual(self.saved(*STREAKS, "--stretch=auto", "--size=64x36", "--threads=1", "--simd=none"), scene)
        self.assert_same_picture(self.render(*STREAKS, "--stretch=2.81", "--stretch-angle=71.9", "--size=64x36"),
                                 picture)

    def test_defaults_are_left_out(self):
        self.assertFalse({"stretch", "stretch-angle", "param", "start", "tolerance"} & set(self.saved("--stretch=auto")))

    def test_both_ends_of_a_film_may_be_automatic(self):
        (self.folder / "from.json").write_text(json.dumps({**self.saved(*STREAKS), "stretch": "auto"}))
        self.run_program("video", *STREAKS, "--zoom=1e7", "--stretch=auto", "--from=from.json", "--size=32x18",
                         "--seconds=1", "--fps=3", "-o", "frames/")
        stretches = [self.saved(frame)["stretch"] for frame in (self.folder / "frames").glob("*.png")]
        self.assertEqual(stretches, ["2.81"] * 3)


class Window(WindowTest):
    def test_the_wheel_and_a_drag_keep_the_point_under_the_pointer(self):
        first = {"size": "400x300", "center": "0,0", "zoom": "9", "rotate": "30", "stretch": "4", "stretch-angle": "25"}
        self.open(*(f"--{name}={value}" for name, value in first.items()))
        self.move(123, 77)
        self.click(WHEEL_IN, 6)
        self.settle()
        self.drag((123, 77), (200, 190))
        self.assertLess(abs(under(self.quit(), 200, 190) - under(first, 123, 77)), 1e-7)

    def test_the_keys_stretch_turn_and_reset(self):
        self.open(size="100x80")
        self.keys("t", "t", "t", "t", "t", "T", "less", "less", "greater", "period", "R", "z")
        view = self.quit()
        self.assertAlmostEqual(float(view["stretch"]), 2)
        self.assertEqual(float(view["stretch-angle"]), 3.75 - 15)
        self.open("--stretch=3", "--stretch-angle=5", size="100x80")
        self.keys("R")
        self.assertFalse({"stretch", "stretch-angle"} & set(self.quit()))

    def test_auto_comes_from_the_key_the_prompt_or_the_command_line(self):
        expected = self.render(*STREAKS, "--stretch=auto", "--size=200x150")
        for arguments, ask in (([], lambda: self.keys("A")), ([], lambda: self.type_line("stretch auto")),
                               (["--stretch=auto"], lambda: None)):
            self.open(*STREAKS, *arguments, size="200x150")
            ask()
            self.settle()
            self.keys("Escape")
            self.assert_same_picture(self.bare_picture(), expected)
            self.keys("z")
            self.settle()
            self.assertNotIn("stretch", self.quit())

    def test_a_whole_view_at_the_prompt_drops_what_it_leaves_out(self):
        self.open("--stretch=3", "--formula=z^2+a*c", "--param=a=1", size="100x80")
        self.type_line("--formula=z^2+c --center=0.1,0 --zoom=5")
        self.assertFalse({"stretch", "param"} & set(self.quit()))
