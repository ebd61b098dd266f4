"""Joins the columns that the extension builds, a page at a time, into a table of pandas."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

    from ._native import _Table


def data_frame(tables: Iterable[_Table]) -> pandas.DataFrame:
    try:
        import numpy
        import pandas
    except ImportError as error:
        raise ImportError("to_pandas() needs pandas, which is not installed") from error

    types: dict[str, str] = {}
    joined: dict[str, Any] = {}
    for table in tables:
        for name, (dtype, values) in {column[0]: column[1:] for column in table}.items():
            types[name] = dtype
            joined.setdefault(name, bytearray() if isinstance(values, bytes) else []).extend(values)

    def series(name: str) -> pandas.Series:
        values = joined.pop(name)
        if isinstance(values, list):
            return pandas.Series(values, dtype=types[name])
        return pandas.Series(numpy.frombuffer(values)).astype(types[name])

    return pandas.DataFrame({name: series(name) for name in types})


def rows_of(table: _Table) -> Iterator[tuple[Any, ...]]:
    """For a table without missing integers. Other missing values are None."""

    def column(dtype: str, values: bytes | list[str | None]) -> Iterable[object]:
        if not isinstance(values, bytes):
            return values
        numbers = memoryview(values).cast("d")
        return (
            map(int, numbers) if dtype == "int64" else (None if math.isnan(one) else one for one in numbers)
        )

    return zip(*(column(dtype, values) for _, dtype, values in table), strict=True)
