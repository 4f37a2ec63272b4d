"""CSV, TSV and their kin, as cells of text."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow

from pfnviz.errors import InputError
from pfnviz.tables import layout, limits, spacing

DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}  # in a tie, the first wins
_SAMPLE_CHARACTERS = 4_000_000
_SPACE_PENALTY = 3  # divides the score of the space, which also stands between words
_MAX_IRREGULAR_ROWS = 20  # parsing stops at this many
_BLOCK_BYTES = 2**22
_END_OF_FILE = "\x1a"  # DOS programs end a file with it
_QUOTED_CELL = r'(?<![^\t;|, \n])"(?:[^"]|"")*+"(?![^\t;|, \n])'  # from one delimiter to the next
_QUOTED = r'("[^"]*")'  # matched first and put back, so that a substitution spares what is quoted


def read(text: str, delimiter: str | None, header: int | None, notes: list[str]) -> tuple[pd.DataFrame, str]:
    """The cells under their names, and the delimiter. A `delimiter` or `header` that is None is found out."""
    text = _with_doubled_quotes(text)
    delimiter = delimiter or _guess_delimiter(text, notes)
    if delimiter == " ":
        text = _without_padding(text)
    notes.append(f"Delimiter: {DELIMITERS.get(delimiter, repr(delimiter))}.")

    rows, lines_before = _sample(text, delimiter)
    limits.check(columns=max(map(len, rows), default=0))
    if delimiter == "\t" and header != 0:
        rows = spacing.with_header_split(rows)
    names, start = layout.find_header(rows, header, notes)
    width = layout.usual_width(rows[start:])
    body = _without_first_lines(text, lines_before[start])
    if not body.strip():
        raise InputError("The table has a header and no rows.")
    body = _without_spaces_before_quotes(body, delimiter)
    if delimiter != " " and _omits_last_cells(rows[start:], len(names)):
        width = len(names)
        body = _padded(body, delimiter, width)
        notes.append(f"Rows that end early were taken to lack their last cells, up to column {names[-1]!r}.")
    _check_header_width(names, width)

    batches, irregular = _parse(body, delimiter, width)
    irregular = _without_footnotes(irregular, body, delimiter, notes)
    if irregular:
        row = irregular[0]
        line = lines_before[start] + _line_number(row.text, body)
        raise _bad_line(line, f"has {row.actual_columns} cells where the others have {width}: {row.text[:80]!r}")
    if not batches:
        raise _bad_line(start + 1, "is no row")

    cells = pa.Table.from_batches(batches).to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow"))
    _check_quotes(cells, delimiter, notes)
    return layout.named(cells.set_axis(range(width), axis=1), names, notes, header_was_given=bool(header)), delimiter


def _with_doubled_quotes(text: str) -> str:
    """R puts a backslash before a quotation mark within text, where others double it. Paths also end in one."""
    sample = text[:_SAMPLE_CHARACTERS]
    if '\\"' not in sample:
        return text
    as_written, doubled = (re.sub(_QUOTED_CELL, "", each).count('"') for each in (sample, sample.replace('\\"', '""')))
    return text.replace('\\"', '""') if doubled < as_written else text


def _omits_last_cells(rows: list[list[str]], width: int) -> bool:
    """Whether the file leaves out the blank cells at the ends of rows. One short row among many is damage instead."""
    lengths = [len(row) for row in rows if len(row) > 1]
    short_rows = sum(length < width for length in lengths)
    return max(lengths, default=0) == width and short_rows > 1


def _padded(body: str, delimiter: str, width: int) -> str:
    """The rows with blank cells added, up to `width`. Lines of a single cell stay, since they may be footnotes."""
    limits.check(rows=body.count("\n") - 1, columns=width)
    padded = io.StringIO()
    writer = csv.writer(padded, delimiter=delimiter, lineterminator="\n")
    try:
        for row in csv.reader(io.StringIO(body), delimiter=delimiter):
            writer.writerow(row + [""] * (width - len(row)) if len(row) > 1 else row)
    except csv.Error as error:
        raise InputError(f"The file cannot be read as a table: {error}") from error
    return padded.getvalue()


def _sample(text: str, delimiter: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the number of lines before each. A row may span lines."""
    reader = csv.reader(io.StringIO(text[:_SAMPLE_CHARACTERS]), delimiter=delimiter, skipinitialspace=True)
    rows = []
    lines_before = [0]
    try:
        for row in islice(reader, layout.SAMPLE_ROWS):
            rows.append(row)
            lines_before.append(reader.line_num)
    except csv.Error:  # an endless quotation; the rows before it still tell the layout
        pass
    return rows, lines_before


def _guess_delimiter(text: str, notes: list[str]) -> str:
    """The delimiter under which the most rows have the same number of cells. Spaces are the last resort."""
    scores = {delimiter: _score(text, delimiter) for delimiter in DELIMITERS}
    best, second, *_ = sorted(scores, key=lambda delimiter: -scores[delimiter])
    if scores[best] == scores[second] > 0:
        notes.append(f"Both a {DELIMITERS[best]} and a {DELIMITERS[second]} would split the rows evenly.")
    if best == "\t" and spacing.Spacing(text[:_SAMPLE_CHARACTERS]).is_white_space(notes):
        return " "
    return best


def _score(text: str, delimiter: str) -> float:
    """How many of the first rows have the usual width. A header that is one cell short, as R writes it, adds half."""
    if delimiter == " ":
        text = text[:_SAMPLE_CHARACTERS].replace("\t", " ")
    sampled, _ = _sample(text, delimiter)
    rows = [row for row in sampled if row]
    width = layout.usual_width(rows)
    regular = [index for index, row in enumerate(rows) if len(row) == width]
    if width == 1 or not regular:
        return 0
    score = float(len(regular))
    row_above = rows[regular[0] - 1]
    if width > 2 and len(row_above) == width - 1:
        score += 0.5
    return score / _SPACE_PENALTY if delimiter == " " else score


def _without_padding(text: str) -> str:
    """Columns that are lined up with spaces and tabs, with single spaces between them and none at the ends of lines."""
    if "\t" in text:
        text = re.sub(rf"{_QUOTED}|\t", lambda found: found[1] or " ", text)
    return re.sub(rf"(?m){_QUOTED}|^ +| +$|(?<= ) +", r"\1", text)


def _without_first_lines(text: str, lines: int) -> str:
    parts = text.split("\n", maxsplit=lines)
    return parts[lines] if len(parts) > lines else ""


def _without_spaces_before_quotes(body: str, delimiter: str) -> str:
    """The parser sees a quotation only if it follows the delimiter at once."""
    if f'{delimiter} "' not in body:
        return body
    return re.sub(rf'{_QUOTED}|(?<={re.escape(delimiter)}) +(?=")', r"\1", body)


def _check_header_width(names: Sequence[str], width: int) -> None:
    """A header may lack one name, that over the row names, and may have blank names to spare."""
    blank_names = sum(not name.strip() for name in names)
    if names and not width - 1 <= len(names) <= width + blank_names:
        raise InputError(
            f"The header has {len(names)} cells, and the rows have {width}. Set the delimiter or the header."
        )


def _parse(body: str, delimiter: str, width: int) -> tuple[list[pa.RecordBatch], list[arrow.InvalidRow]]:
    """The rows that have `width` cells, in batches, and the irregular rows that are not blank."""
    irregular: list[arrow.InvalidRow] = []

    def set_aside(row: arrow.InvalidRow) -> str:
        if row.text.strip(f"{delimiter} \t{_END_OF_FILE}"):
            irregular.append(row)
        return "skip" if len(irregular) < _MAX_IRREGULAR_ROWS else "error"

    column_names = [str(place) for place in range(width)]
    batches = []
    rows_read = 0
    try:
        reader = arrow.open_csv(
            io.BytesIO(body.encode()),
            arrow.ReadOptions(column_names=column_names, use_threads=False, block_size=_BLOCK_BYTES),
            arrow.ParseOptions(delimiter=delimiter, newlines_in_values=True, invalid_row_handler=set_aside),
            arrow.ConvertOptions(column_types=dict.fromkeys(column_names, pa.string())),
        )
        for batch in reader:
            batches.append(batch)
            rows_read += len(batch)
            limits.check(rows=rows_read, columns=width)
    except pa.ArrowInvalid as error:
        if not irregular:
            raise InputError(f"The file cannot be read as a table: {error}") from error
    return batches, irregular


def _without_footnotes(
    irregular: list[arrow.InvalidRow], body: str, delimiter: str, notes: list[str]
) -> list[arrow.InvalidRow]:
    """The irregular rows, except for the lines of a single cell with which the file ends."""
    remaining = list(irregular)
    blanks = f"{delimiter} \t\n"
    body = body.rstrip(blanks + _END_OF_FILE)
    while remaining:
        last = remaining[-1]
        is_footnote = last.actual_columns == 1 and "\n" not in last.text and body.endswith(last.text.rstrip())
        if not is_footnote:
            break
        notes.append(f"Left out below the table: {last.text[:60]!r}.")
        body = body.removesuffix(last.text.rstrip()).rstrip(blanks)
        remaining.pop()
    return remaining


def _line_number(row_text: str, body: str) -> int:
    """The line of `body`, from 1, on which this row first stands."""
    before, _, _ = f"\n{body}\n".partition(f"\n{row_text}\n")
    return before.count("\n") + 1


def _bad_line(line: int, fault: str) -> InputError:
    return InputError(f"Line {line:,} {fault}. Mend or remove it; a cell that holds the delimiter needs quotes.")


def _check_quotes(cells: pd.DataFrame, delimiter: str, notes: list[str]) -> None:
    """Refuse a cell that holds whole rows. A stray quotation mark takes the rows after it into its cell."""
    multiline: list[str] = []
    for _, column in cells.items():
        multiline.extend(column[column.str.contains("\n", regex=False)])
    delimiters_in_a_row = cells.shape[1] - 1
    for text in multiline:
        later_lines = text.split("\n")[1:]
        if any(line.count(delimiter) >= delimiters_in_a_row for line in later_lines):
            raise InputError(
                f"The cell that begins {text[:40]!r} takes in whole rows. Close or remove its quotation mark."
            )
    if multiline:
        notes.append(f"{len(multiline):,} cells span several lines, such as {multiline[0][:40]!r}.")
