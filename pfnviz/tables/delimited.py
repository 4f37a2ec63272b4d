"""CSV, TSV and their kin, as cells of text."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import pandas as pd
import pyarrow as pa
from pyarrow import compute
from pyarrow import csv as arrow

from pfnviz.errors import InputError
from pfnviz.tables import layout, limits, spacing
from pfnviz.tables.cells import TEXT

DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}  # in a tie, the first wins
_SAMPLE_BYTES = 4_000_000
_SPACE_PENALTY = 3  # divides the score of the space, which also stands between words
_MAX_IRREGULAR_ROWS = 20  # parsing stops at this many
_BLOCK_BYTES = 2**22  # which the parser takes at once; no row may be longer
_STEP_BYTES = 2**18  # in which a file's text is rewritten
_QUOTATION = b'"\0"'  # no file holds this, as none may hold a NUL character
_END_OF_FILE = "\x1a"  # DOS programs end a file with it
_QUOTED_CELL = r'(?<![^\t;|, \n])"(?:[^"]|"")*+"(?![^\t;|, \n])'  # from one delimiter to the next


@dataclass(frozen=True)
class Body:
    """The rows below the header, as `text` in UTF-8. In the file, `lines_above` lines come before them."""

    text: bytes
    delimiter: str
    names: layout.Row
    width: int
    lines_above: int


def find_body(content: bytes, delimiter: str | None, header: int | None, notes: list[str]) -> Body:
    """Find the table in a file in UTF-8. A `delimiter` or `header` that is None is found out."""
    content = _with_doubled_quotes(content)
    delimiter = delimiter or _guess_delimiter(_start_of(content), notes)
    if delimiter == " ":
        content = _without_padding(content)
    notes.append(f"Delimiter: {DELIMITERS.get(delimiter, repr(delimiter))}.")

    rows, lines_before = _sample(_start_of(content), delimiter)
    limits.check(columns=max(map(len, rows), default=0))
    if delimiter == "\t" and header != 0:
        rows = spacing.with_header_split(rows)
    names, start = layout.find_header(rows, header, notes)
    width = layout.usual_width(rows[start:])
    text = _without_first_lines(content, lines_before[start])
    if not text or text.isspace():
        raise InputError("The table has a header and no rows.")
    text = _without_spaces_before_quotes(text, delimiter)
    if delimiter != " " and _omits_last_cells(rows[start:], len(names)):
        width = len(names)
        text = _padded(text, delimiter, width)
        notes.append(f"Rows that end early were taken to lack their last cells, up to column {names[-1]!r}.")
    _check_header_width(names, width)
    return Body(text, delimiter, names, width, lines_before[start])


def read(body: Body, notes: list[str], *, header_was_given: bool) -> Iterator[pd.Series]:
    """The columns of cells, under their names."""
    lines = body.text.count(b"\n") + 1
    if not limits.allow(rows=lines, columns=body.width):
        _parse(body, kept_columns=1)  # a row may span lines; this counts them in little time and memory
    batches, irregular = _parse(body, kept_columns=body.width)
    irregular = _without_footnotes(irregular, body, notes)
    if irregular:
        row = irregular[0]
        fault = f"has {row.actual_columns} cells where the others have {body.width}: {row.text[:80]!r}"
        raise _bad_line(body.lines_above + _line_number(row.text, body.text), fault)
    if not batches:
        raise _bad_line(body.lines_above + 1, "is no row")

    columns = pa.Table.from_batches(batches).columns
    if b'"' in body.text:
        _check_quotes(columns, body.delimiter, notes)
    return layout.named(
        lambda place: pd.Series(pd.arrays.ArrowStringArray(columns[place]), dtype=TEXT, copy=False),
        range(body.width),
        body.names,
        notes,
        header_was_given=header_was_given,
    )


def _start_of(content: bytes) -> str:
    return content[:_SAMPLE_BYTES].decode(errors="ignore")  # the last letter may be cut in two


def _with_doubled_quotes(content: bytes) -> bytes:
    """R puts a backslash before a quotation mark within text, where others double it. Paths also end in one."""
    sample = _start_of(content)
    if '\\"' not in sample:
        return content
    as_written, doubled = (re.sub(_QUOTED_CELL, "", each).count('"') for each in (sample, sample.replace('\\"', '""')))
    return content.replace(b'\\"', b'""') if doubled < as_written else content


def _omits_last_cells(rows: list[list[str]], width: int) -> bool:
    """Whether the file leaves out the blank cells at the ends of rows. One short row among many is damage instead."""
    lengths = [len(row) for row in rows if len(row) > 1]
    short_rows = sum(length < width for length in lengths)
    return max(lengths, default=0) == width and short_rows > 1


def _padded(text: bytes, delimiter: str, width: int) -> bytes:
    """The rows with blank cells added, up to `width`. Lines of a single cell stay, since they may be footnotes."""
    limits.check(rows=text.count(b"\n") - 1, columns=width)
    padded = io.BytesIO()
    writer = csv.writer(codecs.getwriter("utf-8")(padded), delimiter=delimiter, lineterminator="\n")
    try:
        for row in csv.reader(map(bytes.decode, io.BytesIO(text)), delimiter=delimiter):
            writer.writerow(row + [""] * (width - len(row)) if len(row) > 1 else row)
    except csv.Error as error:
        raise InputError(f"The file cannot be read as a table: {error}") from error
    return padded.getvalue()


def _sample(text: str, delimiter: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the number of lines before each. A row may span lines."""
    lines = (found[0] for found in re.finditer(r".+\n?|\n", text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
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
    if best == "\t" and spacing.Spacing(text).is_white_space(notes):
        return " "
    return best


def _score(text: str, delimiter: str) -> float:
    """How many of the first rows have the usual width. A header that is one cell short, as R writes it, adds half."""
    if delimiter == " ":
        text = text.replace("\t", " ")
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


def _without_padding(content: bytes) -> bytes:
    """Columns that are lined up with spaces and tabs, with single spaces between them and none at the ends of lines."""

    def without_padding(lines: bytes) -> bytes:
        lines = lines.replace(b"\t", b" ")
        while b"  " in lines:
            lines = lines.replace(b"  ", b" ")
        return lines.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")

    return _outside_quotes(content, without_padding)


def _without_spaces_before_quotes(text: bytes, delimiter: str) -> bytes:
    """The parser sees a quotation only if it follows the delimiter at once."""
    padded_quote = re.compile(re.escape(delimiter).encode() + b' +"')
    if b' "' not in text or not padded_quote.search(text):
        return text
    plain_quote = f'{delimiter}"'.encode().replace(b"\\", rb"\\")
    return _outside_quotes(text, lambda lines: padded_quote.sub(plain_quote, lines))


def _outside_quotes(text: bytes, change: Callable[[bytes], bytes]) -> bytes:
    """The text with `change` applied to some whole rows at a time. It sees `_QUOTATION` for each quotation."""
    file = io.BytesIO(text)
    changed = io.BytesIO()
    while first_lines := file.read(_STEP_BYTES) + file.readline():
        lines = [first_lines]
        is_open = first_lines.count(b'"') % 2
        while is_open and (line := file.readline()):
            lines.append(line)
            is_open ^= line.count(b'"') % 2
        parts = b"".join(lines).split(b'"')
        if is_open:  # a mark that is never closed quotes nothing
            parts[-2:] = [b'"'.join(parts[-2:])]
        parts[::2] = change(_QUOTATION.join(parts[::2])).split(_QUOTATION)
        changed.write(b'"'.join(parts))
    return changed.getvalue()


def _without_first_lines(content: bytes, lines: int) -> bytes:
    file = io.BytesIO(content)
    for _ in range(lines):
        file.readline()
    return content[file.tell() :]


def _check_header_width(names: Sequence[str], width: int) -> None:
    """A header may lack one name, that over the row names, and may have blank names to spare."""
    blank_names = sum(not name.strip() for name in names)
    if names and not width - 1 <= len(names) <= width + blank_names:
        raise InputError(
            f"The header has {len(names)} cells, and the rows have {width}. Set the delimiter or the header."
        )


def _parse(body: Body, kept_columns: int) -> tuple[list[pa.RecordBatch], list[arrow.InvalidRow]]:
    """The first cells of the rows of the usual width, in batches, and the irregular rows that are not blank."""
    delimiter = body.delimiter
    irregular: list[arrow.InvalidRow] = []

    def set_aside(row: arrow.InvalidRow) -> str:
        if row.text.strip(f"{delimiter} \t{_END_OF_FILE}"):
            irregular.append(row)
        return "skip" if len(irregular) < _MAX_IRREGULAR_ROWS else "error"

    column_names = [str(place) for place in range(body.width)]
    types = dict.fromkeys(column_names[:kept_columns], pa.string())
    batches = []
    rows_read = 0
    try:
        reader = arrow.open_csv(
            pa.BufferReader(body.text),
            arrow.ReadOptions(column_names=column_names, use_threads=False, block_size=_BLOCK_BYTES),
            arrow.ParseOptions(delimiter=delimiter, newlines_in_values=True, invalid_row_handler=set_aside),
            arrow.ConvertOptions(column_types=types, include_columns=list(types)),
        )
        for batch in reader:
            batches.append(batch)
            rows_read += len(batch)
            limits.check(rows=rows_read, columns=body.width)
    except pa.ArrowInvalid as error:
        if not irregular:
            raise InputError(f"The file cannot be read as a table: {error}") from error
    return batches, irregular


def _without_footnotes(irregular: list[arrow.InvalidRow], body: Body, notes: list[str]) -> list[arrow.InvalidRow]:
    """The irregular rows, except for the lines of a single cell with which the file ends."""
    remaining = list(irregular)
    blanks = f"{body.delimiter} \t\n"
    end = _end_without(blanks + _END_OF_FILE, body.text, len(body.text))
    while remaining:
        last = remaining[-1]
        line = last.text.rstrip().encode()
        is_footnote = last.actual_columns == 1 and "\n" not in last.text and body.text.endswith(line, 0, end)
        if not is_footnote:
            break
        notes.append(f"Left out below the table: {layout.excerpt(last.text)!r}.")
        end = _end_without(blanks, body.text, end - len(line))
        remaining.pop()
    return remaining


def _end_without(blanks: str, text: bytes, end: int) -> int:
    """The length of text[:end] without the `blanks` that end it. Unlike `rstrip`, this copies little of the text."""
    while end:
        start = max(end - _STEP_BYTES, 0)
        end = start + len(text[start:end].rstrip(blanks.encode()))
        if end > start:
            break
    return end


def _line_number(row_text: str, text: bytes) -> int:
    """The line of `text`, from 1, on which this row first stands."""
    before, _, _ = (b"\n%b\n" % text).partition(f"\n{row_text}\n".encode())
    return before.count(b"\n") + 1


def _bad_line(line: int, fault: str) -> InputError:
    return InputError(f"Line {line:,} {fault}. Mend or remove it; a cell that holds the delimiter needs quotes.")


def _check_quotes(columns: list[pa.ChunkedArray], delimiter: str, notes: list[str]) -> None:
    """Refuse a cell that holds whole rows. A stray quotation mark takes the rows after it into its cell."""
    multiline: list[str] = []
    for column in columns:
        multiline.extend(column.filter(compute.match_substring(column, "\n")).to_pylist())
    delimiters_in_a_row = len(columns) - 1
    for text in multiline:
        later_lines = text.split("\n")[1:]
        if any(line.count(delimiter) >= delimiters_in_a_row for line in later_lines):
            raise InputError(
                f"The cell that begins {text[:40]!r} takes in whole rows. Close or remove its quotation mark."
            )
    if multiline:
        notes.append(f"{len(multiline):,} cells span several lines, such as {layout.excerpt(multiline[0])!r}.")
