"""ARFF files, as Weka and OpenML write them, with the types that they declare.

Neither of the two libraries for ARFF will do. liac-arff refuses dates, ranges such as `integer [1,9]`, and tabs
between values. SciPy's reader refuses strings and sparse rows.
"""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import pandas as pd
import pyarrow as pa
from pyarrow import compute

from pfnviz.tables import dates, layout, limits
from pfnviz.tables.cells import TEXT

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_NOTHING = r"(?:^|(?<=,))(?=\s*,)|(?<=,)(?=\s*$)"  # between two commas
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,{{}}]+|{_NOTHING}")  # a comment is one token
_NEEDS_TOKENS = re.compile(r"""[\s'"{%]""")
_FILLED_LINE = re.compile(rb"(?m)^[^\S\n]*+([^\s%].*)\n?")  # neither blank nor a comment
_BLOCKS = 64  # the rows become Python's strings in this many turns, as those take eight times a number's memory
_FEWEST_BLOCK_CELLS = 50_000
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}
_NUMERIC = ("numeric", "real", "integer")
_DATE_FIELDS = {  # Java's, and Python's for the same
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"},
    **{"HH": "%H", "hh": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "a": "%p", "Z": "%z"},
    **{"EEEE": "%A", "EEE": "%a", "DDD": "%j", "H": "%H", "h": "%I", "X": "%z", "XXX": "%z"},
}


@dataclass(frozen=True)
class _Attribute:
    """A column's declaration. `details` are the tokens after its `kind`, such as its levels or its format of dates."""

    name: str
    kind: str
    details: list[str]

    @property
    def omitted(self) -> str:
        """The value that a sparse row leaves out."""
        if self.kind == "{":
            return self.details[0]
        return "0" if self.kind in _NUMERIC else "?"


Tokens = list[tuple[_Attribute, list[pa.Array]]]  # each column's declaration, and its tokens in blocks


def find_tokens(content: bytes) -> Tokens:
    """The tokens of a file in UTF-8. Commas, tabs or spaces may stand between values, and rows may be sparse."""
    attributes, header_lines, body_start = _header(content)
    width = len(attributes)
    body = _FILLED_LINE.finditer(content, body_start)
    rows = sum(1 for _ in islice(body, limits.LIMITS["rows"] + 1))
    limits.check(rows=rows, columns=width)

    omitted = [attribute.omitted for attribute in attributes]
    block_rows = max(rows // _BLOCKS, _FEWEST_BLOCK_CELLS // max(width, 1), 1)
    lines = _lines(content, body_start, header_lines)
    chunks: list[list[pa.Array]] = [[] for _ in attributes]
    characters = 0
    while tokens := [token for number, line in islice(lines, block_rows) for token in _row(number, line, omitted)]:
        characters += sum(map(len, tokens))
        limits.check(bytes=characters)  # what a sparse row leaves out counts too
        for place, column in enumerate(chunks):
            column.append(pa.array(tokens[place::width], pa.string()))
    return list(zip(attributes, chunks, strict=True))


def read(tokens: Tokens, notes: list[str]) -> Iterator[pd.Series]:
    """The columns in their declared types, under their names."""
    columns = [_column(pa.chunked_array(blocks, pa.string()), attribute, notes) for attribute, blocks in tokens]
    return layout.named(columns.__getitem__, range(len(columns)), [attribute.name for attribute, _ in tokens], notes)


def _header(content: bytes) -> tuple[list[_Attribute], int, int]:
    """The attributes, and the numbers of lines and of bytes that come before the data."""
    attributes: list[_Attribute] = []
    file = io.BytesIO(content)
    number = 0
    for number, line in enumerate(file, start=1):
        keyword, *rest = _tokens(line.decode().strip()) or [""]
        if keyword.lower() == "@data":
            break
        if keyword.lower() == "@attribute":
            if len(rest) < 2:
                raise ValueError(f"the attribute on line {number:,} needs a name and a type.")
            name, kind, *details = rest
            attributes.append(_Attribute(_unquoted(name), kind.lower(), details))
            limits.check(columns=len(attributes))
    return attributes, number, file.tell()


def _lines(content: bytes, start: int, lines_before: int) -> Iterator[tuple[int, str]]:
    """From `start` on, each line that is neither blank nor a comment, after its number."""
    number = lines_before + 1
    for found in _FILLED_LINE.finditer(content, start):
        number += content.count(b"\n", start, found.start())
        start = found.start()
        line = found[1].decode().strip()
        if line[:1] not in ("", "%"):  # there is more white space than that of ASCII
            yield number, line


def _tokens(line: str) -> list[str]:
    if not _NEEDS_TOKENS.search(line):
        return line.split(",")
    return [token for token in _TOKEN.findall(line) if not token.startswith("%")]


def _unquoted(token: str) -> str:
    if not re.fullmatch(_QUOTED, token):
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _row(number: int, line: str, omitted: list[str]) -> list[str]:
    """A token for each column. `omitted` has the values that a sparse row leaves out."""
    tokens = _tokens(line)
    if tokens[-1] == "}" and "{" in tokens[1:]:
        raise ValueError(f"the row on line {number:,} ends in a weight. Rows cannot be weighted, so remove it.")
    if tokens[0] == "{" and tokens[-1] == "}":
        return _sparse_row(number, tokens[1:-1], omitted)
    if len(tokens) != len(omitted):
        raise ValueError(f"line {number:,} has {len(tokens)} values, and there are {len(omitted)} attributes.")
    return tokens


def _sparse_row(number: int, pairs: list[str], omitted: list[str]) -> list[str]:
    """A sparse row, such as {0 1.5, 3 yes}, lists only places and their values."""
    places = pairs[::2]
    values = pairs[1::2]
    if len(places) != len(values) or not all(place.isdecimal() and int(place) < len(omitted) for place in places):
        raise ValueError(f"line {number:,} must list pairs of a place, from 0 to {len(omitted) - 1}, and a value.")
    tokens = omitted.copy()
    for place, value in zip(places, values, strict=True):
        tokens[int(place)] = value
    return tokens


def _column(tokens: pa.ChunkedArray, attribute: _Attribute, notes: list[str]) -> pd.Series:
    present = compute.if_else(compute.is_in(tokens, pa.array(["?", ""])), None, tokens)
    if attribute.kind in _NUMERIC:
        return _numbers(compute.utf8_trim(present, "'\""), attribute)
    coded = present.combine_chunks().dictionary_encode()
    distinct = pa.array([_unquoted(token) for token in coded.dictionary.to_pylist()], pa.string())
    texts = pd.Series(distinct.take(coded.indices), dtype=TEXT)
    if attribute.kind == "date":
        return _dates(texts, attribute, notes)
    if attribute.kind == "{":
        return _nominal(texts, attribute, notes)
    if attribute.kind != "string":
        raise ValueError(f"the attribute {attribute.name!r} has the unknown type {attribute.kind!r}.")
    return texts.astype("category")


def _numbers(texts: pa.ChunkedArray, attribute: _Attribute) -> pd.Series:
    """The texts as whole numbers if all are, since a float would round long ones, and else as floats."""
    with suppress(pa.ArrowInvalid):
        return texts.cast(pa.int64()).to_pandas(types_mapper=lambda _: pd.Int64Dtype())
    with suppress(pa.ArrowInvalid):
        return texts.cast(pa.float64()).to_pandas()
    try:  # Python reads more spellings, and names the one that it cannot
        return pd.Series(texts, dtype=TEXT).astype("Float64").astype(float)
    except ValueError as error:
        raise ValueError(f"the attribute {attribute.name!r} must hold numbers. {error}") from error


def _nominal(texts: pd.Series, attribute: _Attribute, notes: list[str]) -> pd.Series:
    """The texts as truth values if they are true and false, and else as categories."""
    if texts.dropna().str.lower().isin(("true", "false")).all():
        return texts.str.lower() == "true"
    levels = [_unquoted(token) for token in attribute.details]
    for text in texts[~texts.isin(levels)].dropna()[:1]:
        notes.append(f"In column {attribute.name!r}, {text!r} is not among the declared levels, and was kept.")
    return texts.astype("category")


def _dates(texts: pd.Series, attribute: _Attribute, notes: list[str]) -> pd.Series:
    """The texts as dates in the declared format. If they do not follow it, their type is left to be inferred."""
    declared = _unquoted(attribute.details[0]).replace("'", "") if attribute.details else ""
    date_format = re.sub(r"([a-zA-Z])\1*", lambda field: _DATE_FIELDS.get(field[0], field[0]), declared)
    try:
        times = pd.to_datetime(texts, format=date_format or "ISO8601", utc=True)
    except ValueError:
        notes.append(f"Column {attribute.name!r} could not be read in its format of dates, so its type was inferred.")
        return texts
    dates.note_zones(texts, attribute.name, notes)
    return times.dt.tz_localize(None)
