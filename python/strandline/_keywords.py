"""The keywords' types, for editors and type checkers. A test compares them with the program's tables."""

import os
import sys
from collections.abc import Iterable
from typing import Literal, Protocol, TypeAlias, TypedDict

if sys.version_info >= (3, 11):
    from typing import Unpack as Unpack
else:
    from typing_extensions import Unpack as Unpack

Path: TypeAlias = str | os.PathLike[str]
SequenceType = Literal["protein", "dna"]


class Identified(Protocol):
    """A Hit, a Sequence or a record of Biopython's, which stands for its ID."""

    @property
    def id(self) -> str | None: ...


Id: TypeAlias = str | Identified


class Quiet(TypedDict, total=False):
    quiet: bool | None


class HostOptions(Quiet, total=False):
    threads: int | None
    memory: int | str | None


class DatabaseOptions(HostOptions, total=False):
    db_type: SequenceType | None
    device: Literal["auto", "cpu", "gpu"] | None
    gpus: int | str | Iterable[int] | None
    gpu_memory: int | str | None
    gpu_arithmetic: Literal["auto", "dpx", "half"] | None


class BuildOptions(HostOptions, total=False):
    type: SequenceType | None
    title: str | None
    taxonomy: Path | None
    taxon_map: Path | Iterable[Path] | None
    lineages: Path | Iterable[Path] | None


class CommonOptions(Quiet, total=False):
    output: Path | None
    header: bool | None
    evalue: float | None
    min_score: int | None
    max_hsps: int | None
    fast: bool | None
    faster: bool | None
    fastest: bool | None
    word_size: int | None
    query_type: SequenceType | Literal["msa"] | None
    translate: bool | None
    strand: Literal["both", "plus", "minus"] | None
    query_gencode: int | None
    db_gencode: int | None
    matrix: Path | None
    match: int | None
    mismatch: int | None
    gap_open: int | None
    gap_extend: int | None
    ungapped: bool | None


class FormatOptions(TypedDict, total=False):
    outfmt: str | int | None
    also: str | Iterable[str] | None
    no_hit_rows: bool | None


class DatabaseSearchOptions(CommonOptions, total=False):
    ids: Path | Iterable[Id] | None
    exclude_ids: Path | Iterable[Id] | None
    taxa: int | str | Iterable[int | str] | None
    exclude_taxa: int | str | Iterable[int | str] | None
    stats: Path | None
    top: int | None
    dbsize: float | None
    min_identity: float | None
    min_query_cover: float | None
    min_subject_cover: float | None
    comp_stats: Literal[0, 1, 2] | None
    mask: Literal["none", "auto", "lowercase"] | None
    iterations: int | None
    inclusion: float | None
    check_recall: int | None


class SearchOptions(DatabaseSearchOptions, FormatOptions, total=False):
    per_locus: int | None
    max_mismatches: int | None
    no_self: bool | None
    max_pair_identity: float | None
    max_rows: int | None


class ClassifyOptions(DatabaseSearchOptions, total=False):
    within: float | None
    report: Path | None


class AlignOptions(CommonOptions, FormatOptions, total=False):
    db_type: SequenceType | None
    threads: int | None


class LayoutOptions(TypedDict, total=False):
    """Those of `search` that can still be chosen when its results are written."""

    header: bool | None
    no_hit_rows: bool | None
    max_pair_identity: float | None
    max_rows: int | None
