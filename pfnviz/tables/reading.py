"""`read_table`."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from pfnviz.errors import InputError, whole_number
from pfnviz.tables import cells, containers, delimited, formats

_ARFF = re.compile(r"(?:\s*%[^\n]*\n)*\s*@relation\b", re.IGNORECASE)
_WORDS = {word: delimiter for delimiter, word in delimited.DELIMITERS.items()} | {"\\t": "\t"}


@dataclass(frozen=True, eq=False)
class Table:
    """A table as it was read. `notes` says how, and what was left out or is in doubt."""

    frame: pd.DataFrame
    notes: list[str]
    _call: str = field(default="", repr=False)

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
    missing, not_missing = (
        [str(text).strip() for text in np.ravel(np.array(texts, object))] for texts in (missing, not_missing)
    )
    given = {"delimiter": delimiter, "decimal": decimal, "encoding": encoding, "header": header, "sheet": sheet}
    delimiter = _WORDS.get(delimiter or "", delimiter)
    if delimiter is not None and not (isinstance(delimiter, str) and re.fullmatch(r"[\t !#-~]", delimiter)):
        raise InputError(f"delimiter must be one character, or one of {', '.join(_WORDS)}; not {delimiter!r}.")
    if decimal not in (None, ".", ","):
        raise InputError(f"decimal must be '.' or ',', not {decimal!r}.")
    header = header if header is None else whole_number("header", header, 0)
    content, notes = containers.load(source), list[str]()
    if not content.strip():
        raise InputError("The file is empty.")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old or password-protected Excel file. Save it as xlsx or CSV.")
    if containers.is_workbook(content):
        kind, texts, delimiter = "xlsx", formats.workbook(content, sheet, header, notes), None
    elif content.startswith(b"PAR1"):
        kind, texts, delimiter = "Parquet", formats.parquet(content, notes), None
    elif _ARFF.match(text := containers.decode(content, encoding, notes)):
        kind, texts, delimiter = "ARFF", formats.arff(text, notes), None
    else:
        kind, (texts, delimiter) = "delimited text", delimited.read(text, delimiter, header, notes)
    if texts.empty:
        raise InputError("The table has no rows.")
    frame = cells.typed(
        texts, cells.Dialect(delimiter, decimal, missing, not_missing, texts.attrs.get("categories", ())), notes
    )
    numeric, gaps = frame.select_dtypes("number").shape[1], frame.isna().sum().sum()
    summary = f"Read as {kind}: {len(frame):,} rows and {frame.shape[1]:,} columns, {numeric:,} of them numeric."
    name = Path(str(source if isinstance(source, str | os.PathLike) else getattr(source, "name", "table.csv"))).name
    options = [
        f"{key}={value!r}"
        for key, value in (given | {"missing": missing or None, "not_missing": not_missing or None}).items()
        if value is not None
    ]
    call = f"pfnviz.read_table({', '.join([repr(name), *options])})"
    return Table(frame, [f"{summary} Missing values: {gaps:,}.", *notes], call)
