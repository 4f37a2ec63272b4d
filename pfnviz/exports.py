"""Tables as text. CSV and JSON carry the format's version in a last column."""

import json

import pandas as pd

FORMAT = 1


def to_text(table: pd.DataFrame) -> str:
    if table.empty:
        return " ".join(table.columns) + "\n"
    return table.to_string(index=False, float_format="{:.4g}".format) + "\n"


def to_csv(table: pd.DataFrame) -> str:
    return table.assign(format_version=FORMAT).to_csv(index=False, lineterminator="\n")


def to_json(table: pd.DataFrame) -> str:
    """A list with one object per row. Numbers keep all their digits, and a missing value is null."""
    rows = table.assign(format_version=FORMAT).astype(object)
    return json.dumps(rows.where(rows.notna(), None).to_dict("records"), indent=2, ensure_ascii=False) + "\n"
