"""The forms in which sequences can be given. Whatever is not a file's name becomes the bytes of a file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any, NamedTuple, Protocol, TypeAlias

from . import _native
from ._keywords import Path
from ._options import word_of
from ._records import Sequence

BYTES_OF_CHUNK = 1 << 18


class Record(Protocol):
    """Biopython's SeqRecord, or anything like it."""

    @property
    def id(self) -> str | None: ...
    @property
    def seq(self) -> object: ...


Named: TypeAlias = Sequence | Record | tuple[object, object]
Sequences: TypeAlias = (
    Path | bytes | IO[str] | IO[bytes] | Sequence | Record | Mapping[Any, Any] | Iterable[Named]
)


class Input(NamedTuple):
    name: bytes  # Of the file; or, with `chunks`, only for messages.
    chunks: Iterator[bytes] | None = None


def input_of(sequences: Any, role: str, bare_id: str) -> Input:
    """`role` names the sequences in messages, and `bare_id` is the ID of letters that come without one."""
    if hasattr(sequences, "reverse_complement") and not is_record(sequences):  # Biopython's Seq.
        sequences = [(bare_id, sequences)]
    if isinstance(sequences, str):
        text = sequences.lstrip("\ufeff").strip()
        if is_sequence(text) and not os.path.lexists(sequences):
            sequences = [(bare_id, text)]
        elif not text or text.startswith(">") or "\n" in text or "\r" in text:
            sequences = bytes_of(sequences)
    if isinstance(sequences, str | os.PathLike):
        return Input(word_of(sequences))
    return Input(f"<{role}>".encode(), chunks_of(sequences, role))


def is_sequence(text: str) -> bool:
    return not text.startswith(">") and _native.spells_sequence(bytes_of("".join(text.split())))


def is_record(item: object) -> bool:
    return isinstance(item, Sequence) or (hasattr(item, "id") and hasattr(item, "seq"))


def bytes_of(text: object) -> bytes:
    return text if isinstance(text, bytes) else str(text).encode(errors="surrogateescape")


def chunks_of(sequences: Any, role: str) -> Iterator[bytes]:
    if isinstance(sequences, bytes):
        starts = range(0, len(sequences), BYTES_OF_CHUNK)
        return (sequences[start : start + BYTES_OF_CHUNK] for start in starts)
    if is_record(sequences):
        return fasta_chunks([sequences])
    if hasattr(sequences, "items"):
        return fasta_chunks(sequences.items())
    # Biopython's parsers may have a `read` of their own, but no `readline`.
    if hasattr(sequences, "read") and hasattr(sequences, "readline"):
        return iter(lambda: bytes_of(sequences.read(BYTES_OF_CHUNK)), b"")
    if isinstance(sequences, Iterable):
        return fasta_chunks(sequences)
    raise TypeError(
        f"the {role} must be a path, a text, a file, records or pairs of ID and letters, "
        f"not {type(sequences).__name__}"
    )


def fasta_chunks(items: Iterable[object]) -> Iterator[bytes]:
    chunk = bytearray()
    for number, item in enumerate(items, 1):
        title, letters = title_and_letters(item, number)
        chunk += _native.fasta_record(bytes_of(title), bytes_of(letters), number)
        if len(chunk) >= BYTES_OF_CHUNK:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def title_and_letters(item: Any, number: int) -> tuple[object, object]:
    if isinstance(item, Sequence):
        return item.title, item.letters
    if is_record(item):
        title, letters = title_of(item), item.seq
    elif isinstance(item, tuple | list) and len(item) == 2:
        title, letters = item[0], title_and_letters(item[1], number)[1] if is_record(item[1]) else item[1]
    else:
        advice = "; enumerate() numbers bare letters" if isinstance(item, str) else ""
        raise TypeError(
            f"sequence {number} is a {type(item).__name__}, not a record or a pair of ID and letters{advice}"
        )
    # The text of None or NaN would pass for a peptide.
    if not isinstance(letters, str | bytes) and not hasattr(letters, "reverse_complement"):
        raise TypeError(f"sequence {number}: its letters are a {type(letters).__name__}, not a text")
    return title, letters


def title_of(record: Any) -> str:
    """Biopython's description holds the ID if the record was read from FASTA, and otherwise does not."""
    identifier = "" if record.id in (None, "<unknown id>") else str(record.id)
    description = " ".join(getattr(record, "description", "").splitlines())
    if not identifier or description in ("", "<unknown description>"):
        return identifier
    return description if description.split(maxsplit=1)[:1] == [identifier] else f"{identifier} {description}"
