"""The .deb and the .tar.gz, unpacked outside the checkout."""

import pathlib
import re
import shlex
import tempfile
import unittest

from harness import BUILD
from other_platform import DEEP_AND_LAYERED, assert_viewer_shows, only
from window import WindowTest

COMPLETE = """source /usr/share/bash-completion/bash_completion; source "$1"
COMP_LINE=$2 COMP_POINT=${#2} COMP_WORDS=("${@:3}") COMP_CWORD=$(($# - 3))
_juliascope; printf '%s\\n' "${COMPREPLY[@]}" """


@unittest.skipUnless(any(BUILD.glob("*.deb")), "needs scripts/package")
class Packages(WindowTest):
    def setUp(self):
        super().setUp()
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = pathlib.Path(scratch.name)
        self.deb = only(BUILD.glob("*.deb"))
        self.tool("dpkg-deb", "--extract", self.deb, self.scratch)
        self.usr = self.scratch / "usr"

    def options_by_command(self):
        usage = self.run_program("--help").stdout
        commands = re.findall(r"^  juliascope ([a-z]+)", usage, re.M)
        self.assertIn("render", commands)
        return {command: set(re.findall(r"^  (?:-., )?(--[a-z-]+)", self.run_program(*command.split(), "--help").stdout, re.M))
                for command in ["", *commands]}

    def complete(self, line):
        words = [*shlex.split(line.replace("=", " = ")), *[""] * line.endswith(" ")]
        script = self.usr / "share/bash-completion/completions/juliascope"
        return set(self.run_program("-c", COMPLETE, "bash", script, line, *words, program="bash").stdout.split())

    def test_each_package_renders_and_opens_the_viewer(self):
        self.tool("tar", "-xf", only(BUILD.glob("*.tar.gz")), "-C", self.scratch)
        for prefix in self.usr, only(self.scratch.glob("juliascope-*")):
            self.viewer_program = prefix / "bin/juliascope"
            picture = self.render("--gallery=dragon", "--size=200x150", "--samples=1", program=prefix / "bin/juliascope-headless")
            self.assertGreater(len(picture.colours()), 20)
            assert_viewer_shows(self, picture, "--gallery=dragon")
            deep = self.render(*DEEP_AND_LAYERED, "--size=96x64", program=prefix / "bin/juliascope-headless")
            self.assert_same_picture(deep, self.render(*DEEP_AND_LAYERED, "--size=96x64"))

    def test_the_deb_names_its_libraries_and_their_licences(self):
        needs = self.tool("dpkg-deb", "--field", self.deb, "Depends").decode().lower()
        notices = (self.usr / "share/doc/juliascope/NOTICES.txt").read_text().lower()
        for library in "gmp", "mpfr", "png", "zlib", "jansson", "glut", "glew", "stb":
            self.assertIn(library, needs)
            self.assertIn(library, notices)
        self.assertNotRegex(needs, "cuda|nvidia")

    def test_the_desktop_entry_and_its_icon(self):
        self.assertEqual(self.tool("desktop-file-validate", self.usr / "share/applications/juliascope.desktop"), b"")
        self.assertEqual(self.tool("identify", "-format", "%wx%h", self.usr / "share/icons/hicolor/256x256/apps/juliascope.png"), b"256x256")

    def test_the_man_page_has_every_command_and_option(self):
        page = self.run_program("--warnings", "--local-file", self.usr / "share/man/man1/juliascope.1", program="man")
        self.assertEqual(page.stderr, "")
        for command, options in self.options_by_command().items():
            self.assertIn(f"juliascope {command}", page.stdout)
            self.assertLessEqual(options, set(page.stdout.split()))

    def test_completion_offers_what_help_lists(self):
        by_command = self.options_by_command()
        for command, options in by_command.items():
            self.assertEqual(self.complete(f"juliascope {command} --"), options)
        self.assertEqual(self.complete("juliascope "), set(by_command) - {""})

    def test_completion_of_values(self):
        (self.folder / "embers.map").touch()
        self.assertEqual(self.complete("juliascope --palette em"), {"ember", "embers.map"})
        self.assertEqual(self.complete("juliascope render --precision=f"), {"f32", "f64"})
        self.assertEqual(self.complete("juliascope --gallery rab"), {"rabbit"})
        self.assertEqual(self.complete("juliascope --zoom "), set())
