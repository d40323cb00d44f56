"""Unpacks the .zip for Windows, and runs its programs in a Wine of their own."""

import os
import pathlib
import shutil
import subprocess
import tempfile
import unittest
import zipfile

from harness import SOURCE
from other_platform import only, write_launcher
from window import WindowTest

BUILD = SOURCE / "build-windows"
AWKWARD = "żółw i 龜"


class WineTest(WindowTest):
    @classmethod
    def setUpClass(cls):
        if not shutil.which("wine") or not any(BUILD.glob("*.zip")):
            raise unittest.SkipTest("needs scripts/build-windows and Wine")
        super().setUpClass()
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.scratch = pathlib.Path(scratch.name)
        with zipfile.ZipFile(only(BUILD.glob("*.zip"))) as archive:
            archive.extractall(cls.scratch / AWKWARD)
        cls.unpacked = only((cls.scratch / AWKWARD).iterdir())

        cls.prefix = cls.scratch / "wine"
        cls.prefix.mkdir()
        cls.settings = dict(WINEPREFIX=str(cls.prefix), WINEDEBUG="-all", LC_ALL="C.UTF-8",
                            WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=")
        # Started first and kept, Wine's own processes inherit no test's pipes, and cost seconds only once.
        cls.command("wineserver", "--persistent")
        cls.addClassCleanup(cls.command, "wineserver", "--wait")
        cls.addClassCleanup(cls.command, "wineserver", "--kill")
        cls.command("wine", "wineboot")
        cls.headless = cls.launcher(cls.unpacked / "juliascope-headless.exe")
        cls.viewer_program = cls.launcher(cls.unpacked / "juliascope.exe")

    @classmethod
    def command(cls, *words):
        subprocess.run(words, env={**os.environ, **cls.settings, "DISPLAY": cls.display}, check=True, timeout=600,
                       stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    @classmethod
    def launcher(cls, program):
        return write_launcher(cls.scratch / program.stem, "wine", program, **cls.settings)

    def run_windows(self, *arguments, **options):
        return self.run_program(*arguments, program=self.headless, **options)
