"""`read_table`, which reads a file in any of the supported formats and says how it did so."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from pfnviz.errors import InputError, whole_number
from pfnviz.tables import arff, cells, containers, delimited, parquet, workbook

_OLD_EXCEL_START = b"\xd0\xcf\x11\xe0"
_PARQUET_START = b"PAR1"
_ARFF_START = re.compile(rb"(?:\s*+%[^\n]*\n)*+\s*@relation\b", re.IGNORECASE)
_DELIMITER_WORDS = {word: delimiter for delimiter, word in delimited.DELIMITERS.items()} | {"\\t": "\t"}


@dataclass(frozen=True, eq=False)
class Table:
    """A table as it was read. `notes` says how, and what was left out or is in doubt."""

    frame: pd.DataFrame
    notes: list[str]
    _call: str = field(default="", repr=False)  # the Python that gives this table, which snippets show

    def __repr__(self) -> str:
        return self._call


def read_table(
    source: str | os.PathLike[str] | IO[Any],
    *,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
    missing: Sequence[str] = (),
    not_missing: Sequence[str] = (),
) -> Table:
    """Read CSV, TSV, xlsx, Parquet or ARFF, from a path or an open file. The content decides the format.

    What is not given is found out: the `delimiter`, the `decimal` mark ("." or ","), the `encoding`, the row of the
    `header` (from 1; 0 for none) and the `sheet`. `missing` adds to the texts that stand for a missing value, and
    `not_missing` takes from them.
    """
    missing = _as_texts(missing)
    not_missing = _as_texts(not_missing)
    given = {
        "delimiter": delimiter,
        "decimal": decimal,
        "encoding": encoding,
        "header": header,
        "sheet": sheet,
        "missing": missing or None,
        "not_missing": not_missing or None,
    }
    delimiter = _delimiter_character(delimiter)
    if decimal not in (None, ".", ","):
        raise InputError(f"decimal must be '.' or ',', not {decimal!r}.")
    if header is not None:
        header = whole_number("header", header, 0)

    notes: list[str] = []
    dialect = cells.Dialect(delimiter, decimal, missing, not_missing)
    format_name, columns, delimiter = _columns(source, encoding, sheet, header, dialect, notes)
    frame = cells.typed(columns, replace(dialect, delimiter=delimiter), notes)
    return Table(frame, [_summary(frame, format_name), *notes], _as_call(source, given))


def _columns(
    source: containers.Source,
    encoding: str | None,
    sheet: str | None,
    header: int | None,
    dialect: cells.Dialect,
    notes: list[str],
) -> tuple[str, Iterator[pd.Series], str | None]:
    """The name of the file's format, its columns, and its delimiter if it has one.

    The file's bytes are let go as soon as its cells are found, as they take about as much memory as the table.
    """
    content = containers.load(source)
    if not content or content.isspace():
        raise InputError("The file is empty.")
    if content.startswith(_OLD_EXCEL_START):
        raise InputError("This is an old or password-protected Excel file. Save it as xlsx or CSV.")

    if containers.is_workbook(content):
        with _reading("xlsx") as format_name:
            chosen = workbook.find_sheet(content, sheet, notes)
            del content
            return format_name, workbook.read(chosen, header, dialect, notes), None
    if content.startswith(_PARQUET_START):
        with _reading("Parquet") as format_name:
            return format_name, parquet.read(content, notes), None
    content = containers.as_utf8(content, encoding, notes)
    if _ARFF_START.match(content):
        with _reading("ARFF") as format_name:
            tokens = arff.find_tokens(content)
            del content
            return format_name, arff.read(tokens, notes), None
    body = delimited.find_body(content, dialect.delimiter, header, notes)
    del content
    return "delimited text", delimited.read(body, notes, header_was_given=bool(header)), body.delimiter


@contextmanager
def _reading(format_name: str) -> Iterator[str]:
    """Turn any failure inside into an `InputError` that names the format."""
    try:
        yield format_name
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each library fails on a damaged file in its own ways
        raise InputError(f"The file cannot be read as {format_name}: {error}") from error


def _as_texts(values: object) -> list[str]:
    """One value or several, as a list of texts."""
    listed = np.ravel(np.array(values, dtype=object))
    return [str(value).strip() for value in listed]


def _delimiter_character(given: str | None) -> str | None:
    """The character for a word such as "tab". Otherwise a tab or any printable ASCII but the quotation mark will do."""
    if given is None:
        return None
    delimiter = _DELIMITER_WORDS.get(given, given)
    if not (isinstance(delimiter, str) and re.fullmatch(r"[\t !#-~]", delimiter)):
        words = ", ".join(_DELIMITER_WORDS)
        raise InputError(f"delimiter must be one character, or one of {words}; not {delimiter!r}.")
    return delimiter


def _summary(frame: pd.DataFrame, format_name: str) -> str:
    rows, columns = frame.shape
    numeric = frame[:0].select_dtypes("number", exclude="timedelta").shape[1]
    missing = frame.isna().sum().sum()
    return (
        f"Read as {format_name}: {rows:,} rows and {columns:,} columns, {numeric:,} of them numeric. "
        f"Missing values: {missing:,}."
    )


def _as_call(source: containers.Source, options: Mapping[str, object]) -> str:
    """The call of `read_table` with these options, as Python. It names the file without its folder."""
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "table.csv")
    arguments = [repr(Path(str(path)).name)]
    arguments += [f"{name}={value!r}" for name, value in options.items() if value is not None]
    return f"pfnviz.read_table({', '.join(arguments)})"
