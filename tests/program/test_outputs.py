"""What `render` writes beside PNGs, and its use from scripts."""

import ast
import itertools
import json
import math
import re
import shutil
import struct
import subprocess
import zlib

from harness import HEADLESS, SOURCE, Picture, ProgramTest, read_counts

WIDTH, HEIGHT = 40, 30
VIEW = "--mandelbrot", f"--size={WIDTH}x{HEIGHT}", "--iterations=50", "--precision=f64"
SYSTEM_PYTHON = "/usr/bin/python3"


def read_channels(path):
    data = path.read_bytes()
    end = 10 + int.from_bytes(data[8:10], "little")
    fields = ast.literal_eval(data[10:end].decode())["descr"]
    layout = "<" + "".join({"<i8": "q", "<f4": "f"}[kind] for _, kind in fields)
    return [dict(zip((name for name, _ in fields), values)) for values in struct.iter_unpack(layout, data[end:])]


def read_exr(path):
    """The lines of a file with ZIPS compression, as lists of values by channel."""
    data = path.read_bytes()
    at, header = 8, {}
    while data[at]:
        name, _, rest = data[at:].split(b"\0", 2)
        size = int.from_bytes(rest[:4], "little")
        header[name.decode()] = rest[4:4 + size]
        at = len(data) - len(rest) + 4 + size
    kinds = {name.decode(): "Ief"[kind[0]] for name, kind in re.findall(rb"(\w+)\0(.{16})", header["channels"], re.S)}
    channels = {name: [] for name in kinds}
    for offset in struct.unpack_from(f"<{HEIGHT}Q", data, at + 1):
        size = int.from_bytes(data[offset + 4:offset + 8], "little")
        line = data[offset + 8:offset + 8 + size]
        if size < WIDTH * struct.calcsize("<" + "".join(kinds.values())):
            halves = bytes(itertools.accumulate(zlib.decompress(line), lambda last, step: (last + step - 128) % 256))
            line = bytes(byte for pair in zip(halves, halves[len(halves) // 2:]) for byte in pair)
        for name, kind in kinds.items():
            channels[name] += struct.unpack_from(f"<{WIDTH}{kind}", line)
            line = line[WIDTH * struct.calcsize(kind):]
    return header, channels


class Images(ProgramTest):
    def identify(self, name, form):
        return subprocess.run(["identify", "-units", "PixelsPerInch", "-format", form, self.folder / name],
                              capture_output=True, check=True, text=True).stdout

    def test_a_jpeg_is_the_picture_at_the_quality_asked_for(self):
        expected = self.render(*VIEW)
        for quality, most in (100, 1), (30, 20):
            self.run_program("render", *VIEW, f"--quality={quality}", "-o", "a.JPG")
            self.assertEqual(self.identify("a.JPG", "%m %Q"), f"JPEG {quality}")
            self.assertLess(sum(abs(a - b) for a, b in zip(Picture(self.folder / "a.JPG").bytes, expected.bytes)), most * len(expected.bytes))
        self.assertIn("only a PNG", self.run_program("render", "a.JPG", "-o", "b.png", status=2).stderr)
        self.assertIn("65500", self.run_program("render", "--size=70000x1", "-o", "b.jpg", status=2).stderr)

    def test_the_dpi_is_stated_and_kept_with_the_scene(self):
        self.run_program("render", *VIEW, "--dpi=300", "-o", "a.png")
        self.run_program("render", "a.png", "-o", "b.jpg")
        self.assertEqual([round(float(self.identify(name, "%x"))) for name in ("a.png", "b.jpg")], [300, 300])

    def test_an_exr_has_the_channels_of_kalles_fraktaler(self):
        if b"libOpenEXRCore" not in HEADLESS.read_bytes():
            self.skipTest("this build has no OpenEXR")
        expected = self.render(*VIEW)
        self.run_program("render", *VIEW, "-o", "a.exr", "--channels=a.npy")
        header, channels = read_exr(self.folder / "a.exr")
        self.assertEqual(sorted(channels), ["B", "DEX", "DEY", "G", "N", "NF", "R", "T"])
        self.assertEqual(struct.unpack("<ii", header["Iterations"] + header["IterationsBias"]), (50, 1024))
        for index, pixel in enumerate(read_channels(self.folder / "a.npy")):
            self.assertAlmostEqual(channels["G"][index], (expected.bytes[3 * index + 1] / 255) ** 2.2, delta=0.015)
            if pixel["count"] < 0:
                self.assertEqual(channels["N"][index], 0xffffffff)
            else:
                self.assertAlmostEqual(channels["N"][index] - 1024 + channels["NF"][index], pixel["count"] + pixel["fraction"], 5)
                self.assertEqual(channels["DEX"][index], pixel["distance_x"])


class Scripts(ProgramTest):
    def test_the_channels_are_those_of_the_orbit(self):
        self.run_program("render", *VIEW, "--center=0", "--zoom=1", "--iterations=8", "--channels=a.npy", "--counts=c.npy")
        pixels = read_channels(self.folder / "a.npy")
        self.assertEqual([pixel["count"] for pixel in pixels], sum(read_counts(self.folder / "c.npy"), []))
        for index, pixel in enumerate(pixels):
            c = complex(index % WIDTH + 0.5 - WIDTH / 2, HEIGHT / 2 - index // WIDTH - 0.5) * 4 / HEIGHT
            z = 0
            for _ in range(pixel["count"]):
                z = z * z + c
            self.assertAlmostEqual(complex(pixel["re"], pixel["im"]), z, delta=1e-6 * abs(z))
            self.assertAlmostEqual(math.remainder(pixel["angle"] - math.atan2(z.imag, z.real) / math.tau, 1), 0, 4)

    def test_a_look_adds_its_own_channels(self):
        self.run_program("render", *VIEW, "--look=stripes; period", "--channels=a.npy")
        pixels = read_channels(self.folder / "a.npy")
        self.assertTrue({1, 2} <= {pixel["period"] for pixel in pixels} and 0 < pixels[0]["stripes"] < 1)

    def test_a_batch_draws_what_its_lines_would_alone(self):
        lines = "\ufeff# Three\r\n--zoom 3 -o 'a b.png'\r\n\r\n--center=i --zoom 1e30 -o c.png\r\n--palette ink -o d.png"
        result = self.run_program("render", *VIEW, "--json", "--batch=-", input=lines)
        reports = [json.loads(line) for line in result.stdout.splitlines()]
        self.assertEqual([(report["scene"]["zoom"], report["perturbed"]) for report in reports], [("3", False), ("1e30", True), ("1.6", False)])
        for name, options in ("a b.png", ["--zoom=3"]), ("c.png", ["--center=i", "--zoom=1e30"]), ("d.png", ["--palette=ink"]):
            self.assert_same_picture(Picture(self.folder / name), self.render(*VIEW, *options))

    def test_a_batch_stops_at_a_bad_line_and_names_it(self):
        for bad in "--zoom x -o b.png", "-o 'b.png", "--batch - -o b.png", "--threads 1 -o b.png":
            result = self.run_program("render", *VIEW, "--batch=-", input=f"-o a.png\n{bad}\n-o c.png", status=2)
            self.assertIn("line 2", result.stderr)
            self.assertEqual(self.files(), ["a.png"])

    def test_the_manuals_python_example(self):
        if not shutil.which(SYSTEM_PYTHON) or subprocess.run([SYSTEM_PYTHON, "-c", "import numpy"], capture_output=True).returncode:
            self.skipTest("needs NumPy")
        example = (SOURCE / "docs" / "scripting.md").read_text().split("```python\n")[1].partition("```")[0]
        (self.folder / "juliascope").symlink_to(HEADLESS)
        result = self.run_program("-c", example, program=SYSTEM_PYTHON, environment={"PATH": f"{self.folder}:{self.environment['PATH']}"})
        areas = [float(line.split()[-1]) for line in result.stdout.splitlines()]
        self.assertEqual((len(areas), areas), (3, sorted(areas, reverse=True)))
        self.assertAlmostEqual(areas[-1], 1.507, delta=0.02)
