"""A database that stays open, and the searches of it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from . import _native
from ._errors import DatabaseError, InputError, UsageError
from ._inputs import Input, Sequences, id_of, ids_of, input_of, inputs_to_pack, is_file
from ._keywords import (
    AlignOptions,
    BuildOptions,
    ClassifyOptions,
    DatabaseOptions,
    Id,
    Path,
    SearchOptions,
    Unpack,
)
from ._options import CommandLine, check_keywords, is_path, lists_options, word_of
from ._pages import RunningSearch
from ._records import Sequence
from ._results import Classifications, Results
from ._tasks import Listener, follow

ID_OPTIONS = ("ids", "exclude_ids")


class Database:
    """A database that stays open, with its threads and with its letters on the GPU.

    Threads may share it, and their searches run at once. A process that gets it by a fork or a pickle opens
    the same files again, and raises DatabaseError if they have changed. `len()` gives the number of
    sequences, iterating gives them in input order, and `in` looks for an ID.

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
        opened = open_database(self._line)
        self.title, self.type, self._count, self.total_length = opened.facts()
        self.device, self._is_on_gpu, self._fingerprint = opened.device, opened.is_on_gpu, opened.fingerprint
        self._hold(opened)

    @staticmethod
    @lists_options("build")
    def build(sequences: Sequences | Iterable[Path], path: Path, **options: Unpack[BuildOptions]) -> None:
        """Packs sequences into a database file, as `strandline makedb` does. `Database(path)` opens it.

        Args:
            sequences: Any iterable of paths, or anything that `search` takes as queries. A Database is read
                from its files, with its taxa.
            path: An older file stays whole until the new one is complete.
        """
        check_keywords("build", options)
        given: dict[str, object] = {**settled(options), "output": path}
        if isinstance(sequences, Database):
            sequences._open_again(needs_gpu=False)  # It raises if the files have changed.
            given["type"] = given.get("type") or sequences.type
            names, chunks = sequences._paths(), None
        else:
            names, chunks = inputs_to_pack(sequences)
        call = CommandLine("makedb", given, names).parse()
        list(follow(_native.build_database(call, chunks is not None), Listener(options.get("quiet")), chunks))

    @lists_options("search")
    def search(self, queries: Sequences, *, keep: bool = True, **options: Unpack[SearchOptions]) -> Results:
        """Searches as `strandline search` does. It returns with the first results, and the rest stream.

        With `output`, `also` or `stats` it returns only when those files are written. `ids` and `exclude_ids`
        take the IDs themselves too, or hits.

        Lists, dicts and the like are copied. Files, generators and lazy mappings such as SeqIO.index are read
        as the search goes on, so they must stay open and unchanged until the last result is taken.

        Args:
            queries: A path; a text of bare letters or in a file's format; an open file; a record of
                Biopython's or a Sequence; any iterable of records, of bare letters or of pairs of ID and
                letters; or a dict. Empty sequences are skipped with a warning, and have no result.
            keep: If false, the results can be gone through only once, and take no room on the disk.
        """
        return Results(*self._start("search", queries, keep, options))

    @lists_options("classify")
    def classify(
        self, queries: Sequences, *, keep: bool = True, **options: Unpack[ClassifyOptions]
    ) -> Classifications:
        """Says what taxon each query is from, as `strandline classify` does. See `search` for arguments."""
        return Classifications(*self._start("classify", queries, keep, options))

    def get(self, names: Id | Iterable[Id] = (), *, ids: Path | Iterable[Id] | None = None) -> list[Sequence]:
        """Fetches sequences, as `strandline get` does. One that is not found raises InputError.

        Args:
            names: One or many. Each is "ID" or "ID:FROM-TO", and gives every sequence with that ID. "P12345"
                also finds sp|P12345|NAME, and a Hit stands for its ID. These positions count from 1 and
                include both ends; if FROM is above TO, DNA is reverse-complemented.
            ids: As for `search`, the path of a file with one a line, or a list. Each sequence comes once.
        """
        listed, file = ids_in(ids), word_of(ids) if is_path(ids) else None
        return list(sequences_of(self._opened().get(ids_of(names), listed or [], file)))

    def close(self) -> None:
        """Frees the files, the threads and the GPU's memory, as soon as no results of it are left open."""
        self._hold(None)

    def __enter__(self) -> Database:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Sequence]:
        return sequences_of(self._opened().get_all())

    def __contains__(self, name: Id) -> bool:
        """Whether `get` finds a sequence with this ID."""
        try:
            # One letter will do, where the whole could be a chromosome.
            return any(sequences_of(self._opened().get([id_of(name) + b":1-1"], [], None)))
        except InputError:
            return False

    def __repr__(self) -> str:
        return f"<Database {self.title!r}: {len(self):,} {self.type} sequences on {self.device}>"

    def __getstate__(self) -> dict[str, object]:
        self._require_open()
        # It is opened at its first use, since a pool of processes hangs if unpickling fails.
        return {**self.__dict__, "_handle": None, "_process": None}

    def _hold(self, handle: _native.OpenDatabase | None, lacks_gpu: bool = False) -> None:
        self._handle, self._is_closed, self._lacks_gpu = handle, handle is None, lacks_gpu
        self._process = os.getpid()

    def _require_open(self) -> None:
        if self._is_closed:
            raise UsageError("the database is closed")

    def _opened(self, to_search: bool = False) -> _native.OpenDatabase:
        self._require_open()
        handle = self._handle
        # A forked process lacks the threads, and they may have held locks of the open database.
        if handle is None or self._process != os.getpid() or (to_search and self._lacks_gpu):
            handle = self._open_again(needs_gpu=to_search and self._is_on_gpu)
            self._hold(handle, lacks_gpu=self._is_on_gpu and not to_search)
            if to_search:
                self.device = handle.device
        return handle

    def _paths(self) -> tuple[bytes, ...]:
        folder = b"" if os.getcwd() == self._folder else os.fsencode(self._folder)
        return tuple(os.path.join(folder, name) for name in paths_in(self._line.options["db"]))

    def _open_again(self, needs_gpu: bool) -> _native.OpenDatabase:
        line = self._line.replace({"db": self._paths()})
        opened = open_database(line if needs_gpu else line.replace({"device": "cpu"}))
        title, *sizes = opened.facts()
        # The fingerprint of a sequence file covers its name, which is another from another folder.
        if title != self.title and self._folder in title:
            is_same = sizes == [self.type, self._count, self.total_length]
        else:
            is_same = opened.fingerprint == self._fingerprint
        if not is_same:
            names = " ".join(map(os.fsdecode, self._paths()))
            raise DatabaseError(f"{names}: has changed since this Database opened it; open it anew")
        return opened

    def _start(
        self, command: str, queries: Sequences, keep: bool, options: Mapping[str, object]
    ) -> tuple[RunningSearch, CommandLine]:
        check_keywords(command, options)
        opened = self._opened(to_search=True)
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
    """Options are read again for each report, so their generators and containers are copied."""
    copies = dict(options)
    for keyword, value in options.items():
        if is_file(value):
            advice = "; results.write() takes one" if keyword == "output" else ""
            raise TypeError(f"{keyword} does not take an open file, only a path{advice}")
        if isinstance(value, Iterable) and not is_path(value):
            copies[keyword] = ids_of(value) if keyword in ID_OPTIONS else list(value)
    return copies


def paths_in(paths: Any) -> list[bytes]:
    listed = list(paths) if isinstance(paths, Iterable) and not is_path(paths) else [paths]
    if not all(map(is_path, listed)):
        raise TypeError("Database() takes paths; Database.build() packs sequences that are in memory")
    return list(map(word_of, listed))


def ids_in(value: Any) -> list[bytes] | None:
    """None unless the IDs themselves are given."""
    return None if value is None or is_path(value) else ids_of(value)


def listener_for(line: CommandLine) -> Listener:
    return Listener(bool(line.options.get("quiet")))


def open_database(line: CommandLine, chunks: Iterator[bytes] | None = None) -> _native.OpenDatabase:
    (opened,) = follow(_native.open_database(line.parse(), chunks is not None), listener_for(line), chunks)
    return opened


def start_search(
    database: _native.OpenDatabase, line: CommandLine, chunks: Iterator[bytes] | None, keep: bool
) -> tuple[RunningSearch, CommandLine]:
    lists = {keyword: ids_in(line.options.get(keyword)) for keyword in ID_OPTIONS}
    line = line.replace({keyword: None for keyword, ids in lists.items() if ids is not None})
    task = database.search(line.parse(), chunks is not None, lists["ids"], lists["exclude_ids"])
    return RunningSearch(task, chunks, listener_for(line), keep), line


def sequences_of(task: _native.Task[list[tuple[str, str, str]]]) -> Iterator[Sequence]:
    return (Sequence(*fields) for parcel in follow(task, Listener()) for fields in parcel)
