"""Runs the commands of the README and the manual, with small pictures and short films."""

import re
import shlex
import shutil

from harness import SOURCE
from scenes import FIXTURES
from test_cuda_faults import driver
from test_learning import NeedsCompiler
from window import WindowTest

SMALL = "--size=32x18"
QUICKER = {"render": [SMALL], "video": [SMALL, "--fps=1"], "bench": [SMALL, "--run-seconds=0.001", "--iterations=20"],
           "find": [], "kernel": [], "lesson": [], "doctor": [], "list": []}


def commands_in(page):
    text = page.read_text().replace("\\\n", "")
    for line in re.findall(r"^    (?:build/)?juliascope\b(.*)", text, re.M):
        yield shlex.split(line.partition(" | ")[0], comments=True)


class Manual(WindowTest, NeedsCompiler):
    def give_the_readers_own_files(self):
        shutil.rmtree(self.folder)
        (self.folder / "views").mkdir(parents=True)
        for name, options in (("view.json", ["--mandelbrot", "--center=-0.1,0.96", "--zoom=30"]), ("views/a.json", []), ("a.json", []),
                              ("b.json", ["--zoom=9"]), ("other.kfr", ["--mandelbrot", "--iterations=99"])):
            self.run_program("render", *options, "--save-scene", name)
        self.run_program("render", "view.json", SMALL, "-o", "view.png")
        for name, source in ("mine.txt", "gold.look"), ("tour.timeline", "tour.timeline"):
            shutil.copy(FIXTURES / source, self.folder / name)

    def run_command(self, words):
        # Only the user's kernel needs the fake card.
        card = driver() if {"--kernel", "lesson"} & set(words) else None
        if not words or words[0] not in QUICKER:
            self.open(*words, SMALL, "--iterations=20", size="32x18", settle=False, environment=card)
            self.quit()
            return
        self.run_program(*words, *QUICKER[words[0]], environment=card, errors="replace")
        if words[:3] == ["kernel", "--standalone", "--kernel"]:
            self.run_program("render", "--kernel=my.cu", SMALL, "--iterations=20", "-o", "a.png", environment=card)
            (self.folder / "my.cu").unlink()

    def test_each_command_works(self):
        count = 0
        for page in SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md")):
            commands = list(commands_in(page))
            if commands:
                self.give_the_readers_own_files()
            for words in commands:
                with self.subTest(f"{page.name}: {shlex.join(words)}"):
                    self.run_command(words)
            count += len(commands)
        self.assertGreater(count, 40)

    def test_each_link_leads_to_a_file_and_a_heading(self):
        for page in SOURCE / "README.md", *SOURCE.glob("docs/*.md"):
            for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), f"{page.name}: {name}")
                if anchor:
                    headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings], page.name)
