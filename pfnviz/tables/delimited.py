"""CSV, TSV and their kin, as cells of text."""

import csv
import io
import re
from itertools import islice

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow

from pfnviz.errors import InputError
from pfnviz.tables import layout, limits

DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}  # in a tie, the first wins
_SAMPLE_CHARACTERS = 4_000_000


def _sample(text: str, delimiter: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the number of lines before each."""
    reader, rows, lines = (
        csv.reader(io.StringIO(text[:_SAMPLE_CHARACTERS]), delimiter=delimiter, skipinitialspace=True),
        [],
        [0],
    )
    try:
        for row in islice(reader, layout.SAMPLE_ROWS):
            rows.append(row)
            lines.append(reader.line_num)
    except csv.Error:  # an endless quotation; the rows before it still tell the layout
        pass
    return rows, lines


def _sniff(text: str, notes: list[str]) -> str:
    """The delimiter under which the most rows have the same number of cells. Spaces are the last resort."""
    scores = {}
    for delimiter in DELIMITERS:
        rows = [row for row in _sample(text, delimiter)[0] if row]
        width = layout.usual_width(rows)
        regular = [len(row) == width > 1 for row in rows]
        short_header = True in regular and len(rows[regular.index(True) - 1]) == width - 1 > 1
        scores[delimiter] = (sum(regular) + short_header / 2) / (3 if delimiter == " " else 1)
    best, second = sorted(scores, key=lambda delimiter: -scores[delimiter])[:2]
    if scores[best] == scores[second] > 0:
        notes.append(f"Both a {DELIMITERS[best]} and a {DELIMITERS[second]} would split the rows evenly.")
    return best


def _check_quotes(cells: pd.DataFrame, delimiter: str, notes: list[str]) -> None:
    """A stray quotation mark takes the rows after it into its cell."""
    long = [text for _, column in cells.items() for text in column[column.str.contains("\n", regex=False)]]
    for text in long:
        if any(line.count(delimiter) >= cells.shape[1] - 1 for line in text.split("\n")[1:]):
            raise InputError(
                f"The cell that begins {text[:40]!r} takes in whole rows. Close or remove its quotation mark."
            )
    if long:
        notes.append(f"{len(long):,} cells span several lines, such as {long[0][:40]!r}.")


def read(text: str, delimiter: str | None, header: int | None, notes: list[str]) -> tuple[pd.DataFrame, str]:
    """The cells under their names, and the delimiter."""
    delimiter = delimiter or _sniff(text, notes)
    if delimiter == " ":  # as in columns that are lined up
        text = re.sub(r'(?m)("[^"]*")|^ +| +$|(?<= ) +', r"\1", text)
    notes.append(f"Delimiter: {DELIMITERS.get(delimiter, repr(delimiter))}.")
    rows, lines = _sample(text, delimiter)
    limits.check(columns=max(map(len, rows), default=0))
    names, start = layout.find_header(rows, header, notes)
    width, body = layout.usual_width(rows[start:]), "".join(text.split("\n", lines[start])[lines[start] :])
    if not body.strip():
        raise InputError("The table has a header and no rows.")
    if names and not width - 1 <= len(names) <= width + sum(not name.strip() for name in names):
        raise InputError(
            f"The header has {len(names)} cells, and the rows have {width}. Set the delimiter or the header."
        )
    if f'{delimiter} "' in body:  # the parser would not see such a quotation
        body = re.sub(rf'("[^"]*")|(?<={re.escape(delimiter)}) +(?=")', r"\1", body)
    odd: list[arrow.InvalidRow] = []

    def skip(row: arrow.InvalidRow) -> str:
        odd.extend([row] * bool(row.text.strip(f"{delimiter} \t\x1a")))
        return "skip" if len(odd) < 20 else "error"

    places, batches, count = list(map(str, range(width))), [], 0
    try:
        for batch in arrow.open_csv(
            io.BytesIO(body.encode()),
            arrow.ReadOptions(column_names=places, use_threads=False, block_size=2**22),
            arrow.ParseOptions(delimiter=delimiter, newlines_in_values=True, invalid_row_handler=skip),
            arrow.ConvertOptions(column_types=dict.fromkeys(places, pa.string())),
        ):
            batches.append(batch)
            limits.check(rows=(count := count + len(batch)), columns=width)
    except pa.ArrowInvalid as error:
        if not odd:
            raise InputError(f"The file cannot be read as a table: {error}") from error
    ending = body.rstrip(f"{delimiter} \t\n\x1a")
    while odd and odd[-1].actual_columns == 1 and "\n" not in odd[-1].text and ending.endswith(odd[-1].text.rstrip()):
        notes.append(f"Left out below the table: {odd[-1].text[:60]!r}.")
        ending = ending.removesuffix(odd.pop().text.rstrip()).rstrip(f"{delimiter} \t\n")
    if odd or not batches:
        line = lines[start] + 1 + f"\n{body}\n".partition(f"\n{odd[0].text}\n")[0].count("\n") if odd else start + 1
        found = (
            f"has {odd[0].actual_columns} cells where the others have {width}: {odd[0].text[:80]!r}"
            if odd
            else "is no row"
        )
        raise InputError(f"Line {line:,} {found}. Mend or remove it; a cell that holds the delimiter needs quotes.")
    cells = pa.Table.from_batches(batches).to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow"))
    _check_quotes(cells, delimiter, notes)
    return layout.named(cells.set_axis(range(width), axis=1), names, notes), delimiter
