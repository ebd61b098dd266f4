"""Includes run down the table in docs/architecture.md, and the library neither prints nor exits."""

import re
import unittest

from example_case import ROOT

LAYOUT = (ROOT / "docs" / "architecture.md").read_text().partition("## Layout")[2].partition("\n## ")[0]
FOLDERS = re.findall(r"^\| `((?:tools|src)/\w+/|python/|api/|gpu/|index/)`", LAYOUT, re.MULTILINE)
SOURCES = [
    path
    for top in ("python", "tools", "api", "gpu", "index", "src")
    for path in (ROOT / top).rglob("*")
    if path.suffix in (".cpp", ".hpp", ".cu", ".cuh") and path.parent != ROOT / "tools"
]


def layer_of(path):
    (folder,) = (folder for folder in FOLDERS if path.is_relative_to(ROOT / folder))
    return FOLDERS.index(folder)


class Layers(unittest.TestCase):
    def test_includes_run_down(self):
        self.assertGreater(len(SOURCES), 200)
        for source in SOURCES:
            for name in re.findall(r'^#include "(.*/.*)"', source.read_text(), re.MULTILINE):
                with self.subTest(source=source, includes=name):
                    (header,) = (
                        root / name for root in (ROOT, ROOT / "src", ROOT / "tools") if (root / name).exists()
                    )
                    self.assertLessEqual(layer_of(source), layer_of(header))

    def test_only_the_programs_print_and_exit(self):
        printing = re.compile(r"std::c(out|err|log)|\b(f?printf|f?puts|perror|fmt::print|_?[Ee]xit)\(")
        guilty = [path for path in SOURCES if printing.search(path.read_text())]
        self.assertIn(ROOT / "tools" / "program" / "console.cpp", guilty)
        self.assertEqual([path for path in guilty if not path.is_relative_to(ROOT / "tools")], [])
