"""How each program builds its database, searches it, and reports hits and times."""

import copy
import json
import os
import re
import shlex
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from .job import COLUMNS, BenchmarkError, Job, Row, Setting, id_of, lines_of, read_fasta, read_table

Options = dict[str, list[str]]
ALL_SUBJECTS = 10_000_000  # For the peers that have no way to say "all".
BLAST_NAMES = ("blastp", "blastn", "blastx", "tblastn")
SomeProgram = TypeVar("SomeProgram", bound="Program")


@dataclass(frozen=True)
class Scan:
    """A program's own account of its scan, without start-up and output."""

    seconds: float
    cells: float
    copy_seconds: float = 0
    kernel_seconds: float = 0
    pairs_a_second: float = 0  # Of the aligner behind the scan.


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
    has_other_default_scores = False  # Than those.
    has_rounds = False  # Its profiles are its own, so its hits are not checked.
    hardware_options: tuple[str, ...] = ()  # How the options begin that do not change its hits.

    def __init__(self, path: Path, options: Options, job: Job) -> None:
        self.path, self.options, self.job = path, options, job
        self.start = [str(path)]

    @property
    def label(self) -> str:
        """Where programs keep their defaults, it names the imposed options too."""
        shown = self.imposed_options() | self.options if self.job.uses_defaults else self.options
        return " ".join([self.name or self.path.name, *spell(shown)])

    def imposed_options(self) -> Options:
        imposed = (options for setting, options in self.equivalents().items() if setting in self.job.imposed)
        return {name: values for options in imposed for name, values in options.items()}

    def all_options(self, database: str, output: str) -> Options:
        return self.own_options(database, output) | self.imposed_options() | self.options

    def value(self, name: str, default: str) -> str:
        """Of an option, given the program's own default."""
        return " ".join(self.all_options("", "").get(name, [default]))

    def search_command(self, database: Path, output: Path) -> list[str]:
        return self.start + spell(self.all_options(str(database), str(output)))

    def changed(self: SomeProgram, options: Options, job: Job | None = None) -> SomeProgram:
        """A copy with these options in place of the user's."""
        other = copy.copy(self)
        other.options, other.job = options, job or self.job
        return other

    def listing_all_pairs(self: SomeProgram, queries: Path, evalue: float | None = None) -> SomeProgram:
        """A run on other queries and the whole machine, with one row for each of any number of subjects."""
        job = replace(self.job, queries=queries, top=0, max_hsps=1, threads=len(os.sched_getaffinity(0)))
        settings = Setting.TOP | Setting.MAX_HSPS
        if evalue is not None:
            job, settings = replace(job, evalue=evalue), settings | Setting.EVALUE
        overruled = self.changed({}, replace(job, imposed=settings)).imposed_options()
        options = {
            name: values
            for name, values in self.options.items()
            if name not in overruled and not name.startswith(self.hardware_options)
        }
        return self.changed(options, replace(job, imposed=job.imposed | settings))

    def scoring(self, *, is_dna: bool) -> str | None:
        """Equal for programs whose raw scores can be compared. None if they depend on composition."""
        return None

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
    def own_options(self, database: str, output: str) -> Options:
        """The files, the output format and the threads."""

    @abstractmethod
    def equivalents(self) -> dict[Setting, Options]:
        """The job's settings in this program's words."""


class Ours(Program):
    """Strandline, under any name. All its runs share a database."""

    strandline: Path

    def database_kind(self) -> str:
        return "strandline"

    def makedb_command(self, database: Path) -> list[str]:
        return [str(self.strandline), "makedb", str(self.job.subjects), "-o", str(database)]

    @abstractmethod
    def settings(self) -> Options:
        """The options that may change the output."""

    @abstractmethod
    def without_seeds(self) -> "Ours":
        """The exact search with the same options."""

    @abstractmethod
    def limits(self) -> Job:
        """The job, with the top and the E-value that this run has in fact."""


class Strandline(Ours):
    name = "strandline"
    hardware_options = ("--threads", "--device", "--memory", "--gpu", "--divide", "--resume", "--quiet")

    def __init__(self, path: Path, words: list[str], job: Job) -> None:
        """`words` are options, perhaps after a command of their own that ends in "search"."""
        split = words.index("search") + 1 if "search" in words and not words[0].startswith("-") else 0
        options = parse_options(words[split:])
        super().__init__(path, options, job)
        self.strandline = path
        self.start = words[:split] or [str(path), "search"]
        self.words = words if split else [self.name, *words]
        if "-q" in options:
            self.job = replace(self.job, queries=Path(options.pop("-q")[0]))
        if "-d" in options:
            self.job = replace(self.job, subjects=Path(options.pop("-d")[0]))

    @property
    def label(self) -> str:
        added = {name: values for name, values in self.imposed_options().items() if name not in self.options}
        words = [Path(word).name for word in self.words]
        return " ".join(words + spell(added) if self.job.uses_defaults else words)

    def without_seeds(self) -> "Strandline":
        of_seeds = ("--fast", "--faster", "--fastest", "--word-size", "--check-recall")
        return self.changed({name: values for name, values in self.options.items() if name not in of_seeds})

    def own_options(self, database: str, output: str) -> Options:
        return {
            "-q": [str(self.job.queries)],
            "-d": [database],
            "-o": [output],
            "--threads": [str(self.job.threads)],
            "--outfmt": [f"6 {COLUMNS}"],
            "--stats": [f"{output}.json"],
        }

    def equivalents(self) -> dict[Setting, Options]:
        return {
            Setting.TOP: {"--top": [str(self.job.top)]},
            Setting.MAX_HSPS: {"--max-hsps": [str(self.job.max_hsps)]},
            Setting.EVALUE: {"--evalue": [str(self.job.evalue)]},
            Setting.METHOD: {"--comp-stats": ["0"]},
        }

    def settings(self) -> Options:
        options = self.all_options(str(self.job.subjects), "")
        return {
            name: values for name, values in options.items() if not name.startswith(self.hardware_options)
        }

    def limits(self) -> Job:
        return replace(
            self.job, top=int(self.value("--top", "500")), evalue=float(self.value("--evalue", "0.001"))
        )

    def scoring(self, *, is_dna: bool) -> str | None:
        if is_dna:
            return "blastn"
        return "blastp" if self.value("--comp-stats", "1") == "0" else None

    def scan(self, output: Path, log: str) -> Scan:
        stats = json.loads(Path(f"{output}.json").read_text())
        aligning = stats.get("align_seconds")  # Release 0.1.0 lacks it.
        return Scan(
            stats["scan_seconds"],
            stats["cells"],
            stats["copy_seconds"],
            stats["kernel_seconds"],
            stats["aligned_pairs"] / aligning if aligning else 0,
        )


class Cudasw(Program):
    name = "CUDASW++4.0"
    # It charges 11 for a gap's first letter, where BLAST's 11/1 charges 12. Its --gop changes nothing.
    exact_gap_open = 10

    def makedb_command(self, database: Path) -> list[str]:
        return [str(self.path.with_name("makedb")), str(self.job.subjects), str(database)]

    def own_options(self, database: str, output: str) -> Options:
        return {
            "--query": [str(self.job.queries)],
            "--db": [database],
            "--of": [output],
            "--tsv": [],
            "--verbose": [],
        }

    def equivalents(self) -> dict[Setting, Options]:
        return {Setting.TOP: {"--top": [str(self.job.top)]}, Setting.METHOD: {"--uploadFull": []}}

    def search_command(self, database: Path, output: Path) -> list[str]:
        if self.job.top == 0:
            raise BenchmarkError("CUDASW++ cannot list all subjects; give --top")
        return super().search_command(database, output)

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
    has_other_default_scores = True

    def search_command(self, database: Path, output: Path) -> list[str]:
        return [*super().search_command(database, output), str(self.job.queries), str(self.job.subjects)]

    def own_options(self, database: str, output: str) -> Options:
        return {
            "-T": [str(self.job.threads)],
            "-m": ["9"],  # This list has raw scores beside the ends of the alignments.
            "-d": ["0"],
        }

    def equivalents(self) -> dict[Setting, Options]:
        return {
            Setting.TOP: {"-b": [str(self.job.top or ALL_SUBJECTS)]},
            Setting.EVALUE: {"-E": [f"{self.job.evalue} 0"]},  # The 0 turns further alignments of a pair off.
            Setting.METHOD: {"-s": ["BL62"], "-f": ["-11"], "-g": ["-1"]},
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
    has_other_default_scores = True

    def own_options(self, database: str, output: str) -> Options:
        return {
            "-t": [str(self.job.threads)],
            "-q": [str(self.job.queries)],
            "-f": [str(self.job.subjects)],
            "-g": [output],
        }

    def equivalents(self) -> dict[Setting, Options]:
        # Its cost of opening includes the first letter.
        return {Setting.METHOD: {"-a": ["sw_striped_profile_sat"], "-x": [], "-o": ["12"], "-e": ["1"]}}

    def rows(self, output: Path) -> Iterator[Row]:
        queries = [name for name, _ in read_fasta(self.job.queries)]
        subjects = [name for name, _ in read_fasta(self.job.subjects)]
        for line in lines_of(output):
            query, subject, query_length, length, score = map(int, line.split(",")[:5])
            yield Row(queries[query], subjects[subject], score, length, query_length)


class Blast(Program):
    hardware_options = ("-num_threads", "-mt_mode")

    def __init__(self, path: Path, options: Options, job: Job) -> None:
        super().__init__(path, options, job)
        self.program = path.name

    def database_kind(self) -> str:
        return "nucl" if self.program.endswith("blastn") else "prot"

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
        return {
            "-query": [str(self.job.queries)],
            "-db": [database],
            "-out": [output],
            "-num_threads": [str(self.job.threads)],
            "-outfmt": [f"6 {COLUMNS}"],
        }

    def equivalents(self) -> dict[Setting, Options]:
        return {
            Setting.TOP: {"-max_target_seqs": [str(self.job.top or ALL_SUBJECTS)]},
            Setting.MAX_HSPS: {"-max_hsps": [str(self.job.max_hsps)]} if self.job.max_hsps else {},
            Setting.EVALUE: {"-evalue": [str(self.job.evalue)]},
            Setting.METHOD: {"-task": ["blastn"]}
            if self.program == "blastn"
            else {"-comp_based_stats": ["0"]},
        }

    def scoring(self, *, is_dna: bool) -> str | None:
        if is_dna:
            return self.value("-task", "megablast")
        return "blastp" if self.value("-comp_based_stats", "2") in ("0", "F", "f") else None


class Psiblast(Blast):
    has_rounds = True


class Jackhmmer(Program):
    has_rounds = True

    def search_command(self, database: Path, output: Path) -> list[str]:
        return [*super().search_command(database, output), str(self.job.queries), str(self.job.subjects)]

    def own_options(self, database: str, output: str) -> Options:
        # One thread is its master alone.
        workers = self.job.threads if self.job.threads > 1 else 0
        return {"--cpu": [str(workers)], "--noali": [], "-o": [os.devnull], "--tblout": [output]}

    def equivalents(self) -> dict[Setting, Options]:
        return {Setting.EVALUE: {"-E": [str(self.job.evalue)]}}


class OurBlast(Ours, Blast):
    def __init__(self, strandline: Path, words: list[str], job: Job) -> None:
        """`words` begin with the path of a link to Strandline, or with a bare name for `strandline NAME`."""
        command, *options = words
        is_bare = command in BLAST_NAMES
        super().__init__(strandline if is_bare else find_program(command), parse_options(options), job)
        self.strandline, self.program = strandline, Path(command).name
        self.name = f"strandline {self.program}"
        if is_bare:
            self.start.append(command)

    def settings(self) -> Options:
        return self.all_options(str(self.job.subjects), "") | {self.program: [], "-num_threads": []}

    def without_seeds(self) -> "OurBlast":
        return self.changed(self.options | {"-exact": []})

    def limits(self) -> Job:
        top, evalue = self.value("-max_target_seqs", "500"), self.value("-evalue", "10")
        return replace(self.job, top=int(top), evalue=float(evalue))


class Diamond(Program):
    hardware_options = ("--threads",)

    def __init__(self, path: Path, options: Options, job: Job, command: str = "blastp") -> None:
        super().__init__(path, options, job)
        self.start.append(command)
        if command != "blastp":
            self.name = f"diamond {command}"

    def database_kind(self) -> str:
        return "diamond"

    def makedb_command(self, database: Path) -> list[str]:
        return [str(self.path), "makedb", "--in", str(self.job.subjects), "--db", str(database)]

    def own_options(self, database: str, output: str) -> Options:
        return {
            "--query": [str(self.job.queries)],
            "--db": [database],
            "--out": [output],
            "--threads": [str(self.job.threads)],
            "--outfmt": ["6", *COLUMNS.split()],
        }

    def equivalents(self) -> dict[Setting, Options]:
        return {
            Setting.TOP: {"--max-target-seqs": [str(self.job.top)]},
            Setting.MAX_HSPS: {"--max-hsps": [str(self.job.max_hsps)]},
            Setting.EVALUE: {"--evalue": [str(self.job.evalue)]},
            # It would score masked letters as X.
            Setting.METHOD: {"--comp-based-stats": ["0"], "--masking": ["0"]},
        }

    def scoring(self, *, is_dna: bool) -> str | None:
        return (
            "blastp" if self.value("--comp-based-stats", "1") == self.value("--masking", "1") == "0" else None
        )


PEERS: dict[str, type[Program]] = {
    "align": Cudasw,
    "ssearch36": Ssearch,
    "parasail_aligner": Parasail,
    **dict.fromkeys(BLAST_NAMES, Blast),
    "psiblast": Psiblast,
    "jackhmmer": Jackhmmer,
    "diamond": Diamond,
}


def make_ours(strandline: Path, command: str, job: Job) -> Ours:
    words = shlex.split(command)
    is_blast = bool(words) and Path(words[0]).name in BLAST_NAMES and not words[0].startswith("-")
    return OurBlast(strandline, words, job) if is_blast else Strandline(strandline, words, job)


def make_peer(command: str, job: Job) -> Program:
    name, *words = shlex.split(command)
    if Path(name).name not in PEERS:
        raise BenchmarkError(f"{name}: a peer's file is named one of {', '.join(PEERS)}")
    if PEERS[Path(name).name] is Diamond and words and words[0] in ("blastp", "blastx"):
        return Diamond(find_program(name), parse_options(words[1:]), job, words[0])
    return PEERS[Path(name).name](find_program(name), parse_options(words), job)
