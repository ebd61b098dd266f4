"""What a search finds, as plain values that can be compared, hashed and pickled."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from . import _native


@dataclass(frozen=True, slots=True)
class Sequence:
    """A query, or a sequence of a database. It can itself be searched.

    Attributes:
        id: The first word of the title.
        title: The whole header line, without its ">".
        letters: With their lower case.
    """

    id: str
    title: str = field(repr=False)
    letters: str = field(repr=False)

    def __len__(self) -> int:
        return len(self.letters)


@dataclass(frozen=True, slots=True)
class Alignment:
    """One local alignment of a query and a subject, which BLAST calls an HSP.

    Positions are those of Python's slices: they count from 0, leave out the end, and lie on the forward
    strand, so `letters[query_start:query_end]` is the aligned part. A translated side counts bases. Tables
    and reports have BLAST's positions, which count from 1, include the end and descend on a minus strand.

    The rows and the CIGAR run as in BLAST's reports. A side with a negative frame is reverse-complemented, so
    its row runs from its end down to its start. For DNA against DNA that side is the subject: the CIGAR
    follows the query, and on a minus strand it is the reverse of SAM's and PAF's.

    Attributes:
        score: The raw score.
        bit_score, evalue: None if the scoring has no statistics.
        query_frame, subject_frame: 0 for a protein, and -3 to 3 for a translated side. DNA against DNA has
            query frame 1, and subject frame 1 or -1.
        identities, positives, gaps: Numbers of columns.
        gap_opens: The number of runs of gaps.
        cigar: Of M, I (only the query has a letter) and D, in the order of the columns.
        aligned_query, aligned_subject: The rows, in upper case and with "-" for gaps.
    """

    score: int
    bit_score: float | None
    evalue: float | None
    query_start: int
    query_end: int
    subject_start: int
    subject_end: int
    query_frame: int
    subject_frame: int
    identities: int
    positives: int
    gaps: int
    gap_opens: int
    cigar: str
    aligned_query: str = field(repr=False)
    aligned_subject: str = field(repr=False)

    @property
    def length(self) -> int:
        """The number of columns."""
        return len(self.aligned_query)

    @property
    def mismatches(self) -> int:
        """The columns with two different letters."""
        return self.length - self.identities - self.gaps

    @property
    def percent_identity(self) -> float:
        """The share of the columns that are identical, from 0 to 100."""
        return self.identities / self.length * 100

    @property
    def strand(self) -> Literal["+", "-"]:
        """Minus if the two sequences run against each other."""
        return "-" if (self.query_frame < 0) != (self.subject_frame < 0) else "+"


@dataclass(frozen=True, slots=True)
class Hit:
    """A subject that a query found.

    Attributes:
        id: The first word of the title.
        title: The subject's whole header line.
        length: Its number of letters.
        taxids: The numbers of its taxa, if the database has them.
        alignments: At least one, best first.
    """

    id: str
    title: str = field(repr=False)
    length: int
    taxids: tuple[int, ...]
    alignments: tuple[Alignment, ...]

    @property
    def score(self) -> int:
        """The raw score of the best alignment."""
        return self.alignments[0].score

    @property
    def bit_score(self) -> float | None:
        """That of the best alignment."""
        return self.alignments[0].bit_score

    @property
    def evalue(self) -> float | None:
        """That of the best alignment."""
        return self.alignments[0].evalue

    def __repr__(self) -> str:
        evalue = "" if self.evalue is None else f", evalue {self.evalue:.2g}"
        return f"<Hit {self.id!r}: score {self.score}{evalue}>"


@dataclass(frozen=True, slots=True)
class QueryResult:
    """A query and its hits.

    Attributes:
        query: The query as it was searched.
        hits: Best first.
        truncated: Whether `top` left out further subjects that reached the threshold.
        iterations: The number of rounds that were searched.
        converged: Whether an iterated search ended because it found no new subject.
    """

    query: Sequence
    hits: tuple[Hit, ...] = field(repr=False)
    truncated: bool
    iterations: int
    converged: bool


@dataclass(frozen=True, slots=True)
class Classification:
    """The taxon that a query is from. The fields are the columns of `strandline classify`.

    Attributes:
        query_id: The first word of the query's title.
        taxid: The taxon's number, or 0 if the query is unclassified.
        rank: None if the database does not know it.
        name: The taxon's name, or "unclassified".
        lineage: The names from the top down, joined by ";".
        percent_identity: The best of the alignments that count; None without one.
        subjects: The number of subjects that the verdict rests on.
    """

    query_id: str
    taxid: int
    rank: str | None
    name: str
    lineage: str
    percent_identity: float | None
    subjects: int


def hits_on(page: _native.Page, result: int) -> tuple[Hit, ...]:
    return tuple(
        Hit(identifier, title, length, taxids, tuple(Alignment(*fields) for fields in alignments))
        for identifier, title, length, taxids, alignments in page.hits(result)
    )


def results_on(page: _native.Page) -> Iterator[QueryResult]:
    for result, (query, truncated, iterations, converged) in enumerate(page.results()):
        yield QueryResult(Sequence(*query), hits_on(page, result), truncated, iterations, converged)
