"""The examples of docs/python.md print what the page shows, and the extension's stub is true."""

import re
import sys

from example_case import ROOT, ExampleCase

RUN_MODULE = ["env", f"MYPYPATH={ROOT / 'python'}", sys.executable, "-m"]
CONFIG = ROOT / "pyproject.toml"
WRAPPER = """
import gzip, pathlib, strandline
from strandline import Destination, SearchOptions, Sequences
def report(queries: Sequences, out: Destination, options: SearchOptions) -> None:
    db = strandline.Database("a.sdb")
    for result in db.search(queries, **options):
        db.search(db.get(result.hits), ids=result.hits).write(out)
report(gzip.open("a.gz"), gzip.open("b.gz", "wb"), {"top": 1})
report(gzip.open("a.gz", "rt"), gzip.open("b.gz", "wt"), {})
strandline.Database.build(pathlib.Path().glob("*.fa"), "a.sdb")
"""


class Manual(ExampleCase):
    def test_every_example(self):
        examples = self.examples_of("python.md", "python")
        (self.folder / "data").symlink_to(ROOT / "data")
        script = "".join(f"{code}print('END OF EXAMPLE')\n" for code, _ in examples)
        output = self.run_command(sys.executable, "-W", "error::UserWarning", "-c", script).stdout
        for (code, shown), printed in zip(examples, output.split("END OF EXAMPLE\n")[:-1], strict=True):
            with self.subTest(code):
                self.assertEqual(printed.split(), shown.split())

    def test_the_install_line_has_the_libraries_of_the_build(self):
        line = re.search(r"apt-get install (.*?[^\\])\n", (ROOT / "docs/python.md").read_text(), re.DOTALL)[1]
        group = (ROOT / "tools/packages.txt").read_text().partition("[build]")[2].partition("\n\n")[0]
        from_pip, for_program = (
            {"cmake", "ninja-build"},
            {"libarchive-dev", "libjemalloc-dev", "libmicrohttpd-dev"},
        )
        self.assertEqual(set(group.split()) - set(line.split()), from_pip | for_program)

    def test_a_wrapper_passes_the_type_checker(self):
        (self.folder / "wrapper.py").write_text(WRAPPER)
        self.run_command(*RUN_MODULE, "mypy", "--strict", "--config-file", CONFIG, "wrapper.py")

    def test_the_stub_matches_the_extension(self):
        done = self.run_command(
            *RUN_MODULE, "mypy.stubtest", "strandline._native", "--mypy-config-file", CONFIG
        )
        self.assertIn("Success", done.stdout)
