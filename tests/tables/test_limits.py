"""Tables that are too large are refused, in every format."""

import gzip
import zipfile
from io import BytesIO

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from pfnviz import InputError
from pfnviz.tables import arff, books, delimited, limits
from tests.tables.files import ARFF, VARIANTS, read, saved, zipped


@pytest.mark.parametrize("kind", ["clean", "xlsx", "Parquet", "ARFF"])
@pytest.mark.parametrize(("what", "limit"), [("rows", 4), ("columns", 3), ("cells", 19)])
def test_a_table_over_a_limit_is_refused(kind, what, limit, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, what, limit)
    with pytest.raises(InputError, match=f"over the limit of {limit} {what}"):
        read(ARFF if kind == "ARFF" else VARIANTS[kind])


@pytest.mark.parametrize("kind", ["gzip", "zip", "xlsx", "Parquet"])
def test_a_small_file_that_unpacks_past_the_limit_is_refused(kind, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "bytes", 100_000)
    big = b"1,2\n" * 1_000_000
    content = {
        "gzip": lambda: gzip.compress(big),
        "zip": lambda: zipped(table=big),
        "xlsx": lambda: zipped(**{"xl/workbook.xml": big}),
        "Parquet": lambda: saved(pd.DataFrame({"a": ["x" * 1000] * 1000}).to_parquet),
    }[kind]()
    assert len(content) < 100_000
    with pytest.raises(InputError, match="once unpacked"):
        read(content)


@pytest.mark.parametrize("method", ["to_csv", "to_excel", "to_parquet"])
def test_a_table_at_the_limits_is_read(method, monkeypatch):
    monkeypatch.setattr(limits, "LIMITS", limits.LIMITS | {"rows": 300, "columns": 2, "cells": 600})
    frame = pd.DataFrame({"x": range(300), "text": "two\nlines"})
    assert read(saved(getattr(frame, method), index=False)).frame.shape == (300, 2)


@pytest.mark.parametrize(("what", "limit"), [("rows", 500), ("columns", 2), ("cells", 1500)])
def test_a_workbook_is_refused_before_any_cell_is_built(what, limit, monkeypatch):
    content = saved(pd.DataFrame({"a": range(800), "b": "text", "c": 1.5}).to_excel, index=False)
    monkeypatch.setitem(limits.LIMITS, what, limit)
    monkeypatch.setattr(books, "CalamineWorkbook", None)
    with pytest.raises(InputError, match=f"over the limit of {limit:,} {what}"):
        read(content)


def test_a_small_sheet_is_read_beside_one_that_is_too_large(monkeypatch):
    book = openpyxl.Workbook()
    for row in range(400):
        book.active.append([row, 1])
    small = book.create_sheet("small")
    small.append(["a", "y"])
    small.append([1, 2])
    monkeypatch.setitem(limits.LIMITS, "rows", 100)
    assert read(saved(book.save), sheet="small").frame.to_dict("list") == {"a": [1], "y": [2]}


def test_rows_that_are_only_formatted_do_not_count(monkeypatch):
    archive = zipfile.ZipFile(BytesIO(saved(pd.DataFrame({"a": [1], "y": [2]}).to_excel, index=False)))
    ending = "".join(f'<row r="{row}"><c r="A{row}" s="0"/></row>' for row in range(3, 1000)) + "</sheetData>"
    parts = {name: archive.read(name).replace(b"</sheetData>", ending.encode()) for name in archive.namelist()}
    monkeypatch.setitem(limits.LIMITS, "rows", 100)
    assert len(read(zipped(**parts)).frame) == 1


def test_rows_of_text_are_counted_before_their_cells_are_built(monkeypatch):
    kept = []
    parse = delimited._parse
    monkeypatch.setattr(delimited, "_parse", lambda body, **options: kept.append(options) or parse(body, **options))
    monkeypatch.setattr(arff, "_row", None)
    monkeypatch.setitem(limits.LIMITS, "rows", 4)
    for content in (VARIANTS["clean"], ARFF):
        with pytest.raises(InputError, match="over the limit of 4 rows"):
            read(content)
    assert kept == [{"kept_columns": 1}]


def merged_text():
    book = openpyxl.Workbook()
    book.active.append(["n", "text"])
    for row in range(200):
        book.active.append([row, "x" * 1000 if row == 0 else None])
    book.active.merge_cells("B2:B201")
    return saved(book.save)


def repeated_bytes():
    table = pa.table({"a": pa.array([b"x" * 1000] * 1000, pa.binary(1000))})
    return saved(lambda file: parquet.write_table(table, file))


def sparse_rows():
    return f"@relation r\n@attribute a {{{'x' * 1000}, y}}\n@attribute b real\n@data\n" + "{1 2}\n" * 1000


@pytest.mark.parametrize("make", [merged_text, repeated_bytes, sparse_rows])
def test_a_text_that_is_stored_once_counts_in_every_cell(make, monkeypatch):
    content = make()
    monkeypatch.setitem(limits.LIMITS, "bytes", 100_000)
    assert len(content) < 100_000
    with pytest.raises(InputError, match="once unpacked"):
        read(content)
