"""Runs the commands of docs/recipes.md in order, and compares what they print with what the page shows."""

import os
from pathlib import Path

from example_case import ROOT, STRANDLINE, ExampleCase


class Recipes(ExampleCase):
    def test_every_recipe(self):
        recipes = self.examples_of("recipes.md", "sh")
        # The page starts in a checkout.
        build = Path(STRANDLINE).parent
        (self.folder / "data").symlink_to(ROOT / "data")
        (self.folder / "build").symlink_to(build)
        script = "".join(f"{commands}echo; echo END OF RECIPE\n" for commands, _ in recipes)
        output = self.run_command("env", f"PATH={build}:{os.environ['PATH']}", "bash", "-euc", script).stdout
        for (commands, shown), printed in zip(recipes, output.split("END OF RECIPE\n")[:-1], strict=True):
            with self.subTest(commands):
                self.assertEqual(printed.split(), shown.split())
