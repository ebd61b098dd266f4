"""A database that stays open, and the searches of it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._errors import UsageError
from ._inputs import Input, Sequences, input_of
from ._keywords import AlignOptions, BuildOptions, ClassifyOptions, DatabaseOptions, Path, SearchOptions
from ._options import CommandLine, check_keywords, is_path, lists_options, word_of
from ._pages import RunningSearch
from ._records import Sequence
from ._results import Classifications, Results
from ._tasks import Listener, follow

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Database:
    """A database that stays open, with its threads and with its letters on the GPU.

    Threads may share it, and their searches run at once. A process that gets it by a fork or a pickle opens
    the same files again. `len()` gives the number of sequences, and iterating gives them in input order.

    Attributes:
        title: As it was built, or the names of its files.
        type: "protein" or "dna".
        total_length: The number of letters in all sequences.
        device: What it is searched on, such as "NVIDIA H100 80GB HBM3" or "CPU (AVX2)".
    """

    title: str
    type: Literal["protein", "dna"]
    total_length: int
    device: str

    @lists_options("Database")
    def __init__(self, *paths: Path | Iterable[Path], **options: Unpack[DatabaseOptions]) -> None:
        """Opens Strandline databases, BLAST databases and sequence files as one, and starts the devices.

        Sequence files are packed into a temporary database.
        """
        check_keywords("Database", options)
        names = [name for path in paths for name in paths_in(path)]
        if not names:
            raise TypeError("Database() needs at least one path")
        self._line = CommandLine("search", {**settled(options), "db": names})
        self._folder = os.getcwd()
        self._open()

    @staticmethod
    @lists_options("build")
    def build(sequences: Sequences | Iterable[Path], path: Path, **options: Unpack[BuildOptions]) -> None:
        """Packs sequences into a database file, as `strandline makedb` does. `Database(path)` opens it.

        Args:
            sequences: A list of paths, or anything that `search` takes as queries.
            path: An older file stays whole until the new one is complete.
        """
        check_keywords("build", options)
        if isinstance(sequences, list | tuple) and sequences and all(map(is_path, sequences)):
            names, chunks = tuple(map(word_of, sequences)), None
        else:
            name, chunks = input_of(sequences, "sequences", "sequence")
            names = (name,)
        call = CommandLine("makedb", {**options, "output": path}, names).parse()
        list(follow(_native.build_database(call, chunks is not None), Listener(options.get("quiet")), chunks))

    @lists_options("search")
    def search(self, queries: Sequences, *, keep: bool = True, **options: Unpack[SearchOptions]) -> Results:
        """Searches as `strandline search` does. It returns with the first results, and the rest stream.

        With `output`, `also` or `stats` it returns only when those files are written. `ids` and `exclude_ids`
        take the IDs themselves too.

        Args:
            queries: A path; a text of bare letters or in a file's format; an open file; a record of
                Biopython's or a Sequence; any iterable of those or of pairs of ID and letters; or a dict.
            keep: If false, the results can be gone through only once, and take no room on the disk.
        """
        return Results(*self._start("search", queries, keep, options))

    @lists_options("classify")
    def classify(
        self, queries: Sequences, *, keep: bool = True, **options: Unpack[ClassifyOptions]
    ) -> Classifications:
        """Says what taxon each query is from, as `strandline classify` does. See `search` for arguments."""
        return Classifications(*self._start("classify", queries, keep, options))

    def get(self, *names: str, ids: Path | Iterable[str] = ()) -> list[Sequence]:
        """Fetches sequences, as `strandline get` does. One that is not found raises InputError.

        Args:
            names: Each is "ID" or "ID:FROM-TO", and gives every sequence with that ID. "P12345" also finds
                sp|P12345|NAME. These positions count from 1 and include both ends; if FROM is above TO,
                DNA is reverse-complemented.
            ids: More of them, or the path of a file with one a line. These give each sequence only once.
        """
        if not all(isinstance(name, str) for name in names):
            raise TypeError("get() takes each ID as a text of its own, and a list of them as ids=")
        listed = ids_in(ids)
        file = word_of(ids) if listed is None else None
        return list(sequences_of(self._opened().get(list(map(word_of, names)), listed or [], file)))

    def close(self) -> None:
        """Frees the files, the threads and the GPU's memory, as soon as no results of it are left open."""
        self._handle: _native.OpenDatabase | None = None
        self._process = os.getpid()

    def __enter__(self) -> Database:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Sequence]:
        return sequences_of(self._opened().get_all())

    def __repr__(self) -> str:
        return f"<Database {self.title!r}: {len(self):,} {self.type} sequences on {self.device}>"

    def __getstate__(self) -> dict[str, object]:
        self._opened()
        # It is opened at its first use, since a pool of processes hangs if unpickling fails.
        return {**self.__dict__, "_handle": None, "_process": None}

    def _open(self) -> _native.OpenDatabase:
        opened = open_database(self._line)
        self.title, self.type, self._count, self.total_length, self.device = opened.facts()
        self._handle, self._process = opened, os.getpid()
        return opened

    def _opened(self) -> _native.OpenDatabase:
        # A forked process lacks the threads, and they may have held locks of the open database.
        if self._process != os.getpid():
            if os.getcwd() != self._folder:
                folder, names = os.fsencode(self._folder), paths_in(self._line.options["db"])
                self._line = self._line.replace({"db": [os.path.join(folder, name) for name in names]})
            return self._open()
        if self._handle is None:
            raise UsageError("the database is closed")
        return self._handle

    def _start(
        self, command: str, queries: Sequences, keep: bool, options: Mapping[str, object]
    ) -> tuple[RunningSearch, CommandLine]:
        check_keywords(command, options)
        opened = self._opened()
        name, chunks = input_of(queries, "queries", "query")
        line = CommandLine(command, {**self._line.options, **settled(options), "query": name})
        return start_search(opened, line, chunks, keep)


@lists_options("align")
def align(a: Sequences, b: Sequences, *, keep: bool = True, **options: Unpack[AlignOptions]) -> Results:
    """Aligns every sequence of `a` with every sequence of `b`, as `strandline align` does.

    It runs on the CPU, without masking or correction for composition. Each side may be anything that
    `Database.search` takes as queries; those of `a` are the queries.
    """
    check_keywords("align", options)
    queries, subjects = side_of(a, "A"), side_of(b, "B")
    line = CommandLine("align", settled(options), (queries.name, subjects.name))
    return Results(*start_search(open_database(line, subjects.chunks), line, queries.chunks, keep))


def side_of(sequences: Sequences, name: str) -> Input:
    """The program takes bare letters in place of a file's name, and has its own way to tell their type."""
    if isinstance(sequences, str) and sequences.isascii() and _native.spells_sequence(sequences.encode()):
        return Input(sequences.encode())
    return input_of(sequences, name, name)


def settled(options: Mapping[str, object]) -> dict[str, object]:
    """Options are read again for each report, so generators among them become lists."""
    return {key: list(value) if isinstance(value, Iterator) else value for key, value in options.items()}


def paths_in(paths: Any) -> list[bytes]:
    listed = list(paths) if isinstance(paths, Iterable) and not is_path(paths) else [paths]
    if not all(map(is_path, listed)):
        raise TypeError("Database() takes paths; Database.build() packs sequences that are in memory")
    return list(map(word_of, listed))


def ids_in(value: Any) -> list[bytes] | None:
    """None unless the IDs themselves are given."""
    return None if value is None or is_path(value) else list(map(word_of, value))


def listener_for(line: CommandLine) -> Listener:
    return Listener(bool(line.options.get("quiet")))


def open_database(line: CommandLine, chunks: Iterator[bytes] | None = None) -> _native.OpenDatabase:
    (opened,) = follow(_native.open_database(line.parse(), chunks is not None), listener_for(line), chunks)
    return opened


def start_search(
    database: _native.OpenDatabase, line: CommandLine, chunks: Iterator[bytes] | None, keep: bool
) -> tuple[RunningSearch, CommandLine]:
    lists = {keyword: ids_in(line.options.get(keyword)) for keyword in ("ids", "exclude_ids")}
    line = line.replace({keyword: None for keyword, ids in lists.items() if ids is not None})
    task = database.search(line.parse(), chunks is not None, lists["ids"], lists["exclude_ids"])
    return RunningSearch(task, chunks, listener_for(line), keep), line


def sequences_of(task: _native.Task[list[tuple[str, str, str]]]) -> Iterator[Sequence]:
    return (Sequence(*fields) for parcel in follow(task, Listener()) for fields in parcel)
