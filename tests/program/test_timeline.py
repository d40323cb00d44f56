"""Films of key scenes, the paths of c, and zooms by exponential map."""

import cmath

from harness import SOURCE, Picture
from scenes import FIXTURES
from test_film import DEEP, FilmTest, scene_in

TOUR = FIXTURES / "tour.timeline"
TINY = "--size=16x9"


def mean_gap(first, second):
    return sum(abs(a - b) for a, b in zip(first.bytes, second.bytes)) / len(first.bytes)


class TimelineTest(FilmTest):
    films = 0

    def scenes(self, *arguments, timeline=None):
        self.films += 1
        if timeline:
            (self.folder / "a.timeline").write_bytes(timeline.encode())
            arguments += ("--timeline=a.timeline",)
        self.video(TINY, *arguments, "-o", f"film{self.films}/")
        return [scene_in(png) for png in self.frames(f"film{self.films}").values()]

    def values(self, key, *arguments, **options):
        return [float(scene[key]) for scene in self.scenes(*arguments, **options)]

    def constants(self, *arguments):
        return [complex(*map(float, scene["julia"].split(","))) for scene in self.scenes(*arguments)]


class KeyScenes(TimelineTest):
    def test_numbers_move_evenly_and_scales_by_ratio(self):
        scenes = self.scenes("--fps=5", timeline="--look 'smooth light=0' --julia 0.2,0.4\n"
                             "--look 'smooth light=80' --julia 0.4,0 --offset 1 --density 16 --rotate 720 --seconds 1 --ease none\n")
        self.assertEqual([(scene["offset"], scene["density"], scene["rotate"], scene["julia"]) for scene in scenes[1:4]],
                         [("0.25", "2", "180", "0.25,0.3"), ("0.5", "4", "360", "0.3,0.2"), ("0.75", "8", "540", "0.35,0.1")])
        self.assertIn("light=40", scenes[2]["look"])

    def test_a_palette_fades(self):
        self.scenes("--fps=3", timeline="--center 9 --look flat --palette #000,#000\n--palette #c8c8c8,#c8c8c8 --seconds 1")
        self.assertEqual([Picture(self.folder / f"film1/00000{frame}.png").colours() for frame in range(3)],
                         [{(level,) * 3} for level in (0, 100, 200)])

    def test_a_move_eases_and_then_holds(self):
        turns = self.values("rotate", "--fps=10", timeline="--rotate 0\n--rotate 90 --seconds 2 --hold 1")
        steps = [after - before for before, after in zip(turns, turns[1:])]
        self.assertEqual((turns[0], turns[-9:], min(steps)), (0, [90] * 9, 0))
        self.assertLess(5 * max(steps[0], steps[-10]), max(steps))

    def test_the_plain_command_turns_holds_and_eases_when_asked(self):
        self.assertEqual(self.values("rotate", "--rotate=720", "--seconds=1", "--fps=5"), [0, 180, 360, 540, 720])
        zooms = self.values("zoom", "--zoom=99", "--seconds=1", "--hold=1", "--ease=in", "--fps=10")
        self.assertEqual(zooms[10:], [99] * 10)
        self.assertLess(zooms[1] / zooms[0], zooms[9] / zooms[8])

    def test_only_a_cut_joins_two_kinds_of_set(self):
        kinds = ["julia" in scene for scene in self.scenes("--timeline", TOUR, "--fps=4")]
        self.assertEqual(kinds, [True] * 10 + [False] * 6)
        (self.folder / "b.timeline").write_text(TOUR.read_text().replace("--seconds 0", ""))
        self.assertIn("key scene 4", self.video("--timeline=b.timeline", "-o", "b/", status=2))

    def test_a_scene_is_opened_from_the_timelines_folder(self):
        (self.folder / "sub").mkdir()
        self.run_program("render", "--zoom=7", "--save-scene=sub/my view.json")
        (self.folder / "sub/a.timeline").write_text("--open 'my view.json' --hold 1")
        self.assertEqual(self.values("zoom", "--timeline=sub/a.timeline", "--fps=2"), [7, 7])

    def test_a_kernel_in_a_key_scene_is_not_dropped_in_silence(self):
        (self.folder / "k.json").write_text('{"zoom": "2", "kernel": "shade"}')
        (self.folder / "a.timeline").write_text("--open k.json --hold 1")
        self.assertIn("--no-kernel", self.video("a.timeline", "-o", "a/", status=2))
        self.assertEqual(len(self.scenes("a.timeline", "--no-kernel", "--fps=2")), 2)

    def test_a_fault_is_named_with_its_line(self):
        for text, words in (("--zoom 2\n\n--zom 3", "line 3"), ("--ease often", "both"), ("# only this", "no key scene"),
                            ("--zoom 2\n" * 300, "256"), ("--zoom 2", "seconds"), ("--open gone.json", "gone.json")):
            (self.folder / "a.timeline").write_text(text)
            self.assertIn(words, self.video("--timeline=a.timeline", "-o", "a/", status=2))
        self.assertIn("each line", self.video("--timeline", TOUR, "--seconds=2", "-o", "a/", status=2))
        self.assertEqual(self.files(), ["a.timeline"])

    def test_files_as_people_save_them_give_the_same_film(self):
        text = TOUR.read_text()
        clean = self.scenes("--fps=2", timeline=text)
        for changed in "\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", " \t\n  "), text.upper(), text.rstrip():
            self.assertEqual(self.scenes("--fps=2", timeline=changed), clean)

    def test_shards_give_the_bytes_of_a_single_run(self):
        for name, film in ("tour", ["--timeline", TOUR, TINY, "--fps=4"]), ("map", [*DEEP, "--seconds=2", "--method=map", "--rotate=30"]):
            self.video(*film, "-o", name)
            for shard in "3/3", "1/3":
                self.video(*film, "--shard", shard, "-o", name + "-shared")
            self.assertIn("there already", self.video(*film, "-o", name + "-shared"))
            self.assertTrue(self.frames(name + "-shared") == self.frames(name), name)
        self.assertIn("not a frame of", self.video(*film, "--method=frames", "-o", "map", status=2))

    def test_the_manuals_timeline(self):
        manual = (SOURCE / "docs" / "posters-and-films.md").read_text()
        self.assertGreater(len(self.scenes("--fps=1", timeline=manual.split("```timeline\n")[1].partition("```")[0])), 9)


class Paths(TimelineTest):
    def test_a_morph_goes_round_the_cardioid(self):
        def inside(constants):
            return sum(abs(1 - cmath.sqrt(1 - 4 * c)) < 1 for c in constants)

        self.run_program("render", "--gallery=rabbit", "--save-scene=rabbit.json")
        film = "--gallery=dragon", "--from=rabbit.json", "--seconds=1", "--iterations=50"
        edge, straight = self.constants(*film), self.constants(*film, "--path=straight")
        self.assertEqual((inside(edge), edge[0], edge[-1]), (0, straight[0], straight[-1]))
        self.assertGreater(inside(straight), 15)

    def test_a_loop_and_the_space_key_come_back(self):
        film = "--julia=0.7", "--seconds=1", "--fps=5"
        for c, expected in zip(self.constants(*film, "--path=loop"), (0.7, 0.7j, -0.7, -0.7j, 0.7)):
            self.assertAlmostEqual(c, expected)
        wobble = self.constants(*film, "--path=space")
        self.assertTrue(wobble[0] == wobble[-1] and 0 < abs(wobble[2] - wobble[0]) < 0.1)
        self.assertIn("Julia", self.video("--mandelbrot", "--path=loop", "-o", "a/", status=2))


class ExponentialMap(TimelineTest):
    def test_its_frames_are_close_to_drawn_ones(self):
        for name, view in (("deep", ["--mandelbrot", "--center=i", "--zoom=1e25", "--rotate=50"]),
                           ("lit", ["--julia=i", "--center=-1,1", "--zoom=1e4", "--look=relief", "--rotate=-400"]),
                           ("ship", ["--formula=upright-ship", "--mandelbrot", "--center=-1.9,0", "--zoom=1e3", "--stretch=1"])):
            for method in "frames", "map":
                self.video(*view, "--size=96x54", "--seconds=1", "--fps=6", "--samples=8", "--method", method, "-o", name + method)
            for frame in self.frames(name + "map"):
                with self.subTest(name=name, frame=frame):
                    self.assertLess(mean_gap(*(Picture(self.folder / (name + method) / frame) for method in ("frames", "map"))), 6)

    def test_the_shutter_blurs_only_what_moves(self):
        for shutter in "0", "1":
            self.video(*DEEP, "--zoom=1e4", "--seconds=1", "--hold=0.5", "--samples=16", "--method=map", "--shutter", shutter, "-o", shutter)
        moving, held = (mean_gap(*(Picture(self.folder / shutter / frame) for shutter in "01")) for frame in ("000005.png", "000014.png"))
        self.assertEqual((moving > 3, held), (True, 0))

    def test_a_film_that_it_cannot_make_is_refused_with_the_reason(self):
        self.assertIn("c or the formula", self.video("--path=loop", "--method=map", "-o", "a/", status=2))
        self.assertIn("--method map", self.video("--shutter=1", "--method=frames", "-o", "a/", status=2))
