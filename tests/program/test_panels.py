"""The panels and the dialogs, in a real window. Places are those in a window of 1280x720."""

import decimal
import json
import pathlib
import shutil
import time

from harness import SOURCE, Picture
from test_keyboard import KeyboardTest
from window import LEFT, RIGHT, WindowTest

BUTTON = 1200, 30
OPEN, SAVE_AS, UNDO, REDO = (945, 24), (1010, 24), (1080, 24), (1135, 24)
FRACTAL, VIEW, LOOK, EXPORT, DEVICE = ((x, 60) for x in (950, 1025, 1095, 1165, 1235))
FIRST_PAGE, MIDDLE_PAGE, LAST_PAGE = (960, 97), (1095, 97), (1210, 97)
FORMULA = 1200, 158
QUICK = "--iterations=40", "--text-scale=1", "--device=cpu"


class PanelTest(WindowTest):
    def open_panels(self, *arguments, settle=False):
        self.open(*QUICK, *arguments, size="1280x720", settle=settle)
        self.keys("Tab")

    def slide(self, start, *places):
        self.xdotool("mousemove", *start, "mousedown", LEFT,
                     *(word for place in places for word in ("sleep", 0.03, "mousemove", *place)), "mouseup", LEFT)

    def retype(self, place, text):
        self.click_at(place)
        self.keys("ctrl+a")
        self.xdotool("type", "--", text)
        self.keys("Return")

    def has_warning(self):
        self.settle()
        picture = self.grab()
        return any(picture.at(x, y) == (0xff, 0x9d, 0x8a) for x in range(920, 1270) for y in range(140, 230))


class Panels(PanelTest):
    def test_a_poster_of_nova_by_the_mouse_alone(self):
        self.open(*QUICK, "--poster-size=454x360", size="1280x720")
        self.click_at(BUTTON, (1095, 625), LAST_PAGE)  # Nova
        self.slide((1130, 350), (1140, 340))  # r
        self.click_at(LOOK, LAST_PAGE, (1000, 125), (1000, 485))  # Add a layer, stripes
        self.slide((926, 492), (950, 492), (1000, 492))
        self.slide((1000, 492), (1050, 492), (1100, 492))
        self.click_at(UNDO, EXPORT, MIDDLE_PAGE, (1095, 372))
        self.wait_until(lambda: "Saved" in self.errors_so_far())
        poster, = self.files()
        self.keys("ctrl+s")
        view = self.quit()
        self.assertEqual((view["formula"], view["param"]), ("nova", "r=1.05,0.286"))
        self.assertRegex(view["look"], r"^smooth; stripes .*#222222@0,#222222@0.22,#eeeeee@1;$")
        scene, = set(self.files()) - {poster}
        self.assert_same_picture(Picture(self.folder / poster), self.render(scene, "--size=454x360"))

    def test_the_panel_shrinks_the_picture_and_the_window_keeps_its_size(self):
        self.open_panels()
        picture = self.bare_picture()
        self.assertEqual(self.quit()["size"], "1280x720")
        expected = self.render(*self.words, "--size=908x720")
        self.assertEqual([picture.at(x, 300) for x in range(908)], [expected.at(x, 300) for x in range(908)])

    def test_a_wrong_formula_stays_in_its_field_with_the_error(self):
        self.open_panels()
        self.click_at(LAST_PAGE)
        self.retype(FORMULA, "z^3+a*z+")
        self.assertTrue(self.has_warning())
        self.keys("c", "Home", "Right", "Right", "shift+Right", "4", "Return")
        self.assertFalse(self.has_warning())
        view = self.quit()
        self.assertEqual((view["formula"], view["param"]), ("z^4+a*z+c", "a=1,0"))

    def test_a_formula_with_no_z_is_refused(self):
        self.open_panels()
        self.click_at(LAST_PAGE)
        self.retype(FORMULA, "sinz+c")
        self.assertTrue(self.has_warning())
        self.keys("Escape")
        self.assertEqual(self.quit()["formula"], "z^2+c")

    def test_a_gradient_of_a_thousand_stops_can_be_shown(self):
        (self.folder / "big.map").write_text("".join(f"{index % 256} {index // 4} 9\n" for index in range(1024)))
        self.open("--iterations=9", "--device=cpu", "--palette=big.map", "--text-scale=1.5", size="1280x1100", settle=False)
        self.keys("Tab")
        self.click_at((1002, 90), (1002, 145))
        self.settle()
        self.assertEqual(self.quit()["palette"], "big.map")

    def test_a_hybrid_gains_and_loses_steps(self):
        self.open_panels("--mandelbrot")
        self.click_at(LAST_PAGE, (1100, 188), (1100, 157))  # Add a step, tricorn
        self.wait_until(lambda: "z^2+c;conj(z)^2+c" in self.title())
        self.click_at((1256, 158))
        self.assertEqual(self.quit()["formula"], "tricorn")

    def test_each_drag_or_entry_is_one_step_of_undo(self):
        self.open_panels()
        self.click_at(VIEW)
        self.retype((1100, 188), "25")
        self.slide((1060, 218), (1080, 218), (1300, 218))
        self.click_at(LOOK, MIDDLE_PAGE, (1050, 122))  # ember
        self.click_at(UNDO, UNDO, UNDO, REDO, REDO)
        view = self.quit()
        self.assertEqual((view["zoom"], view["rotate"], view["palette"]), ("25", "180", "aurora"))

    def test_a_click_on_a_name_resets_its_option(self):
        self.open_panels("--rotate=20")
        self.click_at(VIEW, (940, 218))
        self.assertEqual(self.quit()["rotate"], "0")

    def test_escape_drops_what_was_typed_and_keys_act_again(self):
        self.open_panels()
        self.click_at(VIEW, (1100, 188))
        self.keys("7", "p", "Escape", "p")
        view = self.quit()
        self.assertEqual((view["zoom"], view["palette"]), ("1.6", "ember"))

    def test_a_field_copies_and_pastes(self):
        if not shutil.which("xclip"):
            self.skipTest("needs xclip")
        self.open_panels("--rotate=12")
        self.click_at(VIEW, (1215, 218))
        self.keys("ctrl+a", "ctrl+c")
        self.click_at((1100, 188))
        self.keys("ctrl+a", "ctrl+v", "Return")
        self.assertEqual(self.quit()["zoom"], "12")

    def test_the_picture_never_drops_while_a_slider_moves(self):
        self.open_panels("--look=stripes gradient=#888,#fff", "--interior=#fff", settle=True)
        self.click_at(LOOK, LAST_PAGE)
        self.settle()
        self.xdotool("mousemove", 1040, 308, "mousedown", LEFT)
        for x in range(1050, 1170, 20):
            self.move(x, 308)
            picture = self.grab()
            self.assertGreater(min(picture.at(column, 400)[0] for column in range(908)), 100)
        self.xdotool("mouseup", LEFT)
        self.assertRegex(self.quit()["look"], r"frequency=1\d")

    def test_a_wider_export_is_the_crop_that_the_frame_shows(self):
        self.open_panels("--precision=f64", settle=True)
        self.click_at(EXPORT)
        self.retype((1100, 188), "908x360")
        picture = self.bare_picture()
        self.click_at((1095, 372))
        self.quit()
        crop = Picture(self.folder / self.files()[0])
        self.assertEqual([crop.at(x, 100) for x in range(908)], [picture.at(x, 280) for x in range(908)])
        self.assertLess(sum(picture.at(100, 170)), sum(picture.at(100, 190)) * 0.7)

    def test_key_scenes_are_added_saved_and_scrubbed(self):
        self.open_panels("--zoom=1")
        self.click_at(EXPORT, LAST_PAGE, (1094, 473))  # Add this scene
        self.type_line("--zoom=100")
        self.wait_until(lambda: "zoom 100" in self.title())
        self.click_at((1000, 473), (1180, 473))  # Add this scene, Save them
        self.wait_until(lambda: "Saved" in self.errors_so_far())
        self.slide((1040, 503), (1100, 503), (1149, 503))
        self.assertAlmostEqual(float(self.quit()["zoom"]), 10, delta=1)
        timeline, = self.files()
        self.assertIn("7 frames", self.run_program("video", "--timeline", timeline, "--size=16x9", "--fps=1", "-o", "frames/").stderr)

    def test_a_film_of_key_scenes_is_the_crop_and_they_outlast_the_window(self):
        self.open_panels("--zoom=1", "--fps=1")
        self.click_at(EXPORT, LAST_PAGE, (1094, 473))  # Add this scene
        self.type_line("--zoom=100")
        self.wait_until(lambda: "zoom 100" in self.title())
        self.click_at((1000, 473))
        self.retype((1100, 188), "226x90")
        self.click_at((1095, 402))
        self.quit()
        film, = self.files()
        first = Picture("png:-", self.tool("ffmpeg", "-v", "error", "-i", self.folder / film, "-frames:v", 1, "-c:v", "png", "-f", "image2", "-"))
        errors = [sum(abs(a - b) for a, b in zip(first.bytes, self.render("--iterations=40", "--size=226x90", zoom).bytes))
                  for zoom in ("--zoom=1.99", "--zoom=1")]
        self.assertLess(errors[0], errors[1] / 2)
        kept, = pathlib.Path(self.environment["HOME"]).glob("juliascope/*.timeline")
        self.open(*QUICK, "--zoom=5", size="1280x720", settle=False)
        self.keys("ctrl+o")
        self.xdotool("type", "--", f"~/juliascope/{kept.name}")
        self.keys("Return")
        self.assertEqual(self.quit()["zoom"], "1")

    def test_the_queue_cancels_any_of_its_exports(self):
        self.open_panels("--poster-size=60000x60000")
        self.keys("x", "s", "x")
        self.click_at(EXPORT, (1235, 498), (1235, 438))
        self.quit()
        shot, = self.files()
        self.assertEqual(Picture(self.folder / shot).width, 1280)

    def test_bookmarks_last(self):
        self.open(*QUICK, "--zoom=7", "--look=silk", size="200x150")
        self.keys("B")
        kept = self.quit()
        self.open_panels()
        self.click_at(VIEW, (970, 550))
        self.assertEqual(self.quit(), {**kept, "size": "1280x720"})
        bookmark, = pathlib.Path(self.environment["XDG_STATE_HOME"]).rglob("bookmarks/*")
        self.assertGreater(len(Picture(bookmark).colours()), 1000)
        self.open_panels()
        self.click_at(VIEW, (1026, 594))
        self.settle()
        self.assertTrue(bookmark.exists())
        self.click_at((1026, 594))
        self.quit()
        self.assertFalse(bookmark.exists())

    def test_thumbnails_come_and_then_it_rests(self):
        self.open_panels()
        self.click_at(LOOK)
        self.settle()
        picture = self.grab()
        self.assertGreater(len({picture.at(x, 640) for x in range(1160, 1260)}), 30)
        self.assert_at_rest()

    def test_the_doctor_reports(self):
        self.open_panels()
        self.click_at(DEVICE)
        self.xdotool("click", "--repeat", 9, "--delay", 1, 5)
        before = self.bare_picture()
        button = next(y for y in range(655, 400, -1) if before.at(930, y) == (0x22, 0x27, 0x34))
        self.click_at((930, button - 5))
        self.settle()
        self.xdotool("click", "--repeat", 30, "--delay", 1, 5)
        self.settle()
        self.assertNotEqual([self.grab().at(925, y) for y in range(500, 655)], [before.at(925, y) for y in range(500, 655)])


class Dialogs(PanelTest):
    def choose(self, key, name):
        self.keys(key)
        self.xdotool("type", "--", name)
        self.keys("Return")

    def test_save_as_asks_before_it_replaces_and_open_brings_it_back(self):
        (self.folder / "kept").mkdir()
        (self.folder / "kept/mine.json").write_text("old")
        self.open(*QUICK, "--zoom=7", size="1280x720", settle=False)
        self.choose("S", "kept")
        self.xdotool("type", "mine")
        self.keys("Return")
        self.settle()
        self.assertEqual((self.folder / "kept/mine.json").read_text(), "old")
        self.keys("Return")
        self.quit()
        self.assertEqual(json.loads((self.folder / "kept/mine.json").read_text())["zoom"], "7")
        self.open_panels()
        self.click_at(OPEN, (910, 186), (400, 214), (905, 563))  # Recent, its first row, Open
        self.assertEqual(self.quit()["zoom"], "7")

    def test_a_file_that_does_not_open_leaves_the_chooser_and_the_scene(self):
        (self.folder / "bad.json").write_text("{")
        self.open(*QUICK, size="1280x720", settle=False)
        self.choose("ctrl+o", "bad.json")
        self.keys("ctrl+a")
        self.xdotool("type", "--", SOURCE / "tests/fixtures/two.ggr")
        self.keys("Return")
        view = self.quit()
        self.assertEqual((view["zoom"], view["palette"]), ("1.6", str(SOURCE / "tests/fixtures/two.ggr")))

    def test_save_as_writes_the_kind_of_picture_that_the_name_says(self):
        self.open(*QUICK, size="200x150", settle=False)
        self.choose("S", "a.jpg")
        self.choose("S", "a.exr")
        self.quit()
        self.assertEqual([(self.folder / name).read_bytes()[:2] for name in self.files()], [b"v/", b"\xff\xd8"])

    def test_the_prompt_takes_a_bare_formula_and_everyday_words(self):
        self.open(*QUICK, size="200x150", settle=False)
        self.choose("slash", "z^3+c")
        self.choose("slash", "wallpaper")
        self.assertEqual(self.quit()["formula"], "z^3+c")
        self.assertEqual(Picture(self.folder / self.files()[0]).width, 800)

    def test_a_files_warning_shows_in_the_window(self):
        (self.folder / "a.kfr").write_text("Zoom: 1\nColors: 0,0,0,\nMultiColor: 1")
        self.open(*QUICK, size="800x600", settle=False)
        self.choose("ctrl+o", "a.kfr")
        self.settle()
        self.assertIn((0xff, 0x9d, 0x8a), self.grab().colours())

    def test_exports_go_to_the_chosen_folder(self):
        (self.folder / "out").mkdir()
        self.open(*QUICK, size="200x150", settle=False)
        self.choose("W", "out")
        self.keys("s")
        self.quit()
        self.assertEqual((self.files(), len(list((self.folder / "out").glob("*.png")))), (["out"], 1))

    def test_the_search_finds_actions_options_and_names(self):
        self.open(*QUICK, size="400x300", settle=False)
        for words in "burning", "gold leaf", "zoom in":
            self.choose("slash", words)
        self.choose("slash", "dens")  # the first match is the action
        self.keys("slash", "d", "e", "n", "s", "Down", "Down", "Return", "3", "Return", "d")
        view = self.quit()
        self.assertEqual([view[name] for name in ("formula", "look", "zoom", "density")], ["burning-ship", "gold-leaf", "2.6", "4"])

    def test_the_menu_is_about_its_point(self):
        self.open(*QUICK, "--mandelbrot", "--center=0,0", "--zoom=1", size="801x601")
        self.move(400, 300)
        self.click(RIGHT)
        self.click_at((450, 344))  # Julia set here
        self.assertEqual(self.quit()["julia"], "0,0")


class Layouts(KeyboardTest):
    def test_a_files_name_takes_the_layouts_own_letters(self):
        self.use_layout("ru")
        self.open("--device=cpu", size="400x300", settle=False)
        self.press("shift+s shift+a j n j Return")
        self.quit_by_place()
        self.assertEqual(self.files(), ["Фото.json"])


class Autopilot(WindowTest):
    def depth(self):
        return decimal.Decimal(self.title().split("zoom ")[1].split()[0])

    def test_it_stays_on_an_edge_at_any_depth_and_is_one_step_of_undo(self):
        for view in ["--mandelbrot"], ["--gallery=abyss"], ["--formula=burning-ship", "--mandelbrot"]:
            self.open(*view, "--device=cpu", size="96x96")
            start = self.depth()
            self.keys("F")
            self.wait_until(lambda: self.depth() > 100 * start)
            self.keys("Escape", "Escape")
            self.assertGreater(len(self.bare_picture().colours()), 500)
            self.keys("z")
            self.settle()
            self.assertEqual(self.depth(), start)
            self.quit()

    def test_a_move_takes_over(self):
        self.open(size="96x96")
        self.keys("F")
        time.sleep(0.5)
        self.keys("Left")
        self.settle()
        self.assertLess(self.depth(), 100)
