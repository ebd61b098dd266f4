"""Which files .ci/tidy_files.sh gives to clang-tidy."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / ".ci/tidy_files.sh"
FILES = {
    "src/a/deep.hpp": "",
    "src/a/near.hpp": '#include "a/deep.hpp"\n',
    "src/a/direct.cpp": '#include "deep.hpp"\n',
    "src/b/indirect.cpp": "#include <a/near.hpp>\n",
    "src/b/apart.cpp": '#include "b/not_deep.hpp"\n',
}
ALL = ["src/a/direct.cpp", "src/b/apart.cpp", "src/b/indirect.cpp"]


class TidyFiles(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.words_of("git", "init")
        for name, text in FILES.items():
            self.write(name, text)
        self.base = self.commit()

    def words_of(self, *command):
        # A git hook's variables would point at the real repository.
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder)}
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.split()

    def write(self, name, text="// Changed.\n"):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def commit(self):
        self.words_of("git", "add", ".")
        self.words_of("git", "-c", "user.name=test", "-c", "user.email=test@invalid", "commit", "-m", "test")
        return self.words_of("git", "rev-parse", "HEAD")[0]

    def test_committed_uncommitted_and_new_files(self):
        self.write("README.md")
        self.assertEqual(self.words_of(SCRIPT, self.base), [])
        self.write("src/b/apart.cpp")
        self.commit()
        self.write("src/a/direct.cpp")
        self.write("new.cpp")
        (self.folder / "src/b/indirect.cpp").unlink()
        self.assertEqual(self.words_of(SCRIPT, self.base), ["new.cpp", "src/a/direct.cpp", "src/b/apart.cpp"])

    def test_all_that_include_a_changed_header(self):
        self.write("src/a/deep.hpp")
        self.assertEqual(self.words_of(SCRIPT, self.base), ["src/a/direct.cpp", "src/b/indirect.cpp"])

    def test_all_in_case_of_doubt(self):
        for base in ("all", "", "0" * 40):
            self.assertEqual(self.words_of(SCRIPT, base), ALL, base)
        self.write(".clang-tidy")
        self.assertEqual(self.words_of(SCRIPT, self.base), ALL)
