"""The forms in which sequences can be given. Whatever is not a file's name becomes the bytes of a file."""

from __future__ import annotations

import itertools
import numbers
import os
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping, MutableSequence, MutableSet
from typing import Any, NamedTuple, Protocol, TypeAlias

from . import _native
from ._errors import InputError
from ._keywords import Identified, Path
from ._options import is_path, word_of
from ._records import Sequence

BYTES_OF_CHUNK = 1 << 18
VIEWS_OF_DICT: tuple[object, ...] = ({}.keys(), {}.values(), {}.items())
# Containers that are in memory and may change. Others, such as SeqIO.index, may be too large to copy.
CHANGEABLE: tuple[type, ...] = (MutableSequence, MutableSet, dict, *map(type, VIEWS_OF_DICT))
# In any case and with gaps. A short text with a dot is more likely a file's name.
LOOSE_LETTERS = re.compile(r"[A-Za-z*\s-]{2,}|[A-Za-z*.~\s-]{60,}")
ADVICE_FOR_LETTERS = 'if these are letters, write them in capitals without gaps, or as [("name", letters)]'


class Record(Identified, Protocol):
    """Biopython's SeqRecord, or anything like it."""

    @property
    def seq(self) -> object: ...


class Readable(Protocol):
    """A file that is open for text or for bytes."""

    def read(self, size: int, /) -> str | bytes: ...
    def readline(self) -> str | bytes: ...


Item: TypeAlias = Sequence | Record | tuple[object, object] | str
Sequences: TypeAlias = Path | bytes | Readable | Sequence | Record | Mapping[Any, Any] | Iterable[Item]


class Input(NamedTuple):
    name: bytes  # Of the file; or, with `chunks`, only for messages.
    chunks: Iterator[bytes] | None = None


def input_of(sequences: Any, role: str, bare_id: str) -> Input:
    """`role` names the sequences in messages, and `bare_id` is the ID of letters that come without one."""
    if is_seq(sequences):
        sequences = [(bare_id, sequences)]
    if isinstance(sequences, str):
        text = sequences.lstrip("\ufeff").strip()
        if is_sequence(text) and not os.path.lexists(sequences):
            sequences = [(bare_id, text)]
        elif not text or text.startswith(">") or "\n" in text or "\r" in text:
            sequences = bytes_of(sequences)
    if isinstance(sequences, str | os.PathLike):
        return Input(file_name(sequences))
    return Input(f"<{role}>".encode(), chunks_of(sequences, role, bare_id))


def inputs_to_pack(sequences: Any) -> tuple[tuple[bytes, ...], Iterator[bytes] | None]:
    """Like an Input, but there may be several files. The first item tells whether they are."""
    is_single = is_path(sequences) or is_record(sequences) or is_seq(sequences) or is_file(sequences)
    if isinstance(sequences, Iterable) and not is_single and not hasattr(sequences, "items"):
        rest = iter(sequences)
        first = list(itertools.islice(rest, 1))
        items = itertools.chain(first, rest)
        if first and is_path(first[0]) and not is_bare(first[0]):
            return tuple(map(file_name, items)), None
        if not isinstance(sequences, tuple):
            sequences = items
    name, chunks = input_of(sequences, "sequences", "sequence")
    return (name,), chunks


def file_name(path: Any) -> bytes:
    if not is_path(path):
        raise TypeError(f"a {type(path).__name__} cannot be among paths")
    name = word_of(path)
    could_be_letters = isinstance(path, str) and LOOSE_LETTERS.fullmatch(path)
    if could_be_letters and not os.path.lexists(name) and not _native.is_database(name):
        raise InputError(f"{reprlib.repr(path)}: no such file; {ADVICE_FOR_LETTERS}")
    return name


def id_of(item: Any) -> bytes:
    identifier = getattr(item, "id", item)
    # Numbers are the IDs that enumerate() gives.
    if not isinstance(identifier, str | bytes | numbers.Integral):
        raise TypeError(f"an ID must be a text, or have one as its `id`, and not be a {type(item).__name__}")
    return word_of(identifier)


def ids_of(items: Any) -> list[bytes]:
    """Of one item, or of many."""
    refuse_table(items, "one of its columns")
    is_one = is_path(items) or is_record(items) or not isinstance(items, Iterable)
    return list(map(id_of, [items] if is_one else items))


def refuse_table(value: object, instead: str) -> None:
    """Going through a table gives its columns, not its rows."""
    if hasattr(value, "columns"):
        raise TypeError(f"a {type(value).__name__} cannot be given whole; give {instead}")


def is_sequence(text: str) -> bool:
    return not text.startswith(">") and _native.spells_sequence(bytes_of("".join(text.split())))


def is_seq(item: object) -> bool:
    """Whether it is Biopython's Seq."""
    return hasattr(item, "reverse_complement") and not is_record(item)


def is_bare(item: object) -> bool:
    return is_sequence(item) if isinstance(item, str) else is_seq(item)


def is_record(item: object) -> bool:
    return isinstance(item, Sequence) or (hasattr(item, "id") and hasattr(item, "seq"))


def is_file(value: object) -> bool:
    """Biopython's parsers may have a `read` of their own, but no `readline`."""
    return hasattr(value, "read") and hasattr(value, "readline")


def bytes_of(text: object) -> bytes:
    return text if isinstance(text, bytes) else str(text).encode(errors="surrogateescape")


def chunks_of(sequences: Any, role: str, bare_id: str) -> Iterator[bytes]:
    refuse_table(sequences, 'two of its columns, as in zip(table["id"], table["letters"])')
    if isinstance(sequences, bytes):
        starts = range(0, len(sequences), BYTES_OF_CHUNK)
        return (sequences[start : start + BYTES_OF_CHUNK] for start in starts)
    if is_file(sequences):
        return iter(lambda: bytes_of(sequences.read(BYTES_OF_CHUNK)), b"")
    if is_record(sequences):
        sequences = [sequences]
    if not isinstance(sequences, Iterable) and not hasattr(sequences, "items"):
        raise TypeError(
            f"the {role} must be a path, a text, a file, records or pairs of ID and letters, "
            f"not {type(sequences).__name__}"
        )
    if is_one_pair(sequences):
        raise TypeError(
            f"a tuple of ID and letters must be in a list, as in [({reprlib.repr(sequences[0])}, letters)]"
        )
    items = sequences.items() if hasattr(sequences, "items") else sequences
    pairs = (title_and_letters(item, number, bare_id) for number, item in enumerate(items, 1))
    # The search reads on after it has returned. Arrays and series have `tolist`.
    may_change = isinstance(sequences, CHANGEABLE) or hasattr(sequences, "tolist")
    return fasta_chunks(list(pairs) if may_change else pairs)


def is_one_pair(value: Any) -> bool:
    """An ID in capitals would pass for a peptide, so this holds for two bare sequences too."""
    if not isinstance(value, tuple) or len(value) != 2 or not isinstance(value[0], str | int):
        return False
    return is_seq(value[1]) or (isinstance(value[1], str) and not os.path.lexists(value[1]))


def fasta_chunks(pairs: Iterable[tuple[object, object]]) -> Iterator[bytes]:
    chunk = bytearray()
    for number, (title, letters) in enumerate(pairs, 1):
        chunk += _native.fasta_record(bytes_of(title), bytes_of(letters), number)
        if len(chunk) >= BYTES_OF_CHUNK:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def title_and_letters(item: Any, number: int, bare_id: str) -> tuple[object, object]:
    if isinstance(item, Sequence):
        return item.title, item.letters
    if is_record(item):
        title, letters = title_of(item), item.seq
    elif isinstance(item, tuple | list) and len(item) == 2:
        title, letters = item
        if is_record(letters):
            _, letters = title_and_letters(letters, number, bare_id)
    elif is_bare(item):
        title, letters = f"{bare_id}_{number}", item
    else:
        raise TypeError(f"sequence {number} {fault_of(item)}")
    # The text of None or NaN would pass for a peptide.
    if not isinstance(letters, str | bytes) and not is_seq(letters):
        raise TypeError(f"sequence {number}: its letters are a {type(letters).__name__}, not a text")
    return title, letters


def fault_of(item: object) -> str:
    if isinstance(item, str) and LOOSE_LETTERS.fullmatch(item) and not os.path.lexists(item):
        return f"is {reprlib.repr(item)}; {ADVICE_FOR_LETTERS}"
    if isinstance(item, str | os.PathLike):
        return f"is {reprlib.repr(os.fspath(item))}, not letters; if it is a path, give one file to each call"
    return f"is a {type(item).__name__}, not letters, a record or a pair of ID and letters"


def title_of(record: Any) -> str:
    """Biopython's description holds the ID if the record was read from FASTA, and otherwise does not."""
    identifier = "" if record.id in (None, "<unknown id>") else str(record.id)
    description = " ".join(getattr(record, "description", "").splitlines())
    if not identifier or description in ("", "<unknown description>"):
        return identifier
    return description if description.split(maxsplit=1)[:1] == [identifier] else f"{identifier} {description}"
