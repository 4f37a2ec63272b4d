"""Tables as text. CSV and JSON carry the format's version in a last column."""

import json
from numbers import Number

import pandas as pd

FORMAT = 1
_FORMULA_STARTS = tuple("=+-@＝＋－＠")  # spreadsheets for East Asia also take the wide forms


def to_text(table: pd.DataFrame) -> str:
    """Aligned columns for a terminal, with four significant digits."""
    if table.empty:
        return " ".join(table.columns) + "\n"
    return table.to_string(index=False, float_format="{:.4g}".format) + "\n"


def to_csv(table: pd.DataFrame) -> str:
    """CSV with a header. Numbers keep all their digits. Text stays in its cell, and cannot run as a formula."""
    table = table.assign(format_version=FORMAT).rename(columns=_escape_formula)
    for place, (_, column) in enumerate(table.items()):
        if not pd.api.types.is_numeric_dtype(column):
            table.isetitem(place, column.map(_escape_formula).array)

    # The writer quotes a cell for those line breaks only that its own line ending holds, so it is given both.
    parts = table.to_csv(index=False, lineterminator="\r\n").split('"')
    parts[::2] = [unquoted.replace("\r\n", "\n") for unquoted in parts[::2]]
    return '"'.join(parts)


def to_json(table: pd.DataFrame) -> str:
    """A list with one object per row. Numbers keep all their digits, and a missing value is null."""
    table = table.assign(format_version=FORMAT).astype(object)
    rows = table.where(table.notna(), None).to_dict("records")
    return json.dumps(rows, indent=2, ensure_ascii=False) + "\n"


def _escape_formula(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula, unless an apostrophe comes first."""
    if not isinstance(cell, Number) and str(cell).lstrip().startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell
