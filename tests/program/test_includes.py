"""The shape of src/, read from its #include lines."""

import graphlib
import re
import unittest

from harness import SOURCE

SRC = SOURCE / "src"
INCLUDES = {path.relative_to(SRC).as_posix(): re.findall(r'^#include "((?!kernels/).+)"', path.read_text(), re.M)
            for path in SRC.rglob("*.[ch]")}

# All that a user of the Renderer may see of render/ and device/.
PUBLIC = {"render/renderer.h", "render/request.h", "render/precision.h", "render/offline.h", "render/compare.h",
          "render/warps.h", "render/auto_stretch.h", "render/style.h", "render/overflow.h",
          "render/kernel_inputs.h", "render/kernel_profile.h", "device/choice.h", "device/rung.h"}

# Includes that point back to a module that needs the first. Add none.
BACKWARDS = {
    ("scene/grade", "scene/scene"),
    ("scene/scene", "scene/options"),  # for the defaults
    ("scene/options", "scene/scene_diff"),  # for the CHANGE_ flags
    ("device/cuda/worker", "device/cuda/cuda"),  # it is the main of another process
}


def module(path):
    """A header and its source, for whichever system, are one module. The renderer has two headers."""
    return re.sub(r"/(posix|windows)(?=/)|(?<=renderer)_on_device|\.[ch]$", "", path)


def reachable(path):
    seen, todo = set(), [path]
    while todo:
        fresh = set(INCLUDES.get(todo.pop(), ())) - seen
        seen |= fresh
        todo += fresh
    return seen


class Includes(unittest.TestCase):
    def test_no_modules_include_each_other_in_a_circle(self):
        graph = {}
        for path, headers in INCLUDES.items():
            own = module(path)
            graph.setdefault(own, set()).update(other for other in map(module, headers)
                                                if other != own and (own, other) not in BACKWARDS)
        self.assertIn("render/renderer", graph["viewer/viewport"])
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            self.fail(" includes ".join(reversed(error.args[1])))

    def test_the_renderers_users_see_none_of_its_insides(self):
        users = [path for path in INCLUDES if re.match(r"(viewer|video|io)/|cli/(job|render|video)\.", path)]
        self.assertGreater(len(users), 50)
        for path in users:
            private = {header for header in reachable(path) - PUBLIC
                       if re.match(r"(render|device)/(?!lab/)|deep/reference_cache", header)}
            self.assertEqual(private, set(), path)

    def test_only_the_top_of_the_viewer_knows_the_app(self):
        users = {module(path) for path in INCLUDES if "viewer/app.h" in reachable(path)}
        self.assertEqual(users, {"viewer/viewer", "viewer/input", "viewer/actions", "viewer/app"})
