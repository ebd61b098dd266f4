"""What is searched, and what the programs find."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, auto
from pathlib import Path


class BenchmarkError(Exception):
    """Ends the benchmark with one message."""


class Setting(Flag):
    """What the benchmark can make alike in all programs."""

    TOP = auto()
    MAX_HSPS = auto()
    EVALUE = auto()
    METHOD = auto()  # The same scores, without composition statistics, and a peer's fastest way to them.
    ALL = TOP | MAX_HSPS | EVALUE | METHOD


@dataclass(frozen=True)
class Job:
    queries: Path
    subjects: Path  # FASTA, from which each program builds its own database.
    top: int  # 0 means all, as for max_hsps.
    max_hsps: int
    evalue: float
    threads: int
    imposed: Setting = Setting.ALL  # For the rest, each program has its own defaults.

    @property
    def uses_defaults(self) -> bool:
        return Setting.METHOD not in self.imposed


@dataclass(frozen=True)
class Row:
    """An alignment or, from the exact peers, the best score of a pair."""

    query: str
    subject: str
    score: int
    subject_length: int
    query_length: int = 0
    evalue: float = 0
    query_ends: tuple[int, int] = (0, 0)  # As BLAST prints them: descending on the minus strand.
    subject_ends: tuple[int, int] = (0, 0)


COLUMNS = "qseqid sseqid score slen qlen evalue qstart qend sstart send"


def read_table(path: Path) -> Iterator[Row]:
    """Reads BLAST's tabular format with COLUMNS."""
    for line in lines_of(path):
        query, subject, score, subject_length, query_length, evalue, *ends = line.split("\t")
        yield Row(
            query,
            subject,
            int(score),
            int(subject_length),
            int(query_length),
            float(evalue.replace("NA", "nan")),
            (int(ends[0]), int(ends[1])),
            (int(ends[2]), int(ends[3])),
        )


def lines_of(path: Path) -> Iterator[str]:
    is_packed = path.suffix == ".gz"
    with gzip.open(path, "rt", encoding="latin-1") if is_packed else path.open(encoding="latin-1") as file:
        for line in file:
            yield line.rstrip("\n")


def id_of(title: str) -> str:
    return (title.split(maxsplit=1) or [""])[0]


def read_fasta(path: Path) -> Iterator[tuple[str, str]]:
    """Yields IDs and letters."""
    name, pieces = None, []
    for line in lines_of(path):
        if not line.startswith(">"):
            pieces.append(line)
            continue
        if name is not None:
            yield name, "".join(pieces)
        name, pieces = id_of(line[1:]), []
    if name is not None:
        yield name, "".join(pieces)
