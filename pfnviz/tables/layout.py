"""Where the table lies among a file's rows: titles, the header, empty rows and row names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pfnviz.errors import InputError
from pfnviz.tables.cells import MISSING, TEXT, is_word
from pfnviz.tables.numerals import is_number

SAMPLE_ROWS = 200  # the layout is judged by this many rows
_FULL_SHARE = 0.6  # a full row fills this share of the cells that the median row fills
_HEADER_CANDIDATES = 3  # full rows among which the header is sought, as a title may have delimiters in it
_ALIKE_SHARE = 0.2  # numbers are names only if less than this share of the cells below are like them
_EXCERPT_LENGTH = 60
_LISTED_TITLES = 5
_TOTAL = r"(?i)\s*(?:grand )?(?:totals?|sum|summe):?\s*"
_ROW_NAME_HEADINGS = ("", "Unnamed: 0")  # pandas gives the second to a nameless first column
_SURVEY_RECORD = '{"ImportId":'  # Qualtrics writes names, then questions, and then a row of these
_YEAR = r"(?:19|20)\d\d"

Row = Sequence[str]
ColumnAt = Callable[[int], pd.Series]  # gives the column at a place in the file, with its rows labelled from 0


def usual_width(rows: Sequence[Row]) -> int:
    """The most common number of cells among the rows that fill at least two. In a tie, the larger wins."""
    widths = Counter(len(row) for row in rows if _filled_cells(row) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def find_header(rows: Sequence[Row], header: int | None, notes: list[str]) -> tuple[Row, int]:
    """The columns' names, which may be none, and the index of the row at which the data begin.

    `header` counts from 1. It is 0 if there is no header, and None if it is to be guessed.
    """
    is_guessed = header is None
    if header is None:
        header, start = guess_header(rows)
    elif header > len(rows):
        raise InputError(f"The header cannot be row {header}: it must be among the first {len(rows)}.")
    else:
        start = header

    if not header:
        notes.append("No header, so the columns are V1, V2, ….")
        _note_titles(rows[:start], notes)
        return [], start

    notes.append(f"Header: row {header}.")
    _note_titles(rows[: header - 1], notes)
    for index, row in enumerate(rows[start : start + 2], start):
        if row and all(cell.startswith(_SURVEY_RECORD) for cell in row if cell) and any(row):
            notes.append(f"Left out below the header: the survey's own records, down to row {index + 1}.")
            return rows[header - 1], index + 1
    if is_guessed and len(rows) > start + 2 and _is_words_over_numbers(rows, start):
        notes.append(f"Left out below the header, as units: {excerpt(' '.join(rows[start]))!r}.")
        start += 1
    return rows[header - 1], start


def _note_titles(rows_above: Sequence[Row], notes: list[str]) -> None:
    titles = [excerpt(_single_spaced(" ".join(row))) for row in rows_above if _filled_cells(row)]
    if titles:
        others = f" and {len(titles) - _LISTED_TITLES} more" if len(titles) > _LISTED_TITLES else ""
        notes.append(f"Left out above the table: {', '.join(map(repr, titles[:_LISTED_TITLES]))}{others}.")


def guess_header(rows: Sequence[Row]) -> tuple[int, int]:
    """The header's row, from 1 or 0 for none, and the index of the row at which the data begin."""
    full = _full_rows(rows)
    over_numbers = [index for index in full[:_HEADER_CANDIDATES] if _is_words_over_numbers(rows, index)]
    first = over_numbers[0] if over_numbers else full[0]

    above = first - 1
    first_holds_units = above in full and _is_words(rows[above]) and _filled_cells(rows[above]) >= len(rows[first])
    if first_holds_units:
        first = above

    if over_numbers or _looks_like_header(rows, first):
        return first + 1, first + 1
    return 0, first


def _full_rows(rows: Sequence[Row]) -> list[int]:
    """The indices of the rows that are filled like a table's, unlike a title. If there are none, the first row's."""
    filled = [_filled_cells(row) for row in rows]
    in_order = sorted(cells for cells in filled if cells > 1)
    if not in_order:
        raise InputError("No table was found: no row has two cells. If there is one, set its delimiter.")
    median = in_order[len(in_order) // 2]
    enough = max(2, _FULL_SHARE * median)
    width = usual_width(rows)
    full = [index for index, row in enumerate(rows) if filled[index] >= enough and len(row) >= width - 1]
    return full or [0]


def _is_words_over_numbers(rows: Sequence[Row], index: int) -> bool:
    """Whether this row is all words, and has one over at least half of the columns of numbers, and there are some."""
    if not _is_words(rows[index]):
        return False
    over_numbers = []
    for place, cell in enumerate(rows[index]):
        below = _cells_below(rows, index, place)
        if below and all(map(is_number, below)):
            over_numbers.append(cell)
    words = sum(map(is_word, over_numbers))
    return 0 < len(over_numbers) <= 2 * words


def _looks_like_header(rows: Sequence[Row], index: int) -> bool:
    """Whether this row's words are names, which is so if they do not come again in their columns.

    In a row that also has numbers, a word over identifiers tells nothing, as no identifier comes again.
    """
    cells = [cell.strip() for cell in rows[index]]
    words = [(cell, _cells_below(rows, index, place)) for place, cell in enumerate(cells) if is_word(cell)]
    come_again = sum(word in below for word, below in words)
    if len(words) == _filled_cells(cells):
        return 2 * come_again < len(words)
    some_word_tells = any(not _are_identifiers(below) for _, below in words)
    return not come_again and (some_word_tells or _numbers_are_names(rows, index))


def holds_names(rows: Sequence[Row], index: int) -> bool:
    """Whether this row could be a header, and is not a row of data whose word is merely rare."""
    if not _looks_like_header(rows, index):
        return False
    below_words = (_cells_below(rows, index, place) for place, cell in enumerate(rows[index]) if is_word(cell))
    heads_numbers = any(below and all(map(is_number, below)) for below in below_words)
    return heads_numbers or _is_words(rows[index]) or _numbers_are_names(rows, index)


def is_unlike_the_cells_below(rows: Sequence[Row], index: int) -> bool:
    """Whether this row is words that never come again, mostly over columns whose cells do or are numbers."""
    words = [(cell.strip(), _cells_below(rows, index, place)) for place, cell in enumerate(rows[index]) if cell.strip()]
    telling = sum(not _are_identifiers(below) for _, below in words)
    return _is_words(rows[index]) and not any(word in below for word, below in words) and 2 * telling > len(words)


def _numbers_are_names(rows: Sequence[Row], index: int) -> bool:
    """Whether this row's numbers are a series that is unlike the cells below, such as years over measurements.

    A row that counts 0, 1, 2, … is the header that pandas writes for nameless columns, after a blank over its index.
    """
    cells = [cell.strip() for cell in rows[index]]
    counted = cells[1:] if cells[:1] == [""] else cells
    if counted == [str(place) for place in range(len(counted))]:
        return True
    numbers = {place: cell for place, cell in enumerate(cells) if is_number(cell)}
    if len(numbers) < 2 or not all(cell.isdecimal() for cell in numbers.values()):
        return False
    steps = np.diff([int(cell) for cell in numbers.values()])
    are_years = all(re.fullmatch(_YEAR, cell) for cell in numbers.values()) and steps.all()
    are_evenly_spaced = len(steps) > 1 and steps[0] > 0 and (steps == steps[0]).all()
    below = [cell for place in numbers for cell in _cells_below(rows, index, place)]
    alike = sum(bool(re.fullmatch(_YEAR if are_years else r"-?\d+", cell)) for cell in below)
    return bool(are_years or are_evenly_spaced) and alike < _ALIKE_SHARE * len(below)


def _are_identifiers(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and not all(map(is_number, cells))


def _cells_below(rows: Sequence[Row], index: int, place: int) -> list[str]:
    """The cells of column `place` below row `index`, without missing ones and without copies of that row."""
    rows_below = [row for row in rows[index + 1 :] if place < len(row) and row != rows[index]]
    cells = [row[place].strip() for row in rows_below]
    return [cell for cell in cells if cell not in MISSING]


def _filled_cells(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_words(row: Row) -> bool:
    """Whether the row has several words, and nothing else but blanks."""
    words = sum(map(is_word, row))
    return words > 1 and words == _filled_cells(row)


def _single_spaced(text: str) -> str:
    return " ".join(text.split())


def excerpt(text: str) -> str:
    """The start of a text, for a note. A long one ends after a whole word, with an ellipsis."""
    if len(text) <= _EXCERPT_LENGTH:
        return text
    return text[: _EXCERPT_LENGTH + 1].rsplit(" ", maxsplit=1)[0] + " …"


def text_cells(column: pd.Series) -> pd.Series:
    """Those cells of a column that hold text, with their index."""
    if column.dtype == object:
        cell_types = np.fromiter(map(type, column.to_numpy()), object)
        return column[np.equal(cell_types, np.array(str))].astype(TEXT)
    holds_text = column.dtype == TEXT or isinstance(column.dtype, pd.CategoricalDtype)
    return (column if holds_text else column[:0]).astype(TEXT)


def named(
    column_at: ColumnAt, places: Sequence[int], names: Row, notes: list[str], *, header_was_given: bool = False
) -> Iterator[pd.Series]:
    """The columns without empty rows, row names or nameless empty columns, and each with a distinct name.

    `places` count from 0. Few of the columns are looked at here, and each is made only when its turn comes.
    """
    if not places or column_at(places[0]).empty:
        raise InputError("The table has no rows.")
    headings = _heading_for_each_column(names, len(places), column_at(places[-1]))

    repeats_header = _repeats_header(column_at, places, names)
    repeats_header[0] &= not header_was_given
    unwanted = _empty_rows(column_at, places) | repeats_header
    if unwanted.all():
        raise InputError("The table has no rows.")
    if unwanted.any():
        notes.append(f"Left out: {unwanted.sum():,} rows that are empty or repeat the header.")
    first_column = column_at(places[0])
    kept = _without_total(first_column[~unwanted] if unwanted.any() else first_column, notes).index

    named_places: dict[str, int] = {}
    for place, heading in zip(places, headings, strict=True):
        if not heading and _blanks(column_at(place)).all():
            continue
        may_hold_row_names = bool(names) and place == 0 and heading in _ROW_NAME_HEADINGS
        if may_hold_row_names and _with_rows(column_at(place), kept).is_unique:
            notes.append("Left out: the first column, which has no name and holds row names.")
            continue
        name = heading or f"V{place + 1}"
        distinct_name = name
        while distinct_name in named_places:
            distinct_name = f"{distinct_name} ({place + 1})"
            notes.append(f"The name {name!r} comes twice. The later column is called {distinct_name!r}.")
        named_places[distinct_name] = place
    if not named_places:
        raise InputError("The table has no columns but its row names.")
    return (_with_rows(column_at(place), kept).rename(name) for name, place in named_places.items())


def _with_rows(column: pd.Series, rows: pd.Index) -> pd.Series:
    return column if len(rows) == len(column) else column.take(rows).reset_index(drop=True)


def _blanks(column: pd.Series) -> NDArray[np.bool_]:
    """Which cells are missing, or hold only white space."""
    is_blank = column.isna().to_numpy(copy=True)
    texts = text_cells(column)
    is_blank[texts.index[((texts == "") | texts.str.isspace()).fillna(False)]] = True
    return is_blank


def _heading_for_each_column(names: Row, width: int, last_column: pd.Series) -> list[str]:
    """The names, cut or padded with "" to the width of the table."""
    headings = [unicodedata.normalize("NFC", _single_spaced(name)) for name in names]
    if names and len(names) == width - 1 and not _blanks(last_column).all():
        headings.insert(0, "")  # R writes no name over its row names
    padded = headings + [""] * width
    return padded[:width]


def _empty_rows(column_at: ColumnAt, places: Sequence[int]) -> NDArray[np.bool_]:
    is_empty = _blanks(column_at(places[0]))
    for place in places[1:]:
        if not is_empty.any():
            break
        is_empty &= _blanks(column_at(place))
    return is_empty


def _repeats_header(column_at: ColumnAt, places: Sequence[int], names: Row) -> NDArray[np.bool_]:
    """Which rows are the header again, as where files were joined. A header of numbers alone may be a row by chance."""
    may_be_repeated = len(names) >= len(places) and any(map(is_word, names))
    repeats = np.full(len(column_at(places[0])), may_be_repeated)
    for place, name in zip(places, names, strict=False):
        if not repeats.any():
            break
        column = column_at(place)
        if name == "" and column.dtype == float:  # a workbook's numbers, whose blanks are NaN
            repeats &= column.isna().to_numpy()
        else:
            texts = text_cells(column)
            repeats &= column.index.isin(texts.index[(texts == name).fillna(False)])
    return repeats


def _without_total(first_column: pd.Series, notes: list[str]) -> pd.Series:
    """The cells without the last, if that one and no other is a word such as "Total"."""
    last = first_column.iloc[-1]
    if len(first_column) == 1 or not isinstance(last, str) or not re.fullmatch(_TOTAL, last):
        return first_column
    if sum(bool(re.fullmatch(_TOTAL, text)) for text in text_cells(first_column).dropna()) > 1:
        return first_column
    notes.append(f"Left out: the last row, which begins with {last!r}.")
    return first_column.iloc[:-1]
