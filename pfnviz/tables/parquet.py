"""Parquet files, with the types that they declare."""

import io
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
from pyarrow import parquet, types

from pfnviz.errors import InputError
from pfnviz.tables import layout, limits
from pfnviz.tables.cells import LARGEST_EXACT, TEXT
from pfnviz.tables.frames import with_plain_type

_DATA_SHARE = 4  # Parquet's data may be this many times the limit in bytes, as every number takes 8
_WHOLE_NUMBERS = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}  # a gap must not turn them into floats


def read(content: bytes, notes: list[str]) -> Iterator[pd.Series]:
    """The file's columns. Its size is checked before it is unpacked. An index that has a name becomes a column."""
    metadata = parquet.read_metadata(io.BytesIO(content))
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    rows = sum(group.num_rows for group in groups)
    unpacked = sum(group.total_byte_size for group in groups)
    limits.check(rows=rows, columns=metadata.num_columns, bytes=unpacked / _DATA_SHARE)

    schema = metadata.schema.to_arrow_schema()
    limits.check(bytes=rows * sum(field.type.byte_width for field in schema if types.is_fixed_size_binary(field.type)))
    nested = [field.name for field in schema if types.is_nested(field.type)]
    if nested:
        raise InputError(f"Column {nested[0]!r} holds lists or records. Leave it out, or flatten it.")

    # A repeated text is stored once and may unpack to any size, so texts are read as categories.
    plain = [field.name for field in schema if not types.is_dictionary(field.type)]
    table = parquet.ParquetFile(io.BytesIO(content), read_dictionary=plain).read(use_threads=False)
    frame = table.to_pandas(split_blocks=True, use_threads=False)  # this shares the table's memory where it can
    limits.check(bytes=sum(_total_characters(column) for _, column in frame.items() if column.dtype == "category"))

    frame = frame.reset_index(drop=not any(frame.index.names))
    columns = [_as_declared(_with_whole_numbers(column, table)) for _, column in frame.items()]
    return layout.named(columns.__getitem__, range(len(columns)), [str(name) for name in frame.columns], notes)


def _with_whole_numbers(column: pd.Series, table: pa.Table) -> pd.Series:
    """The column with its long whole numbers exact, if a gap among them has made floats of them."""
    place = table.schema.get_field_index(column.name) if isinstance(column.name, str) else -1
    if column.dtype != float or place < 0 or table[place].type not in _WHOLE_NUMBERS:
        return column
    if not column.abs().max() >= LARGEST_EXACT:
        return column
    return table[place].to_pandas(types_mapper=_WHOLE_NUMBERS.get)


def _total_characters(categorical: pd.Series) -> int:
    counts = categorical.value_counts()
    lengths = counts.index.astype(str).str.len()
    return counts.mul(lengths).sum()


def _as_declared(column: pd.Series) -> pd.Series:
    """Text as categories, and a number of single precision by its decimal digits, so that 0.1 stays 0.1."""
    if pd.api.types.infer_dtype(column) in ("string", "bytes"):
        return column.astype("category")
    if column.dtype == object and _holds_identifiers(column):
        return column.map(str, na_action="ignore").astype("category")
    if column.dtype.kind == "f" and column.dtype.itemsize < 8:
        return column.astype(TEXT).astype("Float64").astype(float)
    return column


def _holds_identifiers(column: pd.Series) -> bool:
    """Whether the objects have no plain type, as UUIDs, or would merge in it, as decimals of twenty digits."""
    plain = with_plain_type(column)
    return plain.dtype == object or plain.nunique() < column.nunique()
