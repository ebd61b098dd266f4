"""Runs clang-tidy on every C++ file of a build folder, several files at a time.

clang-tidy spends most of its time in the library headers, so the files of each top folder are joined end to
end and share one pass over them. A file that does not compile after the others, since it has a private name
of theirs, moves on to the next group.
"""

import bisect
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIDY = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy"]
ONLY_PARSE = "--checks=-*,bugprone-terminating-continue"  # It refuses to run with no check at all.


def read_build(folder: Path) -> tuple[list[Path], list[str]]:
    """Returns the files to check, and all the options of the preprocessor that any file of the build has."""
    # The build names the tests only as joined files, and with CUDA it lacks the stand-in for the GPU's code.
    files = {*ROOT.glob("tests/**/*.cpp"), ROOT / "gpu/without_cuda.cpp"}
    options: dict[str, None] = {}  # A set that keeps its order.
    for entry in json.loads((folder / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        if file.suffix == ".cu":
            continue
        if not file.is_relative_to(folder):
            files.add(file)
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        options |= {word: None for word in words if word.startswith(("-D", "-I", "-isystem"))}
    # Highway's kernels are one source for all targets, so one target shows all of it.
    return sorted(files), [
        "-std=c++20",
        "-ferror-limit=0",
        "-w",
        "-DHWY_COMPILE_ONLY_STATIC",
        "-march=x86-64-v3",
        *options,
    ]


def tidy_joined(files: list[Path], options: list[str], *arguments: str) -> tuple[bool, str]:
    """Returns whether the files passed, and the messages, with the files' own names and lines."""
    texts = [file.read_text() + "\n" for file in files]
    starts = [0]
    for text in texts:
        starts.append(starts[-1] + text.count("\n"))

    def own_place(match: re.Match[str]) -> str:
        number = bisect.bisect_left(starts, int(match[1])) - 1
        return f"{files[number]}:{int(match[1]) - starts[number]}"

    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.write("".join(texts))
        joined.flush()
        folders = sorted({f"-iquote{file.parent}" for file in files})
        source = joined.name if len(files) > 1 else str(files[0])
        command = [*TIDY, *arguments, source, "--", *options, *folders]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        messages = re.sub(re.escape(joined.name) + r":(\d+)", own_place, result.stdout)
        return result.returncode == 0, messages or result.stderr


def compatible(files: list[Path], options: list[str]) -> list[Path]:
    """Returns the first file and those of the others that compile after it."""
    while len(files) > 1:
        passed, messages = tidy_joined(files, options, ONLY_PARSE)
        if passed:
            break
        places = re.findall(r"^(\S+):\d+:\d+: (?:error|note: in instantiation)", messages, re.MULTILINE)
        clashing = set(map(Path, places))
        others = [file for file in files[1:] if file not in clashing]
        files = files[:1] + others if len(others) < len(files) - 1 else files[: len(files) // 2]
    return files


def tidy(files: list[Path], options: list[str]) -> bool:
    all_passed = True
    while files:
        group = compatible(files, options)
        passed, messages = tidy_joined(group, options)
        print(f"clang-tidy: {len(group)} files from {group[0].relative_to(ROOT)}", flush=True)
        if not passed:
            print(messages, flush=True)
        all_passed &= passed
        files = [file for file in files if file not in group]
    return all_passed


def main(folder: str, *prefixes: str) -> bool:
    files, options = read_build(Path(folder).resolve())
    files = [file for file in files if str(file.relative_to(ROOT)).startswith(prefixes or "")]
    # A file of Highway kernels includes itself, so it stands alone.
    alone = [file for file in files if "HWY_TARGET_INCLUDE" in file.read_text()]
    joined = [file for file in files if file not in alone]
    groups = [list(group) for _, group in groupby(joined, lambda file: file.relative_to(ROOT).parts[0])]
    groups.sort(key=len, reverse=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [pool.submit(tidy, group, options) for group in [*groups, *([file] for file in alone)]]
    return bool(files) and all(job.result() for job in jobs)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit("usage: tidy.py BUILD_FOLDER [PATH_PREFIX...]")
    sys.exit(0 if main(*sys.argv[1:]) else 1)
