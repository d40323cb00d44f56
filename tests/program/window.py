"""Drives the viewer in a real window, under Xvfb, with xdotool."""

import os
import pathlib
import re
import shlex
import shutil
import subprocess
import tempfile
import time
import unittest

from harness import VIEWER, Picture, ProgramTest

LEFT, RIGHT, WHEEL_IN, WHEEL_OUT = 1, 3, 4, 5


class WindowTest(ProgramTest):
    viewer_program = VIEWER
    # JULIASCOPE_DISPLAY names an X server to use, such as one whose OpenGL is a GPU's.
    shares_display = "JULIASCOPE_DISPLAY" in os.environ

    @classmethod
    def setUpClass(cls):
        missing = [tool for tool in ("Xvfb", "xdotool", "xwd", str(VIEWER)) if not shutil.which(tool)]
        if missing:
            raise unittest.SkipTest(f"needs {', '.join(missing)}")
        if cls.shares_display:
            cls.display = os.environ["JULIASCOPE_DISPLAY"]
            return
        server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "2000x1200x24", "-noreset"],
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        cls.addClassCleanup(server.communicate)
        cls.addClassCleanup(server.terminate)
        cls.display = ":" + server.stdout.readline().strip()

    def setUp(self):
        super().setUp()
        self.environment["DISPLAY"] = self.display
        # Mesa keeps its memory until the process ends.
        self.environment["ASAN_OPTIONS"] = "detect_leaks=0:" + os.environ.get("ASAN_OPTIONS", "")

    def tool(self, *arguments, **options):
        return subprocess.run([str(word) for word in arguments], env=self.environment, check=True,
                              stdout=subprocess.PIPE, timeout=120, **options).stdout

    def xdotool(self, *arguments):
        try:
            return self.tool("xdotool", *arguments).decode().strip()
        except subprocess.CalledProcessError:
            # The window has gone, and the viewer knows why.
            self.fail(f"the viewer ended with status {self.viewer.wait(timeout=120)}:\n{self.errors_so_far()[-6000:]}")

    def open(self, *arguments, size="400x300", settle=True, environment=None):
        self.errors = tempfile.NamedTemporaryFile("a")
        self.addCleanup(self.errors.close)
        self.viewer = subprocess.Popen([self.viewer_program, "--size", size, "--samples=1", *arguments], text=True,
                                       cwd=self.folder, env={**self.environment, **(environment or {})},
                                       stdout=subprocess.PIPE, stderr=self.errors)
        self.addCleanup(self.end, self.viewer)
        self.window = self.xdotool("search", "--sync", "--onlyvisible", "--name", "^Juliascope - ")
        self.xdotool("windowmove", self.window, 0, 0)
        # With no window manager, keys go to the window under the pointer.
        self.move(*(min(100, int(side) - 1) for side in size.split("x")))
        if settle:
            self.settle()

    @staticmethod
    def end(viewer):
        if viewer.returncode is None:
            viewer.kill()
            viewer.communicate()

    def errors_so_far(self):
        return pathlib.Path(self.errors.name).read_text(errors="replace")

    def resident_megabytes(self):
        status = pathlib.Path(f"/proc/{self.viewer.pid}/status").read_text()
        return int(re.search(r"RssAnon:\s*(\d+)", status)[1]) >> 10

    def title(self):
        return self.xdotool("getwindowname", self.window)

    def wait_until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            self.assertIsNone(self.viewer.poll(), self.errors_so_far()[-6000:])
            self.assertLess(time.monotonic(), deadline, self.title())
            time.sleep(0.02)

    def is_behind(self):
        """Whether the window's thread, or one that draws for it, is at work or waiting for a processor."""
        threads = pathlib.Path(f"/proc/{self.viewer.pid}/task")
        try:
            states = [(thread / "stat").read_text() for thread in threads.iterdir()]
        except OSError:  # a thread has just ended
            return True
        return any(") R " in state for state in states if state.startswith(f"{self.viewer.pid} ") or "(llvmpipe" in state)

    def settle(self):
        """Waits until the title has said for a while that nothing is being drawn."""
        calm = [time.monotonic()]

        def has_rested():
            if self.title().endswith("drawing"):
                calm[0] = time.monotonic()
            # On a busy machine the title may be quiet only because the last key has not been read.
            return time.monotonic() - calm[0] > 0.3 and not self.is_behind() and not self.title().endswith("drawing")

        self.wait_until(has_rested)

    def assert_at_rest(self):
        def ticks():
            fields = pathlib.Path(f"/proc/{self.viewer.pid}/stat").read_text().rpartition(")")[2].split()
            return int(fields[11]) + int(fields[12])

        before = ticks()
        time.sleep(2)
        self.assertLessEqual(ticks() - before, 3)

    def move(self, x, y):
        self.xdotool("mousemove", x, y)

    def keys(self, *names):
        self.xdotool("key", *names)

    def click(self, button, times=1, milliseconds=1):
        self.xdotool("click", "--repeat", times, "--delay", milliseconds, button)

    def click_at(self, *places):
        for place in places:
            self.xdotool("mousemove", *place, "click", "--delay", 1, LEFT)

    def drag(self, start, end, modifier=None):
        steps = ["mousemove", *start, "mousedown", LEFT, "mousemove", *end, "mouseup", LEFT]
        self.xdotool(*(["keydown", modifier, *steps, "keyup", modifier] if modifier else steps))

    def type_line(self, line):
        self.keys("Return")
        self.xdotool("type", "--", line)
        self.keys("Return")

    def grab(self):
        return Picture("xwd:-", self.tool("xwd", "-silent", "-id", self.window))

    def bare_picture(self):
        """The settled frame, with the display put away for the moment."""
        self.keys("u")
        self.settle()
        picture = self.grab()
        self.keys("u")
        return picture

    def quit(self):
        self.move(0, 0)
        self.keys("q")
        return self.printed_view()

    def printed_view(self):
        """The options that the viewer prints as it ends, by name. self.words has them as a list."""
        output = self.viewer.communicate(timeout=120)[0]
        self.messages = self.errors_so_far()
        self.assertEqual(self.viewer.returncode, 0, self.messages)
        self.assertEqual(output.count("\n"), 1, output)
        self.words = shlex.split(output)
        return {word[2:].partition("=")[0]: word.partition("=")[2] for word in self.words}
