"""Formulas from the command line: their defaults, `list`, `find`, and the PTX that CUDA's driver is given."""

import json
import re
import shlex
import shutil
import subprocess

from harness import ProgramTest, read_counts
from test_cuda_faults import NeedsKernels, driver

SMALL = "--size=64x48"


class Formulas(ProgramTest):
    def counts(self, *arguments):
        self.run_program("render", SMALL, *arguments, "--counts=counts.npy")
        return [count for row in read_counts(self.folder / "counts.npy") for count in row]

    def scene(self, *arguments):
        return json.loads(self.run_program("render", *arguments, "--save-scene=-").stdout)

    def test_a_formula_that_infinity_repels_has_no_escape_radius(self):
        (self.folder / "a.json").write_text('{"formula": "nova"}')
        for options in ["--formula=newton"], ["--formula=z-(z^4-2)/(4z^3)"], ["a.json"]:
            self.assertEqual(self.scene(*options)["escape-radius"], "none")
        for options in ["--formula=newton", "--escape-radius=1e9"], ["--formula=z^-2+c"]:
            self.assertEqual(self.scene(*options)["escape-radius"], "1000000000")

    def test_a_high_degree_keeps_the_cycles_of_a_wide_view(self):
        """With no escape radius it is perturbed, and with one it is not."""
        for plane in ["--mandelbrot", "--start=1", "--center=-0.27,0", "--zoom=100"], ["--julia=-0.27,0", "--center=1,0", "--zoom=10"]:
            view = ("--formula=z-(z^8-1)/(8z^7)+c", *plane, "--iterations=300", SMALL,
                    "--look=flat colour=#000; period + multiplier where=inside range=0,8 gradient=grey")
            perturbed, direct = self.render(*view).bytes, self.render(*view, "--escape-radius=1e9").bytes
            self.assertGreater(sum(level > 0 for level in direct), 30)
            self.assertLess(sum(abs(a - b) > 1 for a, b in zip(perturbed, direct)), sum(level > 0 for level in direct) / 10)

    def test_a_given_tolerance_ends_an_orbit_even_where_it_is_repelled(self):
        view = "--formula=halley", "--zoom=1e8"
        self.assertEqual(set(self.counts(*view, "--tolerance=1e-6")), {1})
        self.assertGreater(min(self.counts(*view)), 20)

    def test_orbits_converge_if_infinity_repels_for_a_small_c(self):
        counts = self.counts("--formula=z-(z^3-1)/(3*z^2)+c*z", "--julia=0.1,0.1", "--center=0,0", "--zoom=1")
        self.assertLess(counts.count(-1), len(counts) / 10)

    def test_orbits_escape_again_where_a_parameter_makes_infinity_attract(self):
        view = "--formula=nova", "--param=r=7", "--size=24x16"
        self.assert_same_picture(self.render(*view), self.render(*view, "--escape-radius=1e9"))

    def test_the_classics_draw_with_no_other_option(self):
        for formula in ("z-(z^3-1)/(3z^2)", "z-(z^3-1)/(3z^2)+c", "c*z*(1-z)", "c*sin(z)", "z^-2+c", "sqr(z)+pixel"):
            for plane in ((), ("--mandelbrot",)):
                with self.subTest(formula=formula, plane=plane):
                    self.assertGreater(len(set(self.counts("--formula", formula, *plane))), 4)

    def test_the_automatic_start_is_the_critical_point(self):
        for formula, start in ("c*z*(1-z)", "0.5"), ("z^2+c/z^2", "c^0.25"), ("c*z^3+z^2", "-2/(3c)"), ("z^2+c*z", "-c/2"):
            view = ("--mandelbrot", "--formula", formula, "--iterations=12", "--precision=f64", "--center=0.01,0.02")
            self.assertEqual(self.counts(*view), self.counts(*view, "--start", start), formula)

    def test_a_formula_that_jumps_at_0_has_the_same_count_at_any_depth(self):
        for formula, centre in ("z^c+c", "-1.3,0.7"), ("z^z+c", "1.1,0.1"), ("z^2+c+z^-2.5", "0.9,0.7"), ("z^2+c+arg(z)", "-1.1,0.31"):
            view = "--mandelbrot", "--formula", formula, "--center", centre, "--iterations=30"
            self.assertEqual(self.counts(*view, "--zoom=1e7"), self.counts(*view, "--zoom=1e20"), formula)
            self.assertIn("jumps", self.run_program("render", *view, "--zoom=1e20", "--start=0", "-o", "no.png", status=2).stderr)

    def test_a_start_at_0_that_draws_nothing_is_not_taken(self):
        for formula in "z^2+c+0.05*log(z)", "z^2+c*sqrt(log(z))", "c*z^2":
            self.assertGreater(len(set(self.counts("--mandelbrot", "--formula", formula))), 4, formula)

    def test_the_sine_of_a_tiny_number_ends(self):
        self.assertEqual(set(self.counts("--formula=sin(exp(-z^4))+z^2+c", "--julia=0.1,0.1", "--center=40,0.1", "--zoom=1e30")), {1})

    def test_pixel_is_the_point_in_either_plane(self):
        view = ("--center=0.01,0.02", "--iterations=30", "--precision=f64")
        self.assertEqual(self.counts("--julia=0.1", "--formula=z^2+pixel+c", *view),
                         self.counts("--mandelbrot", "--formula=z^2+c+0.1", "--start=c", *view))

    def test_a_named_formula_opens_its_own_view_unless_told_otherwise(self):
        phoenix = self.scene("--formula=phoenix")
        self.assertEqual((phoenix["julia"], phoenix["zoom"]), ("0.5667,0", "1.45"))
        self.assertEqual(self.scene("--formula=phoenix", "--julia=0.3")["julia"], "0.3,0")
        self.assertNotIn("julia", self.scene("--formula=nova"))
        self.assertEqual([self.scene("--formula=magnet-1", *more)["escape-radius"] for more in ((), ("--escape-radius=9",))],
                         ["1000000000", "9"])
        self.assertEqual(self.counts("--formula=phoenix"), self.counts("--formula=phoenix", "--param=p=-0.5"))
        self.assertNotEqual(self.counts("--formula=phoenix"), self.counts("--formula=phoenix", "--param=p=-0.4"))

    def test_a_parameter_needs_a_value(self):
        self.assertIn("column 5: unknown name; give it a value with --param k=",
                      self.run_program("render", "--formula=z^2+k", "-o", "no.png", status=2).stderr)

    def test_each_named_formula_is_in_the_list_the_help_and_the_gallery(self):
        listed = json.loads(self.run_program("list", "--json").stdout)
        self.assertEqual(set(listed), {"gallery", "palettes", "formulas", "looks"})
        help_text = self.run_program("--help").stdout
        shown = {re.sub(r"^(ship|celtic|mandelbar|newton)-\d+$", r"\1-4", self.scene("--gallery", view["name"])["formula"])
                 for view in listed["gallery"]}
        for name in (entry["name"] for entry in listed["formulas"]):
            self.assertIn(name.replace("-4", "-N"), help_text)
            self.assertIn(name, shown)

    def test_find_prints_a_view_of_a_minibrot_or_one_on_the_way(self):
        for start in (("--mandelbrot", "--center=-0.1,0.96"), ("--formula=burning-ship", "--mandelbrot", "--center=-1.7623,-0.0283"),
                      ("--formula=magnet-1", "--center=1.742507,0.383987"), ("--formula=lambda", "--center=2.709,0.7423")):
            with self.subTest(start):
                found, half = (shlex.split(self.run_program("find", *start, "--zoom=1e3", SMALL, *more).stdout)
                               for more in ((), ("--fraction=0.5",)))
                zooms = [float(self.scene(*words)["zoom"]) for words in (found, half)]
                self.assertAlmostEqual(zooms[1] ** 2 / zooms[0] / 1e3, 1, places=5)
                counts = self.counts(*found, "--tolerance=0", "--iterations=20000")
                self.assertGreater(sum(counts[row * 64 + 24:][:16].count(-1) for row in range(16, 32)), 30)
                self.assertGreater(len(set(counts)), 20)

    def test_find_passes_over_a_lower_period_that_lies_far_off(self):
        for centre, period in ("-1.759817130804847813,0.01259331079974987", 252), ("-1.759817130804855961,0.012593310799753939", 302):
            result = self.run_program("find", "--mandelbrot", "--center", centre, "--zoom=1e14", "--save-scene=found.json")
            self.assertIn(f"period {period}", result.stderr)
            self.assertGreater(float(self.scene("found.json")["zoom"]), 1e19)

    def test_find_says_why_there_is_none(self):
        self.assertIn("Julia set", self.run_program("find", status=2).stderr)
        self.assertIn("second variable", self.run_program("find", "--formula=spider", status=2).stderr)
        self.assertIn("--start critical", self.run_program("find", "--mandelbrot", "--start=0.3", status=2).stderr)


class Ptx(NeedsKernels):
    def ptx(self, *arguments, status=0):
        path = self.folder / "kernel.ptx"
        self.run_program("render", "--size=8x8", "--iterations=9", "--cycle-length=9", "--device=cuda", "-o", "out.png", *arguments,
                         status=status, environment=driver(FAKE_CUDA_PTX=str(path), JULIASCOPE_NVRTC="/nowhere"))
        return path.read_text()

    def test_every_operation_assembles_in_every_form(self):
        if not shutil.which("ptxas"):
            self.skipTest("ptxas is not on PATH")
        formula = "--formula=tanh(z)/log(c)+sqrt(z)*abs(re(z))-exp(1.5z);if(im(z)<0,zprev,c)"
        # The fake driver cannot run a formula's perturbed kernel.
        for arguments, status in ((("--precision=f32", "--colouring=relief"), 0), (("--zoom=1e30",), 1),
                                  (("--formula=burning-ship", "--zoom=1e30", "--precision=f32", "--colouring=relief"), 1)):
            self.ptx(formula, "--mandelbrot", "--start=c", "--center=0.3,0.2", "--escape-radius=20", *arguments, status=status)
            subprocess.run(["ptxas", "-arch=sm_90", "-O1", "kernel.ptx", "-o", "kernel.cubin"], cwd=self.folder, check=True)

    def test_a_parameter_is_no_part_of_the_code(self):
        first, second = (self.ptx("--formula=z^p+c*sin(k)", "--param=p=" + p, "--param=k=" + k, "--precision=f64")
                         for p, k in (("2", "0"), ("2.5+i", "0.3")))
        self.assertEqual(first, second)


class SameCounts(ProgramTest):
    def counts(self, *options):
        self.run_program("render", "--mandelbrot", "--size=32x24", "--precision=f64", "--iterations=400", *options, "--counts=c.npy")
        return sum(read_counts(self.folder / "c.npy"), [])

    def assert_same(self, first, second):
        first, second = self.counts(*first), self.counts(*second)
        self.assertGreater(len(set(first)), 5)
        self.assertLessEqual(sum(a != b for a, b in zip(first, second)), 3)

    def test_a_set_that_is_scaled_down_with_its_escape_radius(self):
        for zoom in 1, 10**30:
            self.assert_same(["--center=0,1", f"--zoom={zoom}", "--escape-radius=2"],
                             ["--formula=1000*z^2+c", "--center=0,0.001", f"--zoom={1000 * zoom}", "--escape-radius=0.002"])

    def test_local_names_and_the_second_variable(self):
        for view in ["--center=0", "--zoom=1"], ["--center=0,1", "--zoom=1e30"]:
            self.assert_same([*view, "--formula=z^2+c"], [*view, "--formula=t := z+1, u := t^2, u-2*t+1+c"])
        self.assert_same(["--center=0", "--formula=z^2+c-zprev/2"], ["--center=0", "--formula=u := z, z^2+c-w/2, w = u"])
