"""The viewer in a real window: each interaction, and the view or the pixels that result."""

import decimal
import re
import shutil
import signal
import subprocess
import time

from harness import BUILD, SOURCE, VIEWER, Picture, skip_if_sanitized
from test_cuda_faults import driver
from window import LEFT, RIGHT, WHEEL_IN, WHEEL_OUT, WindowTest

SIEGEL = "--julia=-0.390540870218,-0.586787907347"
LIMITED_GL = {"LD_PRELOAD": str(BUILD / "tests/liblimited_gl.so")}
PIXEL = 4 / 1.6 / 300  # in the default window


def point(text):
    return complex(*map(float, text.split(",")))


def under(view, x, y):
    """The point at a pixel of a view that is not rotated."""
    width, height = map(int, view["size"].split("x"))
    spacing = 4 / float(view["zoom"]) / height
    return point(view["center"]) + spacing * complex(x + 0.5 - width / 2, height / 2 - y - 0.5)


HOME = {"size": "400x300", "zoom": "1.6", "center": "0,0"}


class Navigation(WindowTest):
    def test_the_wheel_keeps_the_point_under_the_pointer(self):
        self.open()
        self.move(123, 77)
        self.click(WHEEL_IN, 40)
        view = self.quit()
        self.assertAlmostEqual(float(view["zoom"]), 1.6 * 2**20, delta=1)
        self.assertLess(abs(under(view, 123, 77) - under(HOME, 123, 77)), PIXEL / 2**20 / 100)

    def test_300_notches_in_and_out_return_to_the_first_view(self):
        # The pointer is on i, which has detail at every depth.
        self.open("--mandelbrot", "--center=0,1", size="201x151")
        self.move(100, 75)
        first = self.bare_picture()
        self.keys("u")
        for button in (WHEEL_IN, WHEEL_OUT):
            for _ in range(10):
                self.click(button, 30, 5)
                # Never blank; but a busy machine may still show an earlier frame, much magnified.
                self.assertGreater(len(self.grab().colours()), 1)
                self.wait_until(lambda: len(self.grab().colours()) > 20)
            self.wait_until(lambda: ("e45" in self.title()) == (button == WHEEL_IN))
        self.keys("u")
        self.assert_same_picture(self.bare_picture(), first)
        view = self.quit()
        self.assertEqual((view["center"], view["zoom"]), ("0,1", "1.6"))

    def test_zoom_is_clamped_at_both_ends(self):
        self.open(size="60x40")
        self.move(10, 10)
        self.click(WHEEL_OUT, 2000, 0)
        self.wait_until(lambda: "zoom 0.001" in self.title())
        self.click(WHEEL_IN, 4)
        self.assertAlmostEqual(float(self.quit()["zoom"]), 0.004, delta=0.0013)
        self.open("--zoom=5e999999", size="60x40", settle=False)
        self.keys("minus", "plus", "plus", "plus", "plus", "minus")
        fraction = decimal.Decimal(self.quit()["zoom"]) / decimal.Decimal("1e999999") / 10
        self.assertTrue(0.45 < fraction < 0.75, fraction)

    def test_the_settled_frame_equals_a_fresh_render(self):
        for view in (["--samples=3"], ["--gallery=anemone", "--samples=2"]):
            self.open(*view, size="200x150")
            self.move(105, 70)
            self.click(WHEEL_IN, 30 if len(view) == 1 else 3, 10)
            self.drag((100, 100), (130, 90))
            picture = self.bare_picture()
            self.quit()
            self.assert_same_picture(picture, self.render(*self.words))

    def test_a_drag_moves_a_rotated_picture_with_the_pointer(self):
        self.open("--cycle-length=40", "--iterations=50", "--precision=f64")
        self.keys(*["period"] * 6)
        before = self.bare_picture()
        self.drag((50, 150), (150, 150))
        after = self.bare_picture()
        moved = sum(before.at(x, y) == after.at(x + 100, y) for x in range(0, 300, 3) for y in range(0, 300, 3))
        self.assertGreater(moved, 9900)
        self.assertEqual(self.quit()["rotate"], "90")

    def test_a_release_outside_the_window_stops_the_motion(self):
        self.open()
        self.drag((100, 100), (500, 100))
        self.move(200, 200)
        self.settle()
        self.assertAlmostEqual(point(self.quit()["center"]), -400 * PIXEL, places=6)

    def test_box_zoom_double_click_and_arrows(self):
        self.open()
        self.drag((100, 100), (140, 130), "shift")
        view = self.quit()
        self.assertAlmostEqual(float(view["zoom"]), 16, places=5)
        self.assertAlmostEqual(point(view["center"]), under(HOME, 120, 115), places=6)
        self.open()
        self.click(LEFT, 2, 60)
        view = self.quit()
        self.assertEqual(view["zoom"], "6.4")
        self.assertAlmostEqual(under(view, 100, 100), under(HOME, 100, 100), places=6)
        self.open("--iterations=100")
        self.keys("Right", "Right", "Left", "Up", "plus", "bracketright", "bracketright", "bracketleft")
        view = self.quit()
        self.assertEqual((view["center"], view["zoom"], view["iterations"]), ("0.3125,0.3125", "3.2", "200"))

    def test_history_and_reset(self):
        for keys, center in ((["z"], "0.3125,0"), (["z", "z", "z", "y"], "0.3125,0"), (["r"], "0,0"),
                             (["r", "z"], "0.3125,0.3125"), (["z", "Down", "y"], "0.3125,-0.3125")):
            self.open(settle=False)
            self.keys("Right", "Up", *keys)
            self.assertEqual(self.quit()["center"], center)

    def test_a_rest_between_zooms_starts_a_step_in_the_history(self):
        self.open(size="120x90")
        for zoom_in in (lambda: self.click(WHEEL_IN, 4), lambda: self.keys("plus", "plus")):
            for _ in range(2):
                zoom_in()
                time.sleep(1)
            self.assertIn("zoom 25.6", self.title())
            for zoom in ("6.4", "1.6"):
                self.keys("z")
                self.settle()
                self.assertRegex(self.title(), f"zoom {zoom}$")

    def test_zooming_back_after_a_rest_is_exact(self):
        self.open("--center=0.1,0.2", size="120x90")
        self.move(31, 17)
        self.click(WHEEL_IN, 40)
        time.sleep(1)
        self.click(WHEEL_OUT, 40)
        view = self.quit()
        self.assertEqual((view["center"], view["zoom"]), ("0.1,0.2", "1.6"))

    def test_resizing_during_a_render(self):
        self.open("--iterations=300", settle=False)
        for size in ((1, 1), (1921, 1081), (958, 1056)):
            self.xdotool("windowsize", "--sync", self.window, *size)
        picture = self.bare_picture()
        self.assertEqual(self.quit()["size"], "958x1056")
        self.assert_same_picture(picture, self.render(*self.words))

    def test_a_window_made_small_gives_back_the_memory_of_its_samples(self):
        skip_if_sanitized(self)
        megabytes_of_samples = 1400 * 900 * 28 >> 20
        for leaves_the_cpu_first in (False, True):
            self.open("--iterations=20", "--samples=2", "--device=cpu", size="1400x900", environment=driver())
            on_the_cpu = self.resident_megabytes()
            if leaves_the_cpu_first:
                self.keys("g")
                self.wait_until(lambda: "CUDA" in self.title())
            self.xdotool("windowsize", "--sync", self.window, 200, 150)
            self.wait_until(lambda: self.resident_megabytes() < on_the_cpu - megabytes_of_samples / 2, seconds=30)
            self.quit()

    def test_each_device_gives_back_a_long_orbit_that_has_been_left(self):
        skip_if_sanitized(self)
        self.open("--device=cpu", size="40x30", environment=driver())
        self.keys("g")
        self.wait_until(lambda: "CUDA" in self.title())
        self.settle()
        before = self.resident_megabytes()
        self.type_line("--julia=-0.390540870218,-0.586787907347 --center=0.1,0.1 --zoom=1e40 --iterations=1000000")
        self.settle()
        self.keys("g")
        self.settle()
        taken = self.resident_megabytes() - before
        self.assertGreater(taken, 100)
        self.type_line("--mandelbrot --center=0,1 --zoom=1e40 --iterations=500")
        self.wait_until(lambda: self.resident_megabytes() < before + taken / 4, seconds=30)


class Undo(WindowTest):
    def view_after(self, *keys):
        self.open(size="120x90", settle=False)
        self.keys(*keys)
        return self.quit()

    def test_it_steps_through_every_kind_of_change(self):
        changes = ["p", "Right", "c", "d", "e", "n", "bracketright", "j", "v"]
        self.open("--iterations=100", size="120x90")
        pictures = [self.bare_picture()]
        self.type_line("formula z^3+c")
        pictures.append(self.bare_picture())
        self.keys(*changes)
        self.settle()
        self.keys("Escape")
        last = self.bare_picture()
        for picture, steps in zip(reversed(pictures), (len(changes), 1)):
            self.keys(*["z"] * steps)
            self.assert_same_picture(self.bare_picture(), picture)
        self.keys(*["y"] * (len(changes) + 1))
        self.assert_same_picture(self.bare_picture(), last)

    def test_each_key_is_one_step_and_a_change_ends_redo(self):
        view = self.view_after("p", "d", "d", "d", "n", "e", "z", "z", "z", "z", "y", "y", "c", "y")
        self.assertEqual((view["palette"], view["density"], view["colouring"], view["offset"]),
                         ("ember", "2", "histogram", "0"))
        self.assertNotEqual(view["interior"], "shaded")

    def test_an_animation_a_colour_cycle_and_a_drag_of_c_are_one_step_each(self):
        self.open(size="120x90")
        self.keys("p")
        for key in ("space", "k"):
            self.keys(key)
            time.sleep(0.2)
            self.keys("u", key)
        self.xdotool("keydown", "ctrl", "mousemove", 10, 10, "mousedown", LEFT, "mousemove", 20, 10,
                     "mousemove", 30, 20, "mouseup", LEFT, "keyup", "ctrl")
        self.keys("z", "z", "z")
        view = self.quit()
        self.assertEqual((view["julia"], view["offset"], view["palette"]), ("-0.8,0.156", "0", "ember"))

    def test_the_windows_size_is_no_step(self):
        self.open(size="120x90")
        self.keys("Right")
        self.xdotool("windowsize", "--sync", self.window, 140, 100)
        self.settle()
        self.keys("z")
        view = self.quit()
        self.assertEqual((view["size"], view["center"]), ("140x100", "0,0"))

    def test_the_oldest_steps_are_forgotten(self):
        self.open(size="60x40", settle=False)
        self.xdotool("key", "--delay", 1, *["e"] * 130, *["z"] * 140)
        self.assertEqual(float(self.quit()["offset"]), (130 - 127) / 32)


class Sets(WindowTest):
    def test_the_title_names_the_set(self):
        self.open("--mandelbrot", size="60x40", settle=False)
        self.assertIn("- Mandelbrot, zoom", self.title())
        for formula in ("burning-ship", "z^3+c"):
            self.type_line(f"formula {formula}")
            self.wait_until(lambda: f"- Parameter plane of {formula}, zoom" in self.title())
        self.keys("j")
        self.wait_until(lambda: "- Julia of z^3+c, zoom" in self.title())

    def test_j_from_a_deep_view_and_back(self):
        self.open("--gallery=brooch", size="161x121")
        self.move(80, 60)
        first = self.bare_picture()
        self.keys("j")
        self.assertGreater(len(self.bare_picture().colours()), 1000)
        self.assertRegex(self.title(), r"Julia, zoom \S+e63")
        self.keys("j")
        self.assert_same_picture(self.bare_picture(), first)
        center = self.quit()["center"]
        self.open("--gallery=brooch", size="161x121", settle=False)
        self.move(80, 60)
        self.keys("j")
        self.assertEqual(self.quit()["julia"], center)

    def test_the_constant_is_animated_and_dragged(self):
        self.open()
        self.keys("space")
        first = self.grab()
        self.wait_until(lambda: self.grab().at(200, 150) != first.at(200, 150))
        self.keys("space")
        self.settle()
        self.assertTrue(0 < abs(point(self.quit()["julia"]) - complex(-0.8, 0.156)) < 0.05)
        self.open()
        self.drag((100, 100), (160, 100), "ctrl")
        view = self.quit()
        self.assertEqual((view["julia"], view["center"]), ("-0.7,0.156", "0,0"))

    def test_the_insets(self):
        # At this size the inset is 148x106, with its middle at (714, 415).
        self.open("--text-scale=1", size="800x480")
        self.drag((700, 400), (714, 415))
        self.assertLess(abs(point(self.quit()["julia"]) + 0.6), 0.03)
        self.open("--mandelbrot", "--text-scale=1", size="800x480")
        for x, y, connected in ((480, 240, True), (700, 100, False)):
            self.move(x, y)
            self.settle()
            self.assertEqual(self.grab().at(714, 415) == (0, 0, 0), connected)

    def test_the_orbit_overlay(self):
        self.open("--mandelbrot", "--escape-radius=2")
        before = self.grab()
        self.keys("o")
        for x, y, words in ((257, 60, "period 3"), (152, 150, "period 2"), (392, 140, "count 2")):
            self.move(x, y)
            self.wait_until(lambda: words in self.title())
        self.settle()
        self.assertNotEqual(self.grab().at(392, 140), before.at(392, 140))

    def test_finding_a_minibrot(self):
        self.open("--mandelbrot", "--center=0,1", "--zoom=1e20", size="120x90")
        self.keys("m")
        self.wait_until(lambda: "e20" not in self.title())
        self.settle()
        self.keys("Escape")
        picture = self.bare_picture()
        self.assertEqual(picture.at(60, 45), (0, 0, 0))
        self.assertNotEqual(picture.at(5, 5), (0, 0, 0))
        self.assertGreater(float(self.quit()["zoom"]), 1e35)

    def test_side_by_side(self):
        self.open(size="640x400")
        self.keys("b")
        self.wait_until(lambda: "differ" in self.title())
        self.assertIn(" 0 pixels differ", self.title())
        self.drag((320, 150), (200, 150))
        self.settle()
        self.assertGreater(min(self.grab().at(200, 150)), 230)
        self.assertEqual(self.quit()["center"], "0,0")


class Controls(WindowTest):
    def test_looks(self):
        self.open(size="200x150")
        self.keys("p", "p", "P", "c", "c", "c", "n", "d", "d", "d", "e")
        self.settle()
        self.keys("Escape")
        picture = self.bare_picture()
        view = self.quit()
        self.assertEqual([view[name] for name in ("palette", "colouring", "interior", "density", "offset")],
                         ["ember", "relief", "shaded", "2", "0.03125"])
        self.assert_same_picture(picture, self.render(*self.words))
        self.open(size="200x150")
        self.keys(*["C"] * 5, "K")
        self.settle()
        self.keys("Right", "plus", "Escape")
        picture = self.bare_picture()
        self.assertEqual(self.quit()["look"], "gold-leaf")
        self.assert_same_picture(picture, self.render(*self.words))
        self.assertNotEqual(picture.bytes, self.render(*self.words, "--colour-lock=off").bytes)
        self.open()
        first = self.grab()
        self.keys("k")
        self.wait_until(lambda: self.grab().at(390, 150) != first.at(390, 150))
        self.assertNotEqual(self.quit()["offset"], "0")

    def test_the_prompt(self):
        self.open()
        for line in ("centre -0.5 + 0.1i", "zoom 1e3", "c=0.285, 0.01", "limit 321"):
            self.type_line(line)
        self.type_line("zoom quick")
        self.keys("Escape", "Escape", "Escape")
        view = self.quit()
        self.assertEqual([view[name] for name in ("center", "zoom", "julia", "iterations")],
                         ["-0.5,0.1", "1000", "0.285,0.01", "321"])
        self.assertIn("--zoom 'quick'", self.messages)

    def test_a_name_in_a_formula_is_no_option(self):
        self.open("--zoom=1e6", size="80x60")
        self.type_line("formula z^3+c*zoom --param zoom=1")
        self.assertLess(float(self.quit()["zoom"]), 10)

    def test_copy_and_paste(self):
        if not shutil.which("xclip"):
            self.skipTest("needs xclip")
        self.open("--gallery=abyss", size="80x60")
        self.keys("ctrl+c")
        copied = self.quit()
        self.open(size="80x60")
        self.keys("ctrl+v")
        self.assertEqual(self.quit(), copied)

    def paste(self, text):
        """Returns the program that has the clipboard."""
        if not shutil.which("xclip"):
            self.skipTest("needs xclip")
        (self.folder / "copied").write_text(text)
        owner = subprocess.Popen(["xclip", "-quiet", "-selection", "clipboard", self.folder / "copied"], env=self.environment,
                                 stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(owner.wait)
        self.addCleanup(owner.kill)
        # It says that it is waiting before the server has heard of it.
        self.wait_until(lambda: subprocess.run(["xclip", "-selection", "clipboard", "-out"], env=self.environment,
                                               capture_output=True).stdout == text.encode())
        return owner

    def test_a_pasted_view_keeps_nothing_of_the_last(self):
        self.open("--line-width=9", "--colour-lock=on", size="80x60")
        self.paste("--julia=0.3 --formula=z^2+c --center=0,0 --zoom=2 --palette=ember")
        self.keys("ctrl+v")
        self.assertFalse({"line-width", "colour-lock"} & set(self.quit()))

    def test_a_place_is_pasted_from_kalles_fraktaler(self):
        self.open(size="80x60")
        self.paste("Re: -0.75\r\nIm: 0.1\r\nZoom: 1E3\r\n")
        self.keys("ctrl+v")
        view = self.quit()
        self.assertEqual([view[name] for name in ("mandelbrot", "center", "zoom", "iterations")], ["", "-0.75,-0.1", "1000", "auto"])

    def test_a_clipboard_that_does_not_answer_does_not_hang_the_window(self):
        self.open(size="80x60")
        self.paste("zoom 3").send_signal(signal.SIGSTOP)
        self.keys("ctrl+v")
        self.quit()
        self.assertIn("does not answer", self.messages)

    def test_undo_passes_a_colour_lock_that_had_not_come_to_hold(self):
        self.open(size="80x60")
        self.xdotool("key", "--delay", 0, "p", "K", "p")
        for _ in range(3):
            self.settle()
            self.keys("z")
        view = self.quit()
        self.assertEqual((view["palette"], "colour-lock" in view), ("aurora", False))

    def test_the_menu_and_the_help(self):
        self.open(size="1100x640")
        self.keys("i")
        self.settle()
        plain = self.grab()
        self.keys("F1")
        self.settle()
        self.assertLess(max(self.grab().at(550, 110)), 40)
        self.keys("Escape", "Escape")
        self.settle()
        self.assert_same_picture(self.grab(), plain)
        self.move(20, 20)
        self.click(RIGHT)
        self.move(60, 38)  # Centre here
        self.click(LEFT)
        view = self.quit()
        self.assertAlmostEqual(point(view["center"]), under({**HOME, "size": "1100x640"}, 20, 20), places=6)

    def test_the_menu_takes_keys_while_the_pointer_is_away(self):
        self.open()
        self.xdotool("windowfocus", self.window)
        self.click(RIGHT)
        self.move(900, 700)
        self.keys("Down", "Down", "Return")  # Parameter plane
        self.assertIn("mandelbrot", self.quit())

    def test_text_follows_the_desktops_size(self):
        def display_height(*arguments):
            self.open(*arguments, size="2000x1150", settle=False, environment={"XENVIRONMENT": str(resources)})
            self.wait_until(lambda: self.grab().at(1000, 1) != (0, 0, 0))
            picture = self.grab()
            self.quit()
            return sum(max(picture.at(34, y)) < 80 for y in range(1150))

        resources = self.folder / "resources"
        resources.write_text("Xft.dpi: 192\n")
        white = ("--palette=#ffffff,#ffffff", "--iterations=20")
        self.assertGreater(display_height(*white), 1.7 * display_height(*white, "--text-scale=1") > 0)

    def test_screenshots_never_overwrite(self):
        self.open("--samples=2", size="200x150")
        self.keys("s", "s", "s")
        self.quit()
        shots = self.files()
        self.assertEqual(len(shots), 3)
        self.assert_same_picture(Picture(self.folder / shots[0]), self.render(*self.words))

    def test_the_manual_has_every_key(self):
        table = (SOURCE / "src/viewer/actions.c").read_text()
        manual = (SOURCE / "docs/controls.md").read_text()
        keys = re.findall(r'^    \{"[^"]+",\s+"([^"]+)"', table, re.M)
        self.assertGreater(len(keys), 40)
        for key in keys:
            self.assertIn(f"`{key}`", manual)


class SetUp(WindowTest):
    def test_it_answers_during_an_endless_render(self):
        self.open(SIEGEL, "--iterations=2000000000", "--precision=f64", settle=False)
        self.wait_until(lambda: len(self.grab().colours()) > 500)
        self.drag((100, 100), (130, 100))
        self.assertIn("drawing", self.title())
        self.assertAlmostEqual(point(self.quit()["center"]), -30 * PIXEL, places=6)

    def test_at_rest_it_computes_nothing(self):
        self.open("--samples=4")
        self.assert_at_rest()

    def test_without_a_usable_display_it_points_to_render(self):
        for environment in ({"DISPLAY": ""}, {"MESA_GL_VERSION_OVERRIDE": "1.1"}):
            result = self.run_program(program=VIEWER, environment=environment, status=1)
            self.assertIn("juliascope render", result.stderr)

    def test_a_window_is_kept_to_the_largest_texture(self):
        skip_if_sanitized(self)
        self.open(size="300x200", environment={**LIMITED_GL, "LIMITED_GL_TEXTURE": "256"})
        self.assertIn("256x200", self.xdotool("getwindowgeometry", self.window))
        self.xdotool("windowsize", self.window, 200, 300)
        self.wait_until(lambda: "200x256" in self.xdotool("getwindowgeometry", self.window))
        self.settle()
        self.assertEqual(self.quit()["size"], "200x256")
        self.assertIn("at most 256 pixels", self.messages)

    def test_it_starts_with_no_glx_display(self):
        skip_if_sanitized(self)
        self.open("--zoom=7", size="60x40", environment={**LIMITED_GL, "LIMITED_GL_WAYLAND": "1"})
        self.assertEqual(self.quit()["zoom"], "7")

    def test_an_interrupt_prints_the_view(self):
        self.open("--zoom=7")
        self.viewer.terminate()
        self.assertIn("--zoom=7 ", self.viewer.communicate(timeout=60)[0])
