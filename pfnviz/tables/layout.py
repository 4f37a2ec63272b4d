"""Where the table lies among a file's rows: titles, the header, empty rows and row names."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from pfnviz.errors import InputError
from pfnviz.tables.cells import GAPS, MISSING, is_number

SAMPLE_ROWS = 200
_TOTAL = r"(?i)\s*(?:grand )?(?:totals?|sum|summe):?\s*"


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    widths = Counter(len(row) for row in rows if _filled(row) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def find_header(rows: Sequence[Sequence[str]], header: int | None, notes: list[str]) -> tuple[Sequence[str], int]:
    """The names, which may be none, and the index of the row at which the data begin. `header` counts from 1."""
    if header is None:
        header, start = _guess(rows)
    elif header > len(rows):
        raise InputError(f"The header cannot be row {header}: it must be among the first {len(rows)}.")
    else:
        start = header
    above = [" ".join(" ".join(row).split())[:60] for row in rows[: start - bool(header)] if _filled(row)]
    notes.append(f"Header: row {header}." if header else "No header, so the columns are V1, V2, ….")
    notes.extend([f"Left out above the table: {', '.join(map(repr, above[:5]))}."] * bool(above))
    if header and len(rows) > start + 2 and _is_words(rows[start]) and _numbers_below(rows, start):
        notes.append(f"Left out below the header, as units: {' '.join(rows[start])[:60]!r}.")
        start += 1
    return rows[header - 1] if header else [], start


def _is_word(cell: str) -> bool:
    return cell.strip() not in MISSING and cell.strip().lower() not in GAPS and not is_number(cell)


def _is_words(row: Sequence[str]) -> bool:
    return 1 < sum(map(_is_word, row)) == _filled(row)


def _below(rows: Sequence[Sequence[str]], index: int, place: int) -> list[str]:
    cells = (row[place].strip() for row in rows[index + 1 :] if place < len(row) and row != rows[index])
    return [cell for cell in cells if cell not in MISSING]


def _numbers_below(rows: Sequence[Sequence[str]], index: int) -> bool:
    """Whether this row has words over at least half of the columns of numbers, and there are some."""
    numeric = [
        cell
        for place, cell in enumerate(rows[index])
        if (cells := _below(rows, index, place)) and all(map(is_number, cells))
    ]
    return 0 < len(numeric) <= 2 * sum(map(_is_word, numeric))


def _guess(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    width, counts = usual_width(rows), sorted(count for row in rows if (count := _filled(row)) > 1)
    if not counts:
        raise InputError("No table was found: no row has two cells. If there is one, set its delimiter.")
    enough = max(2, 0.6 * counts[len(counts) // 2])
    full = [index for index, row in enumerate(rows) if _filled(row) >= enough and len(row) >= width - 1] or [0]
    titled = [index for index in full[:3] if _is_words(rows[index]) and _numbers_below(rows, index)]
    first = titled[0] if titled else full[0]  # a title may have delimiters in it
    if first - 1 in full and _is_words(rows[first - 1]) and _filled(rows[first - 1]) >= len(rows[first]):
        first -= 1  # and the row below it holds units
    return (first + 1, first + 1) if titled or _is_header(rows, first) else (0, first)


def _is_header(rows: Sequence[Sequence[str]], index: int) -> bool:
    """Its words do not come again in their columns. Among numbers, a word over identifiers tells nothing."""
    cells = [cell.strip() for cell in rows[index]]
    words = [(cell, _below(rows, index, place)) for place, cell in enumerate(cells) if _is_word(cell)]
    again = sum(cell in below for cell, below in words)
    if len(words) == _filled(cells):
        return 2 * again < len(words)
    telling = any(len(set(below)) < len(below) or all(map(is_number, below)) for _, below in words)
    return (telling and not again) or cells == list(map(str, range(len(cells))))


def named(cells: pd.DataFrame, names: Sequence[str], notes: list[str]) -> pd.DataFrame:
    """The cells without empty rows, row names or nameless empty columns, and with a distinct name for each column."""
    blank = cells.apply(lambda column: column.fillna("").str.strip() == "")
    given, has_header = [" ".join(name.split()) for name in names], bool(names)
    if has_header and len(given) == cells.shape[1] - 1 and not blank.iloc[:, -1].all():
        given.insert(0, "")  # R writes no name over its row names
    given = (given + [""] * cells.shape[1])[: cells.shape[1]]
    repeated = (cells == pd.Series(list(names), dtype="str").reindex(cells.columns)).fillna(False).all(axis=1)
    if (unwanted := blank.all(axis=1) | repeated).any():
        notes.append(f"Left out: {unwanted.sum():,} rows that are empty or repeat the header.")
    cells, kept = cells[~unwanted], {}
    if len(cells) > 1 and list(cells.iloc[:, 0].str.fullmatch(_TOTAL, na=False).to_numpy().nonzero()[0]) == [
        len(cells) - 1
    ]:
        notes.append(f"Left out: the last row, which begins with {cells.iloc[-1, 0]!r}.")
        cells = cells[:-1]
    for place, name in enumerate(given):
        column = cells.iloc[:, place]
        if not name and blank.iloc[:, place].all():
            continue
        if has_header and place == 0 and name in ("", "Unnamed: 0") and column.is_unique:
            notes.append("Left out: the first column, which has no name and holds row names.")
            continue
        label = name = name or f"V{place + 1}"
        while label in kept:
            label = f"{label} ({place + 1})"
            notes.append(f"The name {name!r} comes twice. The later column is called {label!r}.")
        kept[label] = column
    return pd.DataFrame(kept).reset_index(drop=True)
