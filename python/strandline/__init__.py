"""Exact search of protein and DNA databases, on an NVIDIA GPU or any CPU.

db = strandline.Database("proteins.sdb")
for result in db.search("queries.fa", top=5, evalue=1e-5):
    for hit in result.hits:
        print(result.query.id, hit.id, hit.score, hit.evalue, hit.alignments[0].cigar)
"""

from . import _native
from ._database import Database, align
from ._errors import (
    DatabaseError,
    Error,
    GpuError,
    InputError,
    OutOfMemoryError,
    OutputError,
    StrandlineWarning,
    UsageError,
)
from ._inputs import Sequences
from ._keywords import (
    AlignOptions,
    BuildOptions,
    ClassifyOptions,
    DatabaseOptions,
    LayoutOptions,
    SearchOptions,
)
from ._records import Alignment, Classification, Hit, QueryResult, Sequence
from ._results import Classifications, Destination, Results

__version__: str = _native.VERSION
__all__ = [
    "AlignOptions",
    "Alignment",
    "BuildOptions",
    "Classification",
    "Classifications",
    "ClassifyOptions",
    "Database",
    "DatabaseError",
    "DatabaseOptions",
    "Destination",
    "Error",
    "GpuError",
    "Hit",
    "InputError",
    "LayoutOptions",
    "OutOfMemoryError",
    "OutputError",
    "QueryResult",
    "Results",
    "SearchOptions",
    "Sequence",
    "Sequences",
    "StrandlineWarning",
    "UsageError",
    "align",
]
