"""Times whole processes, and keeps the databases that they need."""

import hashlib
import os
import shlex
import shutil
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

from .job import BenchmarkError
from .programs import Program, Scan


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_bytes: int  # Resident, with mapped files; of the largest process if there are several.
    scan: Scan | None = None


@dataclass(frozen=True)
class Recall:
    found_pairs: int
    exact_pairs: int


@dataclass
class Result:
    """A row of the table."""

    label: str
    timings: list[Timing] = field(default_factory=list)
    remark: str = ""
    recall: Recall | None = None


@dataclass(frozen=True)
class Repeats:
    count: int
    budget_seconds: float

    def want_more(self, timings: list[Timing]) -> bool:
        if not timings:
            return True
        foreseen = sum(timing.seconds for timing in timings) + timings[-1].seconds
        return len(timings) < self.count and foreseen <= self.budget_seconds


def run(command: list[str], log: Path) -> Timing:
    # parasail_aligner reads anything but a terminal on stdin as a further input.
    controller, terminal = os.openpty()
    streams = [
        (os.POSIX_SPAWN_DUP2, terminal, 0),
        (os.POSIX_SPAWN_OPEN, 1, str(log), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644),
        (os.POSIX_SPAWN_DUP2, 1, 2),
    ]
    environment = os.environ | {"BLAST_USAGE_REPORT": "false"}
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, environment, file_actions=streams), 0)
    seconds = time.perf_counter() - start
    os.close(controller)
    os.close(terminal)
    if status != 0:
        raise BenchmarkError(f"{shlex.join(command)} failed:\n{log.read_text(errors='replace')[-2000:]}")
    print(f"{seconds:8.3f} s  {shlex.join(command)}", file=sys.stderr)
    return Timing(seconds, usage.ru_maxrss * 1024)


class Workspace:
    """Holds the databases, which later benchmarks reuse, and the outputs of the latest one."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def database(self, program: Program) -> Path:
        """Its folder's name changes with the FASTA file, so a stale database is never used."""
        subjects = program.job.subjects.resolve()
        status = subjects.stat()
        digest = hashlib.sha256(f"{subjects} {status.st_size} {status.st_mtime_ns}".encode()).hexdigest()
        return self.folder / f"{subjects.stem}-{program.database_kind()}-{digest[:8]}" / "db"

    def build(self, program: Program, *, again: bool = False) -> Timing | None:
        """Returns None if there was nothing to build."""
        database = self.database(program)
        command = program.makedb_command(database)
        finished = database.with_name("finished")
        if command is None or (finished.exists() and not again):
            return None
        shutil.rmtree(database.parent, ignore_errors=True)
        database.parent.mkdir()
        timing = run(command, database.with_name("log"))
        finished.touch()
        return timing

    def database_bytes(self, program: Program) -> int:
        return sum(file.stat().st_size for file in self.database(program).parent.glob("db*"))

    def output(self, name: int | str) -> Path:
        return self.folder / f"output-{name}"

    def search(self, program: Program, output: Path) -> Timing:
        self.build(program)
        log = output.with_suffix(".log")
        output.unlink(missing_ok=True)
        timing = run(program.search_command(self.database(program), output), log)
        return Timing(
            timing.seconds, timing.peak_bytes, program.scan(output, log.read_text(errors="replace"))
        )


def time_searches(programs: list[Program], workspace: Workspace, repeats: Repeats) -> list[Result]:
    """The programs take turns, so that a change in the machine's speed touches them alike."""
    results = [Result(program.label) for program in programs]
    for _ in range(repeats.count):
        for number, (program, result) in enumerate(zip(programs, results, strict=True)):
            if repeats.want_more(result.timings):
                result.timings.append(workspace.search(program, workspace.output(number)))
    return results


def time_builds(programs: list[Program], workspace: Workspace, repeats: Repeats) -> list[Result]:
    results = []
    for program in {workspace.database(program): program for program in reversed(programs)}.values():
        result = Result(f"{program.name or program.path.name}, makedb")
        while repeats.want_more(result.timings) and (timing := workspace.build(program, again=True)):
            result.timings.append(timing)
        if result.timings:
            result.remark = f"{workspace.database_bytes(program):,} bytes"
            results.append(result)
    return results[::-1]
