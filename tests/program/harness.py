"""Runs the built programs in a scratch folder, and reads what they write."""

import array
import ast
import os
import pathlib
import subprocess
import tempfile
import unittest

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("JULIASCOPE_BUILD", SOURCE / "build")).resolve()
HEADLESS = BUILD / "juliascope-headless"
VIEWER = BUILD / "juliascope"


def is_sanitized():
    return "san.so" in subprocess.run(["ldd", HEADLESS], stdout=subprocess.PIPE, text=True).stdout


def skip_if_sanitized(test):
    if is_sanitized():
        test.skipTest("a sanitizer needs the address space and the allocator to itself")


class Picture:
    """RGB bytes, decoded by ImageMagick so that our own PNG code is not the judge."""

    def __init__(self, source, data=None):
        ppm = subprocess.run(["convert", source, "-depth", "8", "-strip", "ppm:-"], input=data,
                             capture_output=True, check=True).stdout
        _, size, _, self.bytes = ppm.split(b"\n", 3)
        self.width, self.height = map(int, size.split())

    def at(self, x, y):
        start = 3 * (y * self.width + x)
        return tuple(self.bytes[start:start + 3])

    def colours(self):
        return set(zip(self.bytes[0::3], self.bytes[1::3], self.bytes[2::3]))


def read_counts(path):
    data = pathlib.Path(path).read_bytes()
    assert data[:8] == b"\x93NUMPY\x01\x00"
    end = 10 + int.from_bytes(data[8:10], "little")
    header = ast.literal_eval(data[10:end].decode())
    assert end % 64 == 0 and header["descr"] == "<i8" and not header["fortran_order"]
    height, width = header["shape"]
    counts = array.array("q", data[end:])
    assert len(counts) == width * height
    return [counts[row * width:(row + 1) * width].tolist() for row in range(height)]


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        home = tempfile.TemporaryDirectory()
        self.addCleanup(home.cleanup)
        self.environment = dict(os.environ, HOME=home.name, XDG_STATE_HOME=home.name)

    def run_program(self, *arguments, status=0, program=HEADLESS, environment=None, **options):
        result = subprocess.run([program, *arguments], cwd=self.folder, text=True, timeout=300,
                                env={**self.environment, **(environment or {})},
                                capture_output=True, **options)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def render(self, *arguments, **options):
        self.run_program("render", *arguments, "-o", "rendered.png", **options)
        return Picture(self.folder / "rendered.png")

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def assert_same_picture(self, first, second):
        self.assertEqual((first.width, first.height), (second.width, second.height))
        self.assertTrue(first.bytes == second.bytes, "the pictures differ")
