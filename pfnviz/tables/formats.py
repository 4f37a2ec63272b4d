"""Workbooks, Parquet and ARFF, as cells of text under their names.

The columns that a file declares to be categories are listed in the frame's `attrs`.
"""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from pfnviz.errors import InputError
from pfnviz.tables import layout, limits

_TEXT = "string[pyarrow]"


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # each library fails on a damaged file in its own ways
        raise InputError(f"The file cannot be read as {kind}: {error}") from error


def _text(value: Any) -> str:
    return "" if value is None else str(value)


def _with_categories(cells: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    cells.attrs["categories"] = names
    return cells


def workbook(content: bytes, sheet: str | None, header: int | None, notes: list[str]) -> pd.DataFrame:
    """By default, the sheet with the most cells in its first rows. A formula gives its saved value."""
    import openpyxl

    with _reading("a workbook"), warnings.catch_warnings(action="ignore"):
        pages = {
            page.title: page for page in openpyxl.load_workbook(io.BytesIO(content), True, data_only=True).worksheets
        }
        if sheet is not None and sheet not in pages:
            raise InputError(f"The workbook has no sheet {sheet!r}. It has {', '.join(map(repr, pages))}.")
        for page in pages.values():
            page.reset_dimensions()  # what the file declares is often wrong
        starts = {name: page.iter_rows(max_row=layout.SAMPLE_ROWS, values_only=True) for name, page in pages.items()}
        sheet = sheet or max(pages, key=lambda name: sum(value is not None for row in starts[name] for value in row))
        others = ", ".join(repr(name) for name in pages if name != sheet)
        notes.append(f"Sheet: {sheet!r}." + f" The others are {others}." * bool(others))
        rows, width = list[list[str]](), 0
        for values in pages[sheet].iter_rows(values_only=True):
            row = list(map(_text, values))
            while row and not row[-1]:
                row.pop()
            if row or len(rows) < layout.SAMPLE_ROWS:
                rows.append(row)
                limits.check(rows=len(rows), columns=(width := max(width, len(row))))
    for row in rows:
        row += [""] * (width - len(row))
    names, start = layout.find_header(rows[: layout.SAMPLE_ROWS], header, notes)
    return layout.named(pd.DataFrame(rows[start:], columns=range(width)).astype(_TEXT), names, notes)


def parquet(content: bytes, notes: list[str]) -> pd.DataFrame:
    from pyarrow import parquet, types

    with _reading("Parquet"):
        about = parquet.read_metadata(io.BytesIO(content))
        unpacked = sum(about.row_group(index).total_byte_size for index in range(about.num_row_groups))
        limits.check(rows=about.num_rows, columns=about.num_columns, bytes=unpacked / 4)  # a number takes 8 bytes
        schema = about.schema.to_arrow_schema()
        if nested := [field.name for field in schema if types.is_nested(field.type)]:
            raise InputError(f"Column {nested[0]!r} holds lists or records. Leave it out, or flatten it.")
        frame = parquet.ParquetFile(io.BytesIO(content), read_dictionary=schema.names).read().to_pandas()
        texts = frame.select_dtypes("category")  # a repeated text is stored once, and may unpack to any size
        limits.check(
            bytes=sum(
                column.value_counts().mul(column.value_counts().index.astype(str).str.len()).sum()
                for _, column in texts.items()
            )
        )
        frame = frame.reset_index(drop=not any(frame.index.names))
        cells = frame.set_axis(range(frame.shape[1]), axis=1).astype(_TEXT)
    declared = [field.name for field in schema if types.is_dictionary(field.type)]
    return _with_categories(layout.named(cells, list(map(str, frame.columns)), notes), declared)


def arff(text: str, notes: list[str]) -> pd.DataFrame:
    import arff

    limits.check(rows=text.count("\n") - (columns := text.lower().count("@attribute")) - 1000, columns=columns)
    with _reading("ARFF"):
        # The library knows no dates, and refuses a nominal value in another case or with stray spaces.
        head, _, body = re.split(r"(?im)^\s*(@data)\b", text, maxsplit=1)
        nominals = ["{" in line for line in re.findall(r"(?im)^\s*@attribute.*", head)]
        head = re.sub(r"""(?im)^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|[^\s{]+))\s*(?:date\b|\{).*$""", r"\1 string", head)
        sparse = body.lstrip().startswith("{")
        content = arff.loads(text if sparse else f"{head}\n@data{body}")
    cells = pd.DataFrame([list(map(_text, row)) for row in content["data"]], columns=range(len(content["attributes"])))
    names = [name for name, _ in content["attributes"]]
    declared = [name for name, nominal in zip(names, nominals, strict=True) if nominal]
    return _with_categories(layout.named(cells.astype(_TEXT), names, notes), declared)
