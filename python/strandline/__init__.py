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
from ._records import Alignment, Classification, Hit, QueryResult, Sequence
from ._results import Classifications, Results

__version__: str = _native.VERSION
__all__ = [
    "Alignment",
    "Classification",
    "Classifications",
    "Database",
    "DatabaseError",
    "Error",
    "GpuError",
    "Hit",
    "InputError",
    "OutOfMemoryError",
    "OutputError",
    "QueryResult",
    "Results",
    "Sequence",
    "StrandlineWarning",
    "UsageError",
    "align",
]

# Tracebacks and pickles then have the public names, which outlast any change of the private modules.
for _name in __all__:
    globals()[_name].__module__ = __name__
