"""Other programs' files. Each view is checked against counts iterated here, by that program's rules."""

import cmath
import collections
import math
import shutil
import subprocess
import tomllib
import unittest
import zlib

from harness import Picture, read_counts
from scenes import FIXTURES, FilesTest

WIDTH, HEIGHT = 48, 36
KFR = (FIXTURES / "turned.kfr").read_text()
XPF = (FIXTURES / "turned.xpf").read_text()
PAR = FIXTURES / "several.par"
THREE_COLOURS = "#0000ff,#008000,#fa140a"


def turn(degrees):
    return cmath.exp(1j * math.radians(degrees))


def count(z, c, limit, radius, step):
    for n in range(limit + 1):
        if abs(z) > radius:
            return n
        z = step(z, c)
    return -1


def folded(z):
    return complex(abs(z.real), abs(z.imag))


def with_chunk(png, name, data, behind_pixels=False):
    chunk = len(data).to_bytes(4, "big") + name + data + zlib.crc32(name + data).to_bytes(4, "big")
    offset = len(png) - 12 if behind_pixels else 33
    return png[:offset] + chunk + png[offset:]


class ForeignTest(FilesTest):
    def assert_shows(self, arguments, point_at, limit, radius, constant=None, step=lambda z, c: z * z + c, start=0):
        """point_at takes an offset from the middle, in heights, with y up the screen."""
        self.run_program("render", *arguments, f"--size={WIDTH}x{HEIGHT}", "--precision=f64", "--counts=c.npy")
        counts = read_counts(self.folder / "c.npy")
        wrong = 0
        for row in range(HEIGHT):
            for column in range(WIDTH):
                point = point_at(complex(column + 0.5 - WIDTH / 2, HEIGHT / 2 - row - 0.5) / HEIGHT)
                z, c = (start, point) if constant is None else (point, constant)
                wrong += counts[row][column] != count(z, c, limit, radius, step)
        self.assertGreater(len({value for row in counts for value in row}), 15)
        self.assertLessEqual(wrong, 3)

    def plain_png(self):
        return subprocess.run(["convert", "-size", "4x4", "xc:red", "-strip", "png:-"], capture_output=True,
                              check=True).stdout


class KallesFraktaler(ForeignTest):
    def test_the_axis_points_down_unless_it_says_otherwise(self):
        self.assert_shows([FIXTURES / "turned.kfr"], lambda at: -0.4 + 0.5j + 1.6 * turn(30) * at.conjugate(), 300, 1e4)
        (self.folder / "up.kfr").write_text(KFR + "ImagPointsUp: 1\nBailoutRadiusPreset: 1\n")
        self.assert_shows(["up.kfr"], lambda at: -0.4 + 0.5j + 1.6 * turn(-30) * at, 300, 2)

    def test_other_types_seeds_and_powers(self):
        for text, step, start in (
                ("FractalType: 3", lambda z, c: complex(abs((z * z).real), (z * z).imag) + c, 0),
                ("FractalType: 1\nPower: 3", lambda z, c: folded(z) ** 3 + c, 0),
                ("SeedR: 0.3\nSeedI: 0.1", lambda z, c: z * z + c, 0.3 + 0.1j)):
            with self.subTest(text=text):
                (self.folder / "a.kfr").write_text("Zoom: 1.6\nRe: -0.3\nIterations: 30\n" + text)
                self.assert_shows(["a.kfr"], lambda at: -0.3 + 2.5 * at.conjugate(), 30, 1e4, step=step, start=start)

    def test_a_written_angle_turns_the_same_way_whichever_way_the_axis_points(self):
        for formula, points_up in ("burning-ship", 1), ("z^2+c", 0):
            self.run_program("render", "--mandelbrot", "--formula", formula, "--rotate=20", "--iterations=9", "--save-scene=a.kfr")
            self.assertIn(f"RotateAngle: -20\nImagPointsUp: {points_up}\n", (self.folder / "a.kfr").read_text())
            self.assertEqual(self.scene_of("a.kfr")["rotate"], "20")

    def test_the_escape_radius_follows_the_preset_or_the_older_key(self):
        for text, radius in (("BailoutRadiusPreset: 2", 2), ("BailoutRadiusPreset: 2\nPower: 3", 2 ** 0.5),
                             ("SmoothMethod: 1", 2), ("SmoothMethod: 2\nPower: 5", 2 ** 0.25), ("SmoothMethod: 0", 1e4),
                             ("SmoothMethod: 1\nSmoothingMethod: 0\nBailoutRadiusPreset: 3\nBailoutRadiusCustom: 7", 7)):
            self.assertAlmostEqual(float(self.scene_of_text("Zoom: 1\n" + text, "a.kfr")["escape-radius"]), radius, 12, text)
        for power, text, radius in ((8, "SmoothMethod: 2", 2 ** (1 / 7)), (2, "BailoutRadiusPreset: 3\nBailoutRadiusCustom: 1.2", 1.2)):
            (self.folder / "a.kfr").write_text(f"Zoom: 2\nPower: {power}\n{text}")
            self.assert_shows(["a.kfr"], lambda at: 2 * at.conjugate(), 200, radius,
                              step=lambda z, c: z ** power + c)

    def test_colours_come_from_locations_and_palettes(self):
        scene = self.scene_of(FIXTURES / "turned.kfr")
        stops = scene["palette"].split(",")
        self.assertEqual((",".join(stops[:-1:8]), stops[-1], scene["cycle-length"], scene["offset"], self.messages),
                         (THREE_COLOURS, "linear", "256", "0.25", ""))
        eased = self.scene_of_text("Zoom: 1\nColors: 0,0,0,0,0,200,", "a.kfr")["palette"].split(",")
        self.assertEqual([int(stop[1:3], 16) for stop in eased[:9:2]], [0, 29, 100, 171, 200])
        for name in "three.kfp", "three.map", "turned.kfr":
            self.assertEqual(self.scene_of("--palette", FIXTURES / name)["palette"], THREE_COLOURS)

    def test_it_opens_from_inside_a_png(self):
        expected = self.scene_of(FIXTURES / "turned.kfr")
        for name, data, behind in ((b"tEXt", b"Comment\0" + KFR.encode(), False),
                                   (b"zTXt", b"Comment\0\0" + zlib.compress(KFR.encode()), True)):
            (self.folder / "kf.png").write_bytes(with_chunk(self.plain_png(), name, data, behind))
            self.assertEqual(self.scene_of("kf.png"), expected)

    def test_no_break_spaces_from_a_web_page(self):
        pasted = "".join(f"\u00a0{line}\n" for line in KFR.splitlines())
        self.assertEqual(self.scene_of_text(pasted, "pasted.kfr"), self.scene_of(FIXTURES / "turned.kfr"))

    def test_a_written_location_reads_back(self):
        options = ["--mandelbrot", "--center=-1.000000000000000000000000000007,0.3", "--zoom=1.37e25", "--rotate=20",
                   "--iterations=999", "--escape-radius=77", "--cycle-length=300", "--offset=0.5", "--palette", THREE_COLOURS]
        self.run_program("render", *options, "--save-scene=ours.kfr")
        self.assertIn(b"Im: -0.3\r\nZoom: 1.37E25\r\n", (self.folder / "ours.kfr").read_bytes())
        self.assertEqual(self.scene_of("ours.kfr", "--palette", THREE_COLOURS), self.scene_of(*options))
        shallow = "--size=48x36", "--zoom=1"
        pairs = zip(self.render("ours.kfr", *shallow).bytes, self.render(*options, *shallow).bytes)
        self.assertLessEqual(max(abs(read - ours) for read, ours in pairs), 2)

    def test_a_location_is_written_back_with_its_type_and_stretch(self):
        for keys in ("FractalType: 3", "FractalType: 1\nPower: 3", "FractalType: 10\nImagPointsUp: 1", "FractalType: 94",
                     "FractalType: 1\nStretchAmount: 1.5\nStretchAngle: 25\nRotateAngle: 10"):
            (self.folder / "a.kfr").write_text("Zoom: 1.6\nRe: -0.3\nIm: 0.1\nIterations: 12\n" + keys)
            self.run_program("render", "a.kfr", "--save-scene=b.kfr")
            self.assertEqual(*(self.scene_of(name, "--palette=ember", "--cycle-length=9") for name in ("a.kfr", "b.kfr")), keys)

    def test_a_location_is_written_back_with_its_colour_method_and_slopes(self):
        for keys in ("Slopes: 1", "Slopes: 1\nSlopePower: 7\nSlopeRatio: 61\nSlopeAngle: -100\nDifferences: 7\nColorMethod: 5",
                     "ColorMethod: 1\nIterDiv: 0.013", "ColorMethod: 4\nIterDiv: 0.5", "ColorMethod: 7\nDifferences: 3",
                     "Smooth: 0\nIterDiv: 0.1", "Flat: 1\nColorMethod: 3\nSlopes: 1"):
            (self.folder / "a.kfr").write_text("Zoom: 1.6\nColors: 0,0,0,0,0,200,\n" + keys)
            self.assertEqual(self.run_program("render", "a.kfr", "--save-scene=b.kfr").stderr, "", keys)
            self.assertEqual(*(self.scene_of(name, "--palette=ember") for name in ("a.kfr", "b.kfr")), keys)

    def test_layers_are_not_lost_in_silence(self):
        (self.folder / "a.kfr").write_text("Zoom: 1\n")
        self.assertIn("would replace", self.run_program("render", "a.kfr", "--save-scene=a.kfr", status=2).stderr)
        self.assertIn("layers", self.run_program("render", "a.kfr", "--look=silk", "--save-scene=b.kfr").stderr)

    def test_each_built_in_formula_reads_back_as_the_same_picture(self):
        for formula in ("z^3+c", "z^8+c", "tricorn", "upright-ship", "celtic", "ship-3"):
            options = ["--mandelbrot", "--formula", formula, "--center=-0.3,0.2", "--rotate=20", "--iterations=50"]
            self.run_program("render", *options, "--save-scene=ours.kfr", "--size=48x36", "--counts=ours.npy")
            self.run_program("render", "ours.kfr", "--size=48x36", "--counts=read.npy")
            self.assertEqual(read_counts(self.folder / "read.npy"), read_counts(self.folder / "ours.npy"), formula)

    def test_an_automatic_limit_is_written_as_its_value(self):
        result = self.run_program("render", "--mandelbrot", "--size=32x18", "--save-scene=ours.kfr", "-o", "a.png")
        self.assertIn(f"limit {self.scene_of('ours.kfr')['iterations']}:", result.stderr)

    def test_a_julia_set_cannot_be_written(self):
        self.assertIn(".json", self.run_program("render", "--save-scene=a.kfr", "-o", "a.png", status=2).stderr)
        self.assertEqual(self.files(), [])


class Fractint(ForeignTest):
    def test_centre_and_magnification(self):
        self.assert_shows([PAR, "--entry=turned"], lambda at: -0.4 + 0.5j + 1.6 * turn(-30) * at, 300, 2)

    def test_corners(self):
        def screen(top_left, bottom_right, bottom_left):
            return lambda at: (bottom_left + (bottom_right - bottom_left) * (at.real * 0.75 + 0.5) +
                               (top_left - bottom_left) * (at.imag + 0.5))

        self.assert_shows([PAR, "--entry=three_corners"], screen(-1.1 - 0.3j, 1.3 + 0.4j, 0.1 - 1.2j), 150, 4, -0.5 + 0.56j)
        self.assert_shows([PAR, "--entry=mirrored"], screen(1.4 + 1.1j, -1 - 0.7j, 1.4 - 0.7j), 150, 2, -0.5 + 0.56j)

    def test_colours(self):
        grey = ",#a2a2a2"
        scene = self.scene_of(PAR, "--entry=turned")
        self.assertEqual(scene["palette"], "#000000,#550000,#aa0000,#ff0000,#00ff00" + 251 * grey)
        self.assertEqual(self.scene_of(FIXTURES / "single.par")["palette"], THREE_COLOURS + 253 * grey)

    def test_the_inside_has_colour_one_unless_it_names_another(self):
        for settings, colour in (("colors=z000z000z", (0, 255, 0)), ("inside=0 colors=z000z000z", (255, 0, 0)),
                                 ("colors=z000z000z inside=200", (162, 162, 162)), ("", (0, 0, 0))):
            (self.folder / "a.par").write_text(f"a {{ center-mag=0/0/9 {settings} }}")
            picture = self.render("a.par", "--size=4x3")
            self.assertEqual((picture.colours(), self.render("rendered.png").colours()), ({colour}, {colour}))

    def test_stretch_and_skew(self):
        (self.folder / "a.par").write_text("a { type=julia params=-0.5/0.56 corners=-1.5/1.5/-0.6/0.7/-1.2/-0.5 }")
        self.assert_shows(["a.par"], lambda at: -1.2 - 0.5j + (2.7 - 0.1j) * (at.real * 0.75 + 0.5) + (-0.3 + 1.2j) * (at.imag + 0.5),
                          150, 2, -0.5 + 0.56j)

    def test_a_formula_beside_the_entry_or_in_its_own_file(self):
        entry = "a { type=formula formulafile=several.frm formulaname=Turned center-mag=3/0/8 maxiter=60 }\n"
        formulas = (FIXTURES / "several.frm").read_text()
        (self.folder / "a.par").write_text(entry)
        self.assertIn("Turned", self.run_program("render", "a.par", "-o", "a.png", status=2).stderr)
        (self.folder / "several.frm").write_text(formulas)
        self.assert_shows(["a.par"], lambda at: 3 + 0.25 * at, 60, 10, step=lambda z, c: z ** 3 - 3 * z + c, start=1)
        beside = self.scene_of("a.par")
        self.assertEqual(self.scene_of("several.frm", "--entry=turned")["formula"], beside["formula"])
        (self.folder / "several.frm").unlink()
        self.assertEqual(self.scene_of_text(entry + formulas.replace("Turned", "frm:Turned").partition("Folded")[0], "a.par"), beside)

    def test_conditions_variables_parameters_and_functions(self):
        shutil.copy(FIXTURES / "several.frm", self.folder)
        (self.folder / "a.par").write_text("a { type=formula formulafile=several.frm formulaname=Folded function=sinh\n"
                                           "params=0.5/0.1 center-mag=-0.5/0/0.7 maxiter=40 }")

        def step(z, c):
            return c if z is None else cmath.sinh(z) * z + c if z.real > 0 else z * z + (0.8 + 0.1j) * c

        self.run_program("render", "a.par", f"--size={WIDTH}x{HEIGHT}", "--precision=f64", "--counts=c.npy")
        offsets = collections.Counter()
        for row, counts in enumerate(read_counts(self.folder / "c.npy")):
            for column, ours in enumerate(counts):
                c = -0.5 + complex(column + 0.5 - WIDTH / 2, HEIGHT / 2 - row - 0.5) / HEIGHT / 0.35
                theirs = count(c, c, 30, 8, step)
                if theirs > 0:
                    offsets[ours - theirs] += 1
        self.assertEqual(len(offsets), 1)
        self.assertGreater(offsets.total(), 500)

    def test_the_exponential_has_the_bailout_of_the_files_version(self):
        """From -20 the orbit goes to 0 and stays near, unless the bound on the real part is 8."""
        for version, escapes in (2002, False), (2004, True):
            (self.folder / "a.par").write_text(f"a {{ reset={version} type=lambdafn function=exp params=0.2/0 center-mag=-20/0/10 }}")
            self.run_program("render", "a.par", "--size=1x1", "--counts=c.npy")
            self.assertEqual(read_counts(self.folder / "c.npy")[0][0] >= 0, escapes)

    def test_no_other_formula_stands_in_for_that_of_an_unreadable_file(self):
        (self.folder / "a.par").write_text("a { type=formula formulafile=own.frm formulaname=f }")
        (self.folder / "own.frm").write_text("f { z=0: z=z*z+pixel, |z|<4 }", encoding="utf-16")
        (self.folder / "other.frm").write_text("f { z=0: z=z*z*z+pixel, |z|<4 }")
        self.assertRegex(self.run_program("render", "a.par", "--save-scene=-", status=2).stderr, "own.frm.*UTF-8")
        (self.folder / "own.frm").rename(self.folder / "any.frm")
        self.assertEqual(self.scene_of("a.par")["formula"], "z^3+c")
        (self.folder / "other.frm").unlink()
        self.assertRegex(self.run_program("render", "a.par", "--save-scene=-", status=2).stderr, "not in the file.*any.frm.*UTF-8")

    def test_a_count_picks_its_colour_as_logmap_says(self):
        (self.folder / "grey.map").write_text("".join(f"{index} {index} {index}\n" for index in range(256)))
        slope = 255 / math.log(2000)
        for logmap, index in (("no", lambda n: (n - 1) % 255 + 1),
                              ("yes", lambda n: n if n == 1 or n / math.log(n) <= slope else int(slope * math.log(n)) + 1)):
            (self.folder / "a.par").write_text(f"a {{ center-mag=-0.7453/0.1127/300 maxiter=2000 map=grey logmap={logmap} }}")
            picture = self.render("a.par", f"--size={WIDTH}x{HEIGHT}", "--counts=c.npy")
            counts = read_counts(self.folder / "c.npy")
            gaps = [abs(picture.at(x, y)[0] - index(counts[y][x] - 1)) for y in range(HEIGHT) for x in range(WIDTH) if counts[y][x] > 1]
            self.assertEqual((len(gaps) > 1000, max(gaps)), (True, 0), logmap)

    def test_a_formula_zooms_past_the_end_of_doubles(self):
        text = "a { type=formula formulaname=f center-mag=0/1/1e40 maxiter=400 }\nfrm:f { z=0: z=z*z+pixel, |z|<=4 }"
        (self.folder / "a.par").write_text(text)
        self.run_program("render", "a.par", "--size=16x12", "--counts=c.npy")
        self.run_program("render", "--mandelbrot", "--center=i", "--zoom=2e40", "--escape-radius=2", "--size=16x12", "--counts=d.npy")
        self.assertEqual(read_counts(self.folder / "c.npy"), read_counts(self.folder / "d.npy"))

    def test_a_choice_of_entries_is_listed(self):
        for arguments in [], ["--entry=gone"]:
            result = self.run_program("render", PAR, *arguments, "-o", "a.png", status=2)
            self.assertIn("--entry: turned, Three_Corners, mirrored, other", result.stderr)


class Xaos(ForeignTest):
    def test_the_view_fits_inside_the_image(self):
        for size, height in ("3 1.5", 2.25), ("1.5 3", 3):
            (self.folder / "a.xpf").write_text(XPF.replace("3 1.5", size))
            self.assert_shows(["a.xpf"], lambda at: 0.4 + 0.2j + height * turn(-30) * at.conjugate(), 300, 4, -0.5 + 0.56j)

    def test_a_typed_formula_and_a_plane(self):
        (self.folder / "a.xpf").write_text('(formula \'user)(usrform "z^3+c")(maxiter 50)(view 0.1 0.2 2.5 2.5)')
        self.assert_shows(["a.xpf"], lambda at: 0.1 + 0.2j + 2.5 * at.conjugate(), 50, 2, step=lambda z, c: z ** 3 + c)
        (self.folder / "a.xpf").write_text("(formula 'mandel)(plane 1)(maxiter 50)(view 1.2 0.1 4 4)")
        self.assert_shows(["a.xpf"], lambda at: 1 / (1.2 + 0.1j + 4 * at.conjugate()), 50, 2)

    def test_an_orbit_that_its_own_test_never_ends_is_inside(self):
        for formula in "hornflake", "koch":
            (self.folder / "a.xpf").write_text(f"(formula '{formula})(view 9 9 1 1)")
            self.run_program("render", "a.xpf", "--size=4x3", "--counts=c.npy")
            self.assertEqual(read_counts(self.folder / "c.npy"), [[-1] * 4] * 3)

    def test_newtons_method_comes_back_from_beside_its_pole(self):
        (self.folder / "a.xpf").write_text("(formula 'newton)(view 0 0 1e-6 1e-6)")
        self.run_program("render", "a.xpf", "--size=4x4", "--counts=c.npy")
        self.assertGreater(min(map(min, read_counts(self.folder / "c.npy"))), 70)

    def test_the_smooth_count_lies_above_the_whole_one(self):
        """The second default key, 7877ee, is eight colours on from black. A point that starts outside has the second of those."""
        (self.folder / "a.xpf").write_text("(formula 'mandel)(outcoloring 9)(view 3 0 1e-6 1e-6)")
        self.assertEqual(self.render("a.xpf", "--size=1x1").at(0, 0), (30, 30, 60))

    def test_a_negative_number_takes_the_palettes_last_ramp(self):
        """Which fades from the eighth default key, a pale yellow, to the first, black."""
        colours = []
        for shift in -6, -2:
            (self.folder / "a.xpf").write_text(f"(formula 'mandel)(defaultpalette {shift})(outcoloring 2)(view 3 0 1e-6 1e-6)")
            colours.append(self.render("a.xpf", "--size=1x1").at(0, 0))
        for colour, left in zip(colours, (8 / 8, 4 / 8)):
            self.assertLessEqual(max(abs(level - left * key) for level, key in zip(colour, (0xf1, 0xe6, 0x80))), 2, colours)

    def test_it_opens_from_inside_a_png(self):
        (self.folder / "x.png").write_bytes(with_chunk(self.plain_png(), b"iTXt", b"Metadata\0\0\0\0\0" + XPF.encode()))
        self.assertEqual(self.scene_of("x.png"), self.scene_of(FIXTURES / "turned.xpf"))

    @unittest.skipUnless(shutil.which("xaos"), "needs xaos")
    def test_xaos_itself_shows_the_same_set(self):
        subprocess.run(["xaos", "-render", FIXTURES / "turned.xpf", "-size", "240x180", "-basename", "x"], check=True,
                       cwd=self.folder, env={**self.environment, "QT_QPA_PLATFORM": "offscreen"}, capture_output=True)
        pictures = (Picture(self.folder / "x000000.png"),
                    self.render(FIXTURES / "turned.xpf", "--size=240x180", "--look=flat colour=#fff"))
        theirs, ours = ({(x, y) for x in range(240) for y in range(180) if picture.at(x, y) == (0, 0, 0)}
                        for picture in pictures)
        self.assertGreater(len(theirs & ours) / len(theirs | ours), 0.8)


class Toml(ForeignTest):
    def test_a_hybrid_of_fraktaler_3(self):
        phases = []

        def step(z, c):
            if z == 0:
                phases[:] = [lambda z: z * z, lambda z: folded(z) ** 3]
            phases.reverse()
            return phases[1](z) + c

        self.assert_shows([FIXTURES / "hybrid.f3.toml", "--iterations=30"], lambda at: -0.4 + 0.3j + 4 / 1.5 * turn(30) * at,
                          30, 100, step=step)

    def test_rust_fractal(self):
        self.assert_shows([FIXTURES / "rust.toml"], lambda at: -0.4 + 0.5j + 1.6 * turn(30) * at.conjugate(), 300, 625)

    def test_a_written_location_is_toml_and_reads_back(self):
        for formula in "z^2+c", "upright-ship", "heart", "z^2+c;conj(z)^5+c":
            options = ["--mandelbrot", "--formula", formula, "--center=-0.3,0.2", "--rotate=20", "--stretch=2",
                       "--stretch-angle=30", "--iterations=25", "--size=48x36", "--precision=f64"]
            self.run_program("render", *options, "--save-scene=a.f3.toml", "--counts=ours.npy")
            self.assertEqual(tomllib.loads((self.folder / "a.f3.toml").read_text())["bailout"]["iterations"], 25)
            self.run_program("render", "a.f3.toml", *options[-2:], "--counts=read.npy")
            self.assertEqual(read_counts(self.folder / "read.npy"), read_counts(self.folder / "ours.npy"), formula)
        for options, words in ([], "Julia"), (["--mandelbrot", "--formula=celtic"], "formula"):
            self.assertIn(words, self.run_program("render", *options, "--save-scene=b.f3.toml", status=2).stderr)


class EveryFormat(ForeignTest):
    def test_a_formula_that_we_lack_is_named(self):
        three = "frm:Web { a=b=z=pixel: t=z, z=z*a+b+pixel, b=a*b, a=t+a*z, |z|<4 }"
        for name, text, words in (
                ("a.kfr", "FractalType: 999", "FractalType 999"), ("a.par", "a { type=plasma }", "plasma"),
                ("a.par", "a { type=formula formulaname=Web }", "Web"),
                ("a.par", "a { type=formula formulaname=Web }\n" + three, "3 variables"),
                ("a.frm", "Stairs { z=pixel: z=floor(z*z)+pixel, |z|<4 }", "Stairs"),
                ("a.xpf", "(formula 'carpet)", "carpet"), ("a.xpf", "(formula 'user)(usrform \"gamma(z)+c\")", "gamma")):
            with self.subTest(text=text):
                self.assertIn(words, self.refusal(text, name))

    def test_only_what_changes_the_picture_is_listed_as_ignored(self):
        for name, text, words in (
                ("a.kfr", KFR + "Slopes: 1\nThreadsPerCore: 2\n", ""),
                ("a.par", "a { passes=1 float=y sound=off decomp=256 logmap=y corners=-2/2/-1/1 }", ""),
                ("a.par", "a { passes=o symmetry=xaxis }", "passes=o, symmetry"),
                ("a.par", "a { inside=bof61 colors=@gone.map }", "the map gone.map (not beside the file), inside=bof61"),
                ("a.xpf", XPF + "(incoloring 10)(outcoloring 3)(filter 'edge #t)", "filter, incoloring")):
            self.scene_of_text(text, name)
            self.assertEqual(self.messages, words and f"juliascope: warning: {name}: ignored {words}\n")

    def test_input_past_a_limit_is_refused(self):
        for name, text in (("a.frm", "f { z=pixel: z=" + "(" * 100000 + "z }"), ("a.frm", "f { z=pixel: " + "z=z*z+z," * 100000 + "|z|<4 }"),
                           ("a.toml", "real = " + "[" * 100000), ("a.toml", "[[formula]]\n" * 1000), ("a.toml", " " * (17 << 20))):
            self.assertIn(name, self.refusal(text, name))

    def test_a_fault_is_named_with_its_line(self):
        for name, text, words in (
                ("a.kfr", KFR.replace("2.5E0", "2,5"), "line 3: Zoom"), ("a.kfr", "Re: 0.1\n23\n", "line 2"),
                ("a.kfr", KFR.replace("10,20,250,", "10,20"), "line 8: Colors"), ("a.kfr", "", "no Re"),
                ("a.par", "; x\na {\n colors=000\\\n zzz\n maxiter=many }", "line 5: maxiter"),
                ("a.par", "a {\n corners=1/2/3 }", "line 2: corners"), ("a.par", "a { corners=1/2/3/3 }", "no height"),
                ("a.par", "a { maxiter = 9 }", "no spaces"), ("a.par", "\na { maxiter=9", "line 2"),
                ("a.xpf", XPF.replace("3 1.5", "3"), "line 9: view"), ("a.xpf", XPF.replace("30)", "30"), "line 6")):
            with self.subTest(text=text):
                self.assertIn(words, self.refusal(text, name))

    def test_files_as_people_save_them_give_the_same_scene(self):
        par = "a {\n  type=julia params=-0.5/0.56\n  center-mag=0.1/0.2\\\n  5/1.5e3\n}\n"
        frm = "f { ; a comment\n  z = pixel:\n  z = sin(z)*z + pixel\n  |z| <= 9\n}\n"
        toml = (FIXTURES / "hybrid.f3.toml").read_text()
        for name, text in ("a.kfr", KFR), ("a.xpf", XPF), ("a.par", par), ("a.frm", frm), ("a.toml", toml):
            clean = self.scene_of_text(text, name)
            for changed in ("\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.upper(),
                            text.lower(), text.replace("\n", " \t\n  "), text.rstrip(), "\n\n" + text,
                            text.replace(" ", "\u00a0")):
                with self.subTest(text=changed):
                    self.assertEqual(self.scene_of_text(changed, name.upper()), clean)
                    self.assertEqual(self.messages, "")
