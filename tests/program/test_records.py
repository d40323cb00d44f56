"""`bench --records`."""

import json
import signal
import subprocess

from harness import HEADLESS, ProgramTest

RECORDS = ["bench", "--records", "--device=cpu", "--size=48x27"]
QUICK = {"mandelbrot": True, "center": "0,1", "zoom": "1e400", "iterations": "5e13", "size": "4000x4000"}
LONG_ORBIT = {"julia": "0.25", "center": "0.3,0.1", "zoom": "1e50000", "iterations": "1e18"}
LONG_PIXELS = {"julia": "-0.390540870218,-0.586787907347", "iterations": "1e18", "precision": "f64", "cycle-length": "9"}


class Records(ProgramTest):
    def write(self, **views):
        for name, settings in views.items():
            (self.folder / f"{name}.json").write_text(json.dumps({"format": "juliascope-scene", "version": 1, **settings}))

    def rows(self, *arguments, **options):
        return json.loads(self.run_program(*RECORDS, "--json", *arguments, **options).stdout)

    def test_a_view_has_every_figure(self):
        self.write(quick=QUICK, other=LONG_ORBIT)
        row, = self.rows(".", "--scene=quick", "--precision=f32")
        self.assertEqual([row[key] for key in ("scene", "device", "width", "height", "precision", "error")],
                         ["quick", "cpu", 48, 27, "f32", None])
        self.assertTrue(all(row[frame]["finished"] for frame in ("first_frame", "next_frame", "repaint")))
        self.assertTrue(0 < row["orbit_milliseconds"] < row["first_frame"]["milliseconds"])
        self.assertGreater(row["longest_slice_milliseconds"], 0)
        self.assertGreater(row["peak_host_bytes"], 1 << 20)

    def test_slow_views_are_unfinished(self):
        self.write(b=LONG_PIXELS, a=LONG_ORBIT)
        rows = self.rows(".", "--timeout=0.5")
        self.assertEqual([(row["scene"], row["first_frame"]["stopped_in"], row["next_frame"]) for row in rows],
                         [("a", "orbit", None), ("b", "pixels", None)])
        self.assertRegex(self.run_program(*RECORDS, "a.json", "--timeout=0.1").stdout, r"\na .*unfinished, in the orbit")

    def test_a_failure_spares_the_other_views(self):
        self.write(typed={"formula": "z^3-3z^2+3z+c", "julia": "0.1,0.7", "center": "1", "zoom": "1e30"}, quick=QUICK)
        failed, done = self.rows("typed.json", "quick.json", status=1)
        self.assertIn("cannot go so deep", failed["error"])
        self.assertTrue(done["first_frame"]["finished"])

    def test_without_files_it_times_the_deep_scenes(self):
        names = {row["scene"] for row in self.rows("--timeout=0.001")}
        self.assertTrue("kf-1e50" in names and "seahorse" not in names)
        self.assertRegex(self.run_program(*RECORDS, "--scene=line-1e28").stdout, r"\nline-1e28 +f64 +[\d.]+ +\d+% +[\d.]+")

    def test_bad_usage(self):
        self.assertIn("no .json", self.run_program(*RECORDS, ".", status=2).stderr)
        self.write(quick=QUICK)
        for words, cause in ((RECORDS + ["none.json"], "cannot read"), (RECORDS + [".", "--scene=x"], "--scene"),
                             (RECORDS + ["--scene=x"], "kf-1e50"), (RECORDS + ["--ladder"], "--ladder"),
                             (["bench", "quick.json"], "--records"), (["bench", "--timeout=1"], "--records")):
            self.assertIn(cause, self.run_program(*words, status=2).stderr)

    def test_an_interrupt_ends_it(self):
        self.write(a=LONG_ORBIT)
        with subprocess.Popen([HEADLESS, *RECORDS, "a.json"], cwd=self.folder, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            self.assertIn("interrupted", process.communicate(timeout=30)[1])
        self.assertEqual(process.returncode, 1)
