"""Files that mix tabs with spaces. Either each tab ends a cell, or any run of white space does."""

import re
from itertools import pairwise

from pfnviz.tables import layout
from pfnviz.tables.numerals import is_number

_WORD = r'(?:"[^"]*"|[^ \t])+'  # what is quoted may hold white space
_QUOTED = r'"[^"]*"'


class Spacing:
    """The first lines of a text whose delimiter seems to be the tab."""

    def __init__(self, sample: str) -> None:
        lines = sample.split("\n", maxsplit=layout.SAMPLE_ROWS)[: layout.SAMPLE_ROWS]
        lines = [line for line in lines if line.strip()]
        self._words = [[word.strip('"') for word in re.findall(_WORD, line)] for line in lines]
        self._tabs = [re.sub(_QUOTED, "", line).count("\t") for line in lines]

    def is_white_space(self, notes: list[str]) -> bool:
        """Whether white space splits the table's lines evenly, and tabs alone do not."""
        table = self._table_lines()
        if len({len(self._words[line]) for line in table}) != 1:
            return False
        first, *others = (self._tabs[line] for line in table)
        most = max(others, default=first)
        lacks_row_names_heading = first > 0 and first == most - 1  # as R writes a header
        if set(others) - {most} or not (first == most or lacks_row_names_heading):
            return True
        if len(self._words[table[0]]) > first + 1:
            notes.append("Both a tab and a space would split the rows evenly.")
        return False

    def _table_lines(self) -> range:
        """From the first line with a tab to the last, and the lines around them that are no title and no footnote."""
        with_tabs = [line for line, tabs in enumerate(self._tabs) if tabs and len(self._words[line]) > 1]
        if not with_tabs:
            return range(0)
        first = with_tabs[0]
        last = with_tabs[-1]
        width = len(self._words[first])
        while first > 0 and len(self._words[first - 1]) == width and not layout.holds_names(self._words, first):
            first -= 1
        while last + 1 < len(self._words) and self._has_numbers_like(last + 1, last):
            last += 1
        return range(first, last + 1)

    def _has_numbers_like(self, line: int, other: int) -> bool:
        """Whether both lines have numbers, and in the same places."""
        numbers, others = ([is_number(word) for word in self._words[each]] for each in (line, other))
        return any(numbers) and numbers == others


def with_header_split(rows: list[list[str]]) -> list[list[str]]:
    """Rows that were split at tabs. If their names were typed with spaces between them, that line is split too."""
    width = layout.usual_width(rows)
    filled = [index for index, row in enumerate(rows) if row]
    for above, index in pairwise(filled):
        if len(rows[above]) >= width:
            break
        names = " ".join(rows[above]).split()
        if len(rows[above]) == 1 and len(names) == len(rows[index]) == width and not layout.holds_names(rows, index):
            return [*rows[:above], names, *rows[above + 1 :]]
    return rows
