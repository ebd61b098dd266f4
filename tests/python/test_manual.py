"""The examples of docs/python.md print what the page shows, and the extension's stub is true."""

import re
import sys

from example_case import ROOT, ExampleCase


class Manual(ExampleCase):
    def test_every_example(self):
        page = (ROOT / "docs/python.md").read_text()
        examples = re.findall(r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", page, re.DOTALL)
        self.assertEqual(len(examples), page.count("```python"))
        self.assertEqual(sum(bool(shown) for _, shown in examples), page.count("```text"))
        (self.folder / "data").symlink_to(ROOT / "data")
        script = "".join(f"{code}print('END OF EXAMPLE')\n" for code, _ in examples)
        output = self.run_command(sys.executable, "-W", "error::UserWarning", "-c", script).stdout
        for (code, shown), printed in zip(examples, output.split("END OF EXAMPLE\n")[:-1], strict=True):
            with self.subTest(code):
                self.assertEqual(printed.split(), shown.split())

    def test_the_stub_matches_the_extension(self):
        command = [
            "env",
            f"MYPYPATH={ROOT / 'python'}",
            sys.executable,
            "-m",
            "mypy.stubtest",
            "strandline._native",
        ]
        done = self.run_command(*command, "--mypy-config-file", ROOT / "pyproject.toml")
        self.assertIn("Success", done.stdout)
