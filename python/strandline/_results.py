"""The results of a search and of a classification, and the ways to write them."""

from __future__ import annotations

import codecs
import contextlib
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NoReturn, Protocol, TypeAlias, TypeVar

from . import _native
from ._errors import UsageError
from ._keywords import LayoutOptions, Path, Unpack
from ._options import CommandLine, is_path, table_of
from ._pages import RunningSearch
from ._records import Classification, QueryResult, results_on
from ._tables import data_frame, rows_of
from ._tasks import follow

if TYPE_CHECKING:
    import pandas


class Writable(Protocol):
    """A file that is open for text or for bytes."""

    def write(self, data: Any, /) -> object: ...


Destination: TypeAlias = Path | Writable
Self = TypeVar("Self", bound="Outcome")

# The options that name files for reports.
DESTINATIONS = ("output", "also", "report")


class Outcome:
    """What Results and Classifications have in common."""

    def __init__(self, search: RunningSearch, line: CommandLine) -> None:
        self._search = search
        self._line = line.replace({name: None for name in (*DESTINATIONS, "stats") if name in line.options})
        try:
            if any(line.options.get(name) is not None for name in DESTINATIONS):
                self._write(line.options.get("output"), line)
            elif line.options.get("stats") is not None:
                search.stats()
            else:
                search.wait_for_first_page()
        except BaseException:
            search.close()
            raise

    @property
    def stats(self) -> dict[str, Any]:
        """What the program's --stats writes, such as "device" and "scan_seconds".

        It waits for the end. With keep=False that discards the results not yet taken, so read it last.
        """
        return dict(json.loads(self._search.stats()))

    def close(self) -> None:
        """Cancels the search if it is still running, and frees what is kept. Any thread may call it."""
        self._search.close()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"{type(self).__name__} cannot be pickled, but a list of its items can")

    @contextlib.contextmanager
    def _cancelled_by_ctrl_c(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            self._search.cancel()
            raise

    def _tables(self, line: CommandLine) -> Iterator[_native._Table]:
        yield from follow(self._search.run().tabulate(line.parse()), self._search.listen, self._search)

    def _data_frame(self, line: CommandLine) -> pandas.DataFrame:
        with self._cancelled_by_ctrl_c():
            return data_frame(self._tables(line))

    def _write(self, target: Any, line: CommandLine, option: str = "output") -> None:
        """The target takes the place of the option's file. Without one, only the other files are written."""
        if target == "-":
            target = sys.stdout
        is_file = is_path(target)
        call = line.replace({option: target if is_file else "-"}).parse()
        write = writer_to(None if is_file else target, line.options.get("outfmt"))
        with self._cancelled_by_ctrl_c():
            for chunk in follow(self._search.run().write(call), self._search.listen, self._search):
                write(chunk)

    def _text(self, line: CommandLine) -> str:
        text = io.StringIO(newline="")
        self._write(text, line)
        return text.getvalue()


def writer_to(file: Any, outfmt: object) -> Callable[[bytes], object]:
    if file is None:
        return lambda chunk: None
    if not hasattr(file, "write"):
        raise TypeError(f"the output must be a path or a file, not {type(file).__name__}")
    if not hasattr(file, "encoding"):
        return lambda chunk: file.write(chunk)
    if outfmt is not None and _native.format_traits(str(outfmt))[2]:
        raise UsageError("BAM is not text; write it to a path, or to a file that is open in binary mode")
    decoder = codecs.getincrementaldecoder("utf-8")("replace")  # A chunk may end within a character.
    return lambda chunk: file.write(decoder.decode(chunk))


class Results(Outcome):
    """The results of `Database.search` or `align`: a QueryResult for each query, in their order.

    The search goes on in the background, a little ahead of whoever takes its results. They are kept, and can
    be iterated, tabulated and written any number of times; beyond 64 MiB they wait in a temporary file.
    Dropping the object, `close()` and the end of a `with` block each cancel the search.
    """

    def __iter__(self) -> Iterator[QueryResult]:
        with self._cancelled_by_ctrl_c():
            for page in self._search:
                yield from results_on(page)

    def to_pandas(
        self, columns: str | Iterable[str] | None = None, *, no_hit_rows: bool | None = None
    ) -> pandas.DataFrame:
        """A table with a row for each alignment. Positions are BLAST's, and numbers are not rounded.

        Args:
            columns: The program's names, as a list or separated by blanks; "std" stands for BLAST's twelve.
                By default those of the search's `outfmt`, or else those twelve.
            no_hit_rows: Whether a query without hits gets a row, whose other values are missing.
        """
        outfmt = self._line.options.get("outfmt")
        if columns is not None:
            outfmt = "tsv " + (columns if isinstance(columns, str) else " ".join(columns))
        elif outfmt is None or not _native.format_traits(str(outfmt))[0]:
            outfmt = "tsv"
        return self._data_frame(self._line_for(str(outfmt), {"no_hit_rows": no_hit_rows}))

    def write(
        self, output: Destination, outfmt: str | int | None = None, **layout: Unpack[LayoutOptions]
    ) -> None:
        """Writes the program's report.

        Args:
            output: A path, where the file appears only when it is whole; a text that ends in "/", for a
                folder with a file for each query; or a file that is open for text or bytes.
            outfmt: Any value of the program's option, such as "html" or "tsv qseqid sseqid". By default the
                search's.
            layout: header, no_hit_rows, max_pair_identity and max_rows. Those of the search hold too, for the
                formats that can take them.
        """
        self._write(output, self._line_for(outfmt, layout))

    def to_string(self, outfmt: str | int | None = None, **layout: Unpack[LayoutOptions]) -> str:
        """The text that `write` would write."""
        return self._text(self._line_for(outfmt, layout))

    def _line_for(self, outfmt: str | int | None, layout: Mapping[str, object]) -> CommandLine:
        known = [name for name in LayoutOptions.__annotations__ if name in table_of(self._line.command)]
        for keyword in layout.keys() - known:
            raise TypeError(f"{keyword!r} is not one of {', '.join(known)}")
        line = self._line
        if (chosen := line.options.get("outfmt") if outfmt is None else outfmt) is not None:
            has_columns, is_alignment, _ = _native.format_traits(str(chosen))
            line = line.replace({"outfmt": chosen})
        else:
            has_columns, is_alignment = True, False
        if not has_columns:
            line = line.replace({"header": None, "no_hit_rows": None})
        if not is_alignment:
            line = line.replace({"max_pair_identity": None, "max_rows": None})
        return line.replace({keyword: value for keyword, value in layout.items() if value is not None})


class Classifications(Outcome):
    """The results of `Database.classify`: a Classification for each query, in their order.

    They stream and are kept as Results are.
    """

    def __iter__(self) -> Iterator[Classification]:
        with self._cancelled_by_ctrl_c():
            for table in self._tables(self._line):
                yield from (Classification(*row) for row in rows_of(table))

    def to_pandas(self) -> pandas.DataFrame:
        """A table with a row for each query, and the program's columns."""
        return self._data_frame(self._line)

    def write(self, output: Destination, *, header: bool | None = None) -> None:
        """Writes the program's rows to a path, where they appear only when whole, or to an open file."""
        self._write(output, self._line_for(header))

    def to_string(self, *, header: bool | None = None) -> str:
        """The text that `write` would write."""
        return self._text(self._line_for(header))

    def write_report(self, output: Destination) -> None:
        """Writes the number of queries in each clade, in Kraken's layout, to a path or an open file."""
        self._write(output, self._line.replace({"output": os.devnull}), "report")

    def _line_for(self, header: bool | None) -> CommandLine:
        return self._line if header is None else self._line.replace({"header": header})
