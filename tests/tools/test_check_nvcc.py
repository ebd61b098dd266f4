"""What the scripts' configuration says about an nvcc that does not work."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROJECT = f"""cmake_minimum_required(VERSION 3.22)
project(Probe NONE)
include("{ROOT}/cmake/check_nvcc.cmake")
"""


class UnusableNvcc(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        (self.folder / "CMakeLists.txt").write_text(PROJECT)
        self.nvcc = self.folder / "nvcc"
        self.nvcc.write_text('#!/bin/sh\necho "error: unsupported GNU version; given $1" >&2\nexit 1\n')
        self.nvcc.chmod(0o755)

    def configure(self, **variables):
        """Returns the warnings, on one line."""
        environment = {name: value for name, value in os.environ.items() if not name.startswith("CUDA")}
        command = ["bash", "-c", 'source "$0" && configure build', ROOT / "tools/setup.sh"]
        done = subprocess.run(
            command, cwd=self.folder, env=environment | variables, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return " ".join(done.stderr.split())

    def test_the_warning_has_the_complaint_and_the_remedy(self):
        warning = self.configure(PATH=f"{self.folder}:{os.environ['PATH']}")
        self.assertIn(f"WILL NOT USE THE GPU, because {self.nvcc} does not work", warning)
        self.assertIn("error: unsupported GNU version; given probe.cu", warning)
        self.assertIn("export CUDAHOSTCXX=", warning)
        self.assertNotIn("CMAKE_CUDA_COMPILER:", (self.folder / "build/CMakeCache.txt").read_text())

    def test_the_chosen_compilers_are_the_ones_asked(self):
        warning = self.configure(CUDACXX=str(self.nvcc), CUDAHOSTCXX="/bin/false")
        self.assertIn("given -ccbin=/bin/false", warning)

    def test_the_usual_folder_need_not_be_on_the_path(self):
        if not Path("/usr/local/cuda/bin/nvcc").exists() or shutil.which("nvcc", path="/usr/bin:/bin"):
            self.skipTest("nvcc is not only in /usr/local/cuda")
        warning = self.configure(PATH="/usr/bin:/bin", CUDAHOSTCXX="/bin/false")
        self.assertIn("because /usr/local/cuda/bin/nvcc does not work", warning)

    def test_a_missing_nvcc_is_named(self):
        self.assertIn("/absent does not work", self.configure(CUDACXX=str(self.folder / "absent")))
