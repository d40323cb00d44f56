"""Random mouse, key and resize events in the real window.

JULIASCOPE_MONKEY="20000 7" sets their number and the seed.
"""

import os
import random
import time

from harness import is_sanitized
from test_cuda_faults import driver
from window import LEFT, RIGHT, WHEEL_IN, WHEEL_OUT, WindowTest

EVENTS, SEED = map(int, os.environ.get("JULIASCOPE_MONKEY", "600 1").split())
BURST = 100
KEYS = ("plus minus Left Right Up Down comma period z y r j j space m o v V g G l b bracketleft bracketright a p P c n d D "
        "e E k s ctrl+s x w ctrl+c ctrl+v f i u h Escape Escape Escape Return BackSpace F1 Tab Tab Tab 7 "
        "C K B F H S W A t R M L slash ctrl+o Delete Home").split()
LINES = ("zoom 1e40", "zoom 1e-9", "limit 2000000000", "limit 60", "c 0.285,0.01", "centre i", "formula tricorn",
         "formula z^2+c", "formula z^2+c", "formula z^3-z/2+c", "formula z+", "precision f32", "precision auto", "samples 3",
         "nonsense", "formula nova", "formula phoenix", "formula z^2+c;z^3+c", "formula c*sin(z)", "look gold-leaf", "look smooth",
         "layer stripes blend=overlay")


class Monkey(WindowTest):
    def position(self):
        return self.random.randrange(self.size[0]), self.random.randrange(self.size[1])

    def event(self):
        """Words for xdotool."""
        choice = self.random.choice
        kind = self.random.randrange(100)
        if kind < 12:  # where the panels are, if they are open
            place = self.size[0] - 1 - self.random.randrange(min(self.size[0], 223)), self.random.randrange(self.size[1])
            return ["mousemove", place[0], choice((place[1], place[1], place[1] // 6)), "click", "--delay", 1, LEFT]
        if kind < 40:
            return ["key", "--delay", 1, choice(KEYS)]
        if kind < 55:
            return ["mousemove", *self.position()]
        if kind < 75:
            return ["click", "--repeat", self.random.randint(1, 4), "--delay", 1, choice((WHEEL_IN, WHEEL_IN, WHEEL_OUT))]
        if kind < 88:
            drag = ["mousedown", LEFT, "mousemove", *self.position(), "mouseup", LEFT]
            modifier = choice((None, None, "shift", "ctrl"))
            return ["keydown", "--delay", 1, modifier, *drag, "keyup", "--delay", 1, modifier] if modifier else drag
        if kind < 91:
            return ["click", "--repeat", 2, "--delay", 1, LEFT]
        if kind < 94:
            return ["key", "Escape", "click", "--delay", 1, RIGHT, "key", "--delay", 1,
                    *["Up"] * self.random.randint(0, 5), choice(("Return", "Escape")), "Escape"]
        if kind < 97:
            self.size = choice(((1, 1), (33, 400), *[(self.random.randint(50, 500), self.random.randint(50, 400))] * 6))
            return ["windowsize", self.window, *self.size, "mousemove", *self.position()]
        return ["sleep", choice((0.01, 0.05))]

    def send_burst(self):
        self.xdotool(*(word for _ in range(BURST) for word in self.event()))
        self.type_line(self.random.choice(LINES))
        self.assertIsNone(self.viewer.poll(), self.errors_so_far()[-6000:])

    def title_after(self, *keys):
        self.keys(*keys)
        self.settle()
        return self.title()

    def calm_down(self):
        """Ends every mode, and leaves the view as the monkey had it, but for a step and a limit that a test can afford."""
        self.xdotool("mousemove", 0, 0, "key", *["Escape"] * 12)
        self.type_line("limit 700")
        # Hundreds of posters and films may be waiting, and each takes an Escape.
        self.wait_until(lambda: self.keys("Escape") or not self.title().endswith("drawing"))
        # A viewer that is behind with its events also seems to rest, so it must show that it has caught up.
        self.keys("Left")
        self.wait_until(lambda: "% idle" in self.title_after("Escape", "l"))
        self.wait_until(lambda: "% idle" not in self.title_after("Escape", "Escape"))
        # Only now, since leaving full screen brings back an earlier size.
        self.size = 320, 240
        self.xdotool("windowsize", self.window, *self.size)
        self.settle()

    def test_the_viewer_survives_and_settles_on_the_right_frame(self):
        self.random = random.Random(SEED)
        self.size = 400, 300
        self.environment.update({} if self.shares_display else driver())
        # So deep that the file chooser cannot be led out of the test's own folder.
        self.folder = self.folder.joinpath(*"d" * 200)
        self.folder.mkdir(parents=True)
        self.open("--poster-size=200x150", "--seconds=0.1")
        memory = []
        rests = 8 if EVENTS > 10000 else 2
        for _ in range(rests):
            for _ in range(EVENTS // rests // BURST):
                self.send_burst()
            self.calm_down()
            time.sleep(1)  # at rest, it gives freed memory back
            memory.append(self.resident_megabytes())
        print(f"resident MB at each rest: {memory}")
        if EVENTS > 10000 and not is_sanitized():
            # What is open at a rest comes and goes by 100 MB or more, so a leak shows in the least.
            self.assertLess(min(memory[rests // 2:]), min(memory[:rests // 2]) + 50)
        # The monkey may have left the display hidden or shown.
        pictures = [self.grab().bytes, self.bare_picture().bytes]
        # On the same device, since the fake has one kernel for all typed formulas.
        device = "--device=cuda" if "CUDA" in self.title() else "--device=opencl" if "OpenCL" in self.title() else "--device=cpu"
        self.quit()
        self.assertNotIn("Sanitizer", self.messages)
        self.assertTrue(self.render(*self.words, device).bytes in pictures, self.words)
