"""The table in an xlsx file. A workbook declares the type of each cell, from which a column's type follows."""

from collections.abc import Iterator
from datetime import date

import pandas as pd

from pfnviz.errors import InputError
from pfnviz.tables import books, layout, sheets
from pfnviz.tables.cells import GAPS, MISSING, TEXT, Dialect, is_word
from pfnviz.tables.frames import with_plain_type
from pfnviz.tables.levels import spelling
from pfnviz.tables.merged import Sheet
from pfnviz.tables.numerals import Numerals, is_number

_LONG_NUMBER = 1e15  # written as a whole number, this would be taken for an identifier


def read(sheet: Sheet, header: int | None, dialect: Dialect, notes: list[str]) -> Iterator[pd.Series]:
    """A sheet's columns, under their names."""
    names, cells = sheet.table(header, notes)
    cells.check_size()
    columns = []
    column_notes: list[str] = []
    only_text = True
    as_texts = []  # the same columns, for as long as they have held nothing else
    for column in layout.named(cells.column, cells.places.tolist(), names, notes, header_was_given=bool(header)):
        texts = layout.text_cells(column)
        only_text &= len(texts) == len(column)
        if only_text:
            as_texts.append(texts)
        is_typed = column.dtype != object
        columns.append(column if is_typed else _column(column, texts, dialect, column_notes).rename(column.name))
    if only_text:
        notes.append("Every cell of the sheet is text, so the types were inferred.")
        return iter(as_texts)
    notes += column_notes
    return iter(columns)


def find_sheet(content: bytes, name: str | None, notes: list[str]) -> Sheet:
    """The sheet of this name, or else the one with the most cells in its first rows."""
    book = books.load(content, notes)
    if name is not None and name not in book.names:
        raise InputError(f"The workbook has no sheet {name!r}. It has {', '.join(map(repr, book.names))}.")
    chosen = name or max(book.names, key=book.first_values)

    note = f"Sheet: {chosen!r}."
    others = [repr(title) for title in book.names if title != chosen]
    if others:
        note += f" The others are {', '.join(others)}."
    notes.append(note)
    return sheets.assemble(chosen, book.blocks(chosen), book.merges(chosen))


def _column(cells: pd.Series, texts: pd.Series, dialect: Dialect, notes: list[str]) -> pd.Series:
    """The column in its cells' type if they share one, or else as text to infer from. `texts` are its text cells."""
    markers = {*MISSING, *dialect.missing} - set(dialect.not_missing)
    is_missing = texts.str.strip().isin(markers)
    words = texts[~is_missing]
    values = cells.drop(texts.index)

    if values.empty:
        return _text_column(texts, words, dialect, notes)
    if words.empty:
        typed = with_plain_type(values)
        if typed.dtype != object:
            found = sorted(set(texts.str.strip()) - {""})
            if found:
                notes.append(f"In column {cells.name!r}, {', '.join(map(repr, found))} was taken as missing.")
            return typed.reindex(cells.index)
    if isinstance(values.iloc[0], date) and not words.empty:
        notes.append(
            f"Column {cells.name!r} mixes dates with text such as {words.iloc[0]!r}. If a spreadsheet converted only "
            "some of its dates, it may have swapped their days and months."
        )
    return _as_texts(cells, words, dialect.decimal)


def _text_column(texts: pd.Series, words: pd.Series, dialect: Dialect, notes: list[str]) -> pd.Series:
    """A column of text cells. Numbers among them stay text if they may be codes, unless the user set a decimal mark.

    They may be codes if none has a mark between its digits, or if some differ in zeros alone, as 1.1 and 1.10 do.
    """
    distinct = words.str.strip().drop_duplicates()
    holds_numbers = not any(map(is_word, distinct)) and any(map(is_number, distinct))
    if not holds_numbers or dialect.decimal:
        return texts
    marked = distinct[distinct.str.contains("[.,\u00a0\u202f][0-9]")]
    if not marked.empty and marked.str.strip("0").is_unique:
        notes.append(f"Column {texts.name!r} holds numbers such as {marked.iloc[0]!r} that are stored as text.")
        return texts
    notes.append(f"Column {texts.name!r} is stored as text, and was kept so. To read numbers, set the decimal mark.")
    return words.reindex(texts.index).astype("category")


def _as_texts(cells: pd.Series, words: pd.Series, decimal: str | None) -> pd.Series:
    """The cells as text, with their numbers written so that inference reads them back unchanged.

    So they get the decimal mark that the `words` among them need, and 1.234, which might be 1234, becomes 1.2340.
    """
    distinct = words.str.strip().drop_duplicates()
    marks = Numerals(str(words.name), distinct[~distinct.str.lower().isin(GAPS)]).marks
    mark = decimal or (marks[0] if marks else ".")
    texts = cells.map(lambda value: _as_text(value, mark)).astype(TEXT)
    if decimal or not marks:  # nothing is left to decide, or the column is text
        return texts
    like_thousands = texts.str.fullmatch(r"-?\d{1,3}\.\d{3}") & cells.map(lambda value: isinstance(value, float))
    return texts.mask(like_thousands, texts + "0")


def _as_text(value: object, decimal: str) -> str:
    if not isinstance(value, float):
        return str(value)
    text = spelling(value) if abs(value) < _LONG_NUMBER else repr(value)
    return text.replace(".", decimal)
