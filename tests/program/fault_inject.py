"""Makes each call of one kind fail in turn. JULIASCOPE_THOROUGH=1 leaves none out."""

import os
import subprocess

from harness import HEADLESS, ProgramTest

OLD = b"precious"


def calls(stride):
    """A sample thins out as it goes, since compiling a formula makes tens of thousands of allocations."""
    call = 1
    while True:
        yield call
        call += 1 if os.environ.get("JULIASCOPE_THOROUGH") else stride + call // 100


class FaultInjectTest(ProgramTest):
    def attempt(self, arguments, outputs, environment):
        for name in outputs:
            (self.folder / name).write_bytes(OLD)
        result = subprocess.run([HEADLESS, *arguments], cwd=self.folder, env={**self.environment, **environment},
                                capture_output=True, text=True, errors="replace", timeout=300)
        return result, [(self.folder / name).read_bytes() for name in outputs]

    def inject_each(self, kind, arguments, outputs, cause, environment, stride=1):
        """Each run ends well with the right files, or names the cause and leaves each file whole."""
        result, expected = self.attempt(arguments, outputs, environment)
        self.assertEqual(result.returncode, 0, result.stderr)
        files = self.files()
        noticed = 0
        for call in calls(stride):
            result, contents = self.attempt(arguments, outputs, {**environment, "FAULT_INJECT": f"{kind} {call}"})
            if "injected" not in result.stderr:
                break
            with self.subTest(f"{kind} {call}", messages=result.stderr):
                self.assertIn(result.returncode, (0, 1, 2))
                if result.returncode:
                    self.assertRegex(result.stderr, f"juliascope: .*({cause})")
                for content, right in zip(contents, expected):
                    self.assertTrue(content == right or (result.returncode and content == OLD))
                self.assertEqual(self.files(), files)
            for stray in set(self.files()) - set(files):
                (self.folder / stray).unlink()
            noticed += "juliascope: " in result.stderr
        self.assertGreater(noticed, 3)
