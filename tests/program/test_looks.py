"""Looks, from files and the command line, in scenes, posters and films."""

import json
import shutil

from harness import SOURCE, Picture, ProgramTest
from test_film import scene_in

FIXTURES = SOURCE / "tests/fixtures"
VIEW = ["--mandelbrot", "--center=-0.2,0.8", "--zoom=9", "--size=96x64", "--iterations=200"]


class Looks(ProgramTest):
    def test_a_file_its_text_and_its_layers_are_one_look(self):
        lines = (FIXTURES / "gold.look").read_text().splitlines()[1:]
        picture = self.render(*VIEW, "--look", FIXTURES / "gold.look")
        self.assertNotEqual(picture.bytes, self.render(*VIEW, "--palette=dusk").bytes)
        self.assert_same_picture(picture, self.render(*VIEW, "--look", ";".join(lines)))
        self.assert_same_picture(picture, self.render(*VIEW, "--palette=dusk", "--look", lines[1],
                                                      *(f"--layer={line}" for line in lines[2:])))
        (self.folder / "saved.txt").write_bytes(b"\xef\xbb\xbf" + " \r\n\r\n".join(lines).upper().encode())
        self.assert_same_picture(picture, self.render(*VIEW, "--look=saved.txt"))

    def test_a_png_needs_none_of_the_files_that_made_it(self):
        shutil.copy(FIXTURES / "two.ugr", self.folder)
        (self.folder / "mine.txt").write_text("smooth gradient=two.ugr:Two greys\nstripes gradient=two.ugr opacity=0.5\n")
        self.run_program("render", *VIEW, "--look=mine.txt", "-o", "a.png")
        for name in "two.ugr", "mine.txt":
            (self.folder / name).unlink()
        self.assert_same_picture(self.render("a.png"), Picture(self.folder / "a.png"))
        self.assertEqual(scene_in((self.folder / "a.png").read_bytes())["version"], 1)

    def test_a_scene_makes_its_reader_open_no_file(self):
        for key, value in ("look", FIXTURES / "gold.look"), ("layer", f"smooth gradient={FIXTURES}/two.ggr"):
            (self.folder / "a.json").write_text(json.dumps({"format": "juliascope-scene", "version": 1, key: str(value)}))
            self.run_program("render", "a.json", "-o", "a.png", status=2)

    def test_the_colourings_are_looks(self):
        names = [look["name"] for look in json.loads(self.run_program("list", "--json").stdout)["looks"]]
        self.assertGreaterEqual(len(names), 20)
        for name in names[:4]:
            self.assert_same_picture(self.render(*VIEW, "--look", name), self.render(*VIEW, "--colouring", name))

    def test_the_later_of_look_and_colouring_holds(self):
        """So a look can be added to the options that the viewer prints."""
        for first, last in ("--colouring=relief", "--look=silk"), ("--look=silk", "--colouring=relief"):
            self.assert_same_picture(self.render(*VIEW, first, last), self.render(*VIEW, last))

    def test_a_slip_is_refused_with_its_place(self):
        for look, cause in ("sillk", "silk"), ("smooth; stripes blend=over", "layer 2"), ("smooth opacty=1", "opacity"):
            self.assertIn(cause, self.run_program("render", "--look", look, "-o", "a.png", status=2).stderr)

    def test_a_crop_of_a_locked_png_has_its_colours(self):
        def share_of_equal_pixels(*lock):
            self.run_program("render", *VIEW, "--look=silk", *lock, "-o", "whole.png")
            whole = Picture(self.folder / "whole.png")
            crop = self.render("whole.png", "--size=48x32", "--zoom=18")
            return sum(crop.at(x, y) == whole.at(x + 24, y + 16) for x in range(48) for y in range(32)) / (48 * 32)

        self.assertEqual(share_of_equal_pixels("--colour-lock=on"), 1)
        self.assertLess(share_of_equal_pixels(), 0.9)

    def test_a_film_has_the_look_and_holds_the_lock(self):
        for lock in "off", "on":
            self.run_program("video", *VIEW, "--look=neon", "--colour-lock", lock, "--seconds=1", "--fps=5", "-o", f"{lock}/")
            frames = sorted((self.folder / lock).glob("*.png"))
            for frame in frames:
                self.assert_same_picture(self.render(frame), Picture(frame))
            self.assertIn("outline", scene_in(frames[0].read_bytes())["look"])
        self.assert_same_picture(Picture(frames[-1]), self.render(*VIEW, "--look=neon"))
        self.assertEqual(len({scene_in(frame.read_bytes())["colour-lock"] for frame in frames}), 1)

    def test_the_strips_of_a_poster_share_their_ranges(self):
        """These sources of a Julia set are the same turned half round, and seams would not be."""
        picture = self.render("--size=4096x1100", "--zoom=4", "--iterations=60", "--look",
                              "exponential transfer=histogram; distance transfer=log blend=overlay")
        self.assertGreater(len(set(picture.bytes[-3 * 4096:])), 20)
        self.assertTrue(picture.bytes[::3] == picture.bytes[::3][::-1])

    def test_a_poster_looks_like_the_window(self):
        for look in "gold-leaf", "stalks", "etching":
            small = self.render(*VIEW, "--look", look, "--samples=16")
            large = self.render(*VIEW, "--look", look, "--size=384x256", "--line-width=4")

            def shrunk(x, y):
                light = sum(large.at(4 * x + i, 4 * y + j)[1] ** 2.2 for i in range(4) for j in range(4))
                return (light / 16) ** (1 / 2.2)

            gaps = sorted(abs(small.at(x, y)[1] - shrunk(x, y)) for x in range(96) for y in range(64))
            self.assertLessEqual(gaps[len(gaps) // 2], 4, look)
