"""Saves and types scene files, for the tests of the readers."""

import json

from harness import SOURCE, ProgramTest

FIXTURES = SOURCE / "tests" / "fixtures"


class FilesTest(ProgramTest):
    def scene_of(self, *arguments):
        result = self.run_program("render", *arguments, "--save-scene", "saved.json")
        self.messages = result.stderr
        return json.loads((self.folder / "saved.json").read_text())

    def scene_of_text(self, text, name="typed.json"):
        (self.folder / name).write_bytes(text.encode())
        return self.scene_of(name)

    def refusal(self, text, name="typed.json"):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.run_program("render", name, "-o", "out.png", status=2).stderr
