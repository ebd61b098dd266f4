"""How each program builds its database, searches it, and reports hits and times."""

import json
import re
import shlex
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from .job import COLUMNS, BenchmarkError, Job, Row, id_of, lines_of, read_fasta, read_table

Options = dict[str, list[str]]
ALL_SUBJECTS = 10_000_000  # For the peers that have no way to say "all".


@dataclass(frozen=True)
class Scan:
    """A program's own account of its scan, without start-up and output."""

    seconds: float
    cells: float
    copy_seconds: float = 0
    kernel_seconds: float = 0


def parse_options(words: list[str]) -> Options:
    options: Options = {}
    values: list[str] = []
    for word in words:
        if re.match(r"--?[A-Za-z]", word):
            name, _, value = word.partition("=")
            values = options[name] = [value] if value else []
        elif options:
            values.append(word)
        else:
            raise BenchmarkError(f"'{word}' is not an option")
    return options


def spell(options: Options) -> list[str]:
    return [word for name, values in options.items() for word in (name, *values)]


def find_program(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise BenchmarkError(f"{name}: no such program")
    return Path(found).absolute()


class Program(ABC):
    """A program with the user's options, which replace the benchmark's own of the same name."""

    name = ""  # If not that of its file.
    exact_gap_open: int | None = None  # Of a peer that gives exact BLOSUM62 scores, with 1 to extend.

    def __init__(self, path: Path, options: Options, job: Job) -> None:
        self.path, self.options, self.job = path, options, job
        self.start = [str(path)]
        self.label = " ".join([self.name or path.name, *spell(options)])

    def search_command(self, database: Path, output: Path) -> list[str]:
        return self.start + spell(self.own_options(str(database), str(output)) | self.options)

    def makedb_command(self, database: Path) -> list[str] | None:
        """None if the program reads FASTA."""
        return None

    def database_kind(self) -> str:
        """Programs of one kind share a database."""
        return self.name or self.path.name

    def scan(self, output: Path, log: str) -> Scan | None:
        return None

    def rows(self, output: Path) -> Iterator[Row]:
        return read_table(output)

    @abstractmethod
    def own_options(self, database: str, output: str) -> Options: ...


class Strandline(Program):
    name = "strandline"

    def __init__(self, path: Path, words: list[str], job: Job) -> None:
        """`words` are options, perhaps after a command of their own that ends in "search"."""
        split = words.index("search") + 1 if "search" in words and not words[0].startswith("-") else 0
        options = parse_options(words[split:])
        super().__init__(path, options, job)
        self.start = words[:split] or [str(path), "search"]
        self.label = " ".join(Path(word).name for word in (words if split else [self.name, *words]))
        if "-q" in options:
            self.job = replace(self.job, queries=Path(options.pop("-q")[0]))
        if "-d" in options:
            self.job = replace(self.job, subjects=Path(options.pop("-d")[0]))

    def with_options(self, options: Options) -> "Strandline":
        return Strandline(self.path, self.start + spell(self.options | options), self.job)

    def makedb_command(self, database: Path) -> list[str]:
        return [str(self.path), "makedb", str(self.job.subjects), "-o", str(database)]

    def own_options(self, database: str, output: str) -> Options:
        return {
            "-q": [str(self.job.queries)],
            "-d": [database],
            "-o": [output],
            "--top": [str(self.job.top)],
            "--max-hsps": [str(self.job.max_hsps)],
            "--evalue": [str(self.job.evalue)],
            "--threads": [str(self.job.threads)],
            "--comp-stats": ["0"],
            "--outfmt": [f"6 {COLUMNS}"],
            "--stats": [f"{output}.json"],
        }

    def settings(self) -> Options:
        """The options that may change the output."""
        options = self.own_options(str(self.job.subjects), "") | self.options
        free = ("--threads", "--device", "--memory", "--gpu", "--divide", "--resume", "--quiet")
        return {name: values for name, values in options.items() if not name.startswith(free)}

    def scan(self, output: Path, log: str) -> Scan:
        stats = json.loads(Path(f"{output}.json").read_text())
        return Scan(stats["scan_seconds"], stats["cells"], stats["copy_seconds"], stats["kernel_seconds"])


class Cudasw(Program):
    name = "CUDASW++4.0"
    # It charges 11 for a gap's first letter, where BLAST's 11/1 charges 12. Its --gop changes nothing.
    exact_gap_open = 10

    def makedb_command(self, database: Path) -> list[str]:
        return [str(self.path.with_name("makedb")), str(self.job.subjects), str(database)]

    def own_options(self, database: str, output: str) -> Options:
        if self.job.top == 0:
            raise BenchmarkError("CUDASW++ cannot list all subjects; give --top")
        return {
            "--query": [str(self.job.queries)],
            "--db": [database],
            "--of": [output],
            "--top": [str(self.job.top)],
            "--uploadFull": [],
            "--tsv": [],
            "--verbose": [],
        }

    def scan(self, output: Path, log: str) -> Scan | None:
        scans = [(float(s), float(g)) for s, g in re.findall(r"Scan time: (\S+) s, (\S+) GCUPS", log)]
        return Scan(sum(s for s, _ in scans), sum(s * gcups * 1e9 for s, gcups in scans)) if scans else None

    def rows(self, output: Path) -> Iterator[Row]:
        for line in lines_of(output):
            if fields := re.match(r"\d+\t(\d+)\t(.*?)\t\d+\t(\d+)\t(\d+)\t(.*)\t\d+$", line):
                query_length, query, score, length, subject = fields.groups()
                yield Row(id_of(query), id_of(subject), int(score), int(length), int(query_length))


class Ssearch(Program):
    exact_gap_open = 11

    def search_command(self, database: Path, output: Path) -> list[str]:
        return [*super().search_command(database, output), str(self.job.queries), str(self.job.subjects)]

    def own_options(self, database: str, output: str) -> Options:
        return {
            "-s": ["BL62"],
            "-f": ["-11"],
            "-g": ["-1"],
            "-b": [str(self.job.top or ALL_SUBJECTS)],
            "-E": [f"{self.job.evalue} 0"],  # The 0 turns further alignments of a pair off.
            "-T": [str(self.job.threads)],
            "-m": ["9"],  # This list has raw scores beside the ends of the alignments.
            "-d": ["0"],
        }

    def rows(self, output: Path) -> Iterator[Row]:
        query, query_length = "", 0
        for line in lines_of(output.with_suffix(".log")):  # Its -O keeps only the last query.
            if fields := re.match(r" *\d+>>>(\S+).* - (\d+) aa", line):
                query, query_length = fields[1], int(fields[2])
            elif fields := re.match(r"(\S+).*\( *(\d+)\) +(\d+) +\S+ +\S+\t", line):
                yield Row(query, fields[1], int(fields[3]), int(fields[2]), query_length)


class Parasail(Program):
    exact_gap_open = 11

    def own_options(self, database: str, output: str) -> Options:
        return {
            "-a": ["sw_striped_profile_sat"],
            "-x": [],
            "-o": ["12"],  # Its cost of opening includes the first letter.
            "-e": ["1"],
            "-t": [str(self.job.threads)],
            "-q": [str(self.job.queries)],
            "-f": [str(self.job.subjects)],
            "-g": [output],
        }

    def rows(self, output: Path) -> Iterator[Row]:
        queries = [name for name, _ in read_fasta(self.job.queries)]
        subjects = [name for name, _ in read_fasta(self.job.subjects)]
        for line in lines_of(output):
            query, subject, query_length, length, score = map(int, line.split(",")[:5])
            yield Row(queries[query], subjects[subject], score, length, query_length)


class Blast(Program):
    def database_kind(self) -> str:
        return "nucl" if self.path.name.endswith("blastn") else "prot"

    def makedb_command(self, database: Path) -> list[str]:
        program = str(self.path.with_name("makeblastdb"))
        return [
            program,
            "-in",
            str(self.job.subjects),
            "-dbtype",
            self.database_kind(),
            "-out",
            str(database),
        ]

    def own_options(self, database: str, output: str) -> Options:
        options = {
            "-query": [str(self.job.queries)],
            "-db": [database],
            "-out": [output],
            "-max_target_seqs": [str(self.job.top or ALL_SUBJECTS)],
            "-evalue": [str(self.job.evalue)],
            "-num_threads": [str(self.job.threads)],
            "-outfmt": [f"6 {COLUMNS}"],
        }
        if self.job.max_hsps:
            options["-max_hsps"] = [str(self.job.max_hsps)]
        return options | (
            {"-task": ["blastn"]} if self.path.name == "blastn" else {"-comp_based_stats": ["0"]}
        )


class Diamond(Program):
    def __init__(self, path: Path, options: Options, job: Job) -> None:
        super().__init__(path, options, job)
        self.start.append("blastp")

    def makedb_command(self, database: Path) -> list[str]:
        return [str(self.path), "makedb", "--in", str(self.job.subjects), "--db", str(database)]

    def own_options(self, database: str, output: str) -> Options:
        return {
            "--query": [str(self.job.queries)],
            "--db": [database],
            "--out": [output],
            "--max-target-seqs": [str(self.job.top)],
            "--max-hsps": [str(self.job.max_hsps)],
            "--evalue": [str(self.job.evalue)],
            "--threads": [str(self.job.threads)],
            "--comp-based-stats": ["0"],
            "--masking": ["0"],  # It would score masked letters as X.
            "--outfmt": ["6", *COLUMNS.split()],
        }


PEERS: dict[str, type[Program]] = {
    "align": Cudasw,
    "ssearch36": Ssearch,
    "parasail_aligner": Parasail,
    "blastp": Blast,
    "blastn": Blast,
    "blastx": Blast,
    "tblastn": Blast,
    "diamond": Diamond,
}


def make_peer(command: str, job: Job) -> Program:
    name, *words = shlex.split(command)
    if Path(name).name not in PEERS:
        raise BenchmarkError(f"{name}: a peer's file is named one of {', '.join(PEERS)}")
    return PEERS[Path(name).name](find_program(name), parse_options(words), job)
