"""Numbers that are written as text: decimal marks, thousands, units and signs."""

import re

import pandas as pd

from pfnviz.errors import InputError

DECIMAL_MARKS = {".": "point", ",": "comma"}

_GROUPING_MARK = {".": ",", ",": "."}  # what separates thousands, for each decimal mark
_GROUPING_SPACES = " \u00a0\u202f'’"  # these may separate thousands under either decimal mark
_UNIT = r"^[$€£]\s*|\s*[%$€£]$"
_ACCOUNTING_NEGATIVE = r"^\(([0-9.,]+)\)$|^([0-9.,]+)-$"  # as in (5) or 5-
_PADDED = r"0[0-9]+"
_LIKE_A_CODE = rf"{_PADDED}|[0-9]+[eE][0-9]+"  # as in 017 or 12E3
_MOST_GRADES = 10
_FEW_TEXTS = 1000


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    return bool(_NUMBER.fullmatch(cell.strip()))


def _pattern(decimal: str) -> str:
    """The pattern of a number with this decimal mark. More than 15 digits are an identifier, which a float rounds."""
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{_GROUPING_MARK[decimal]}{_GROUPING_SPACES}][0-9]{{3}})+"
    whole = rf"(?:[0-9]{{1,15}}|{grouped})"
    with_fraction = rf"(?:[0-9]+|{whole})[{decimal}][0-9]*"
    fraction_alone = rf"[{decimal}][0-9]+"
    exponent = r"(?:[eE][-+]?[0-9]+)?"
    return rf"[-+−]?(?:(?:{whole}|{with_fraction}|{fraction_alone}){exponent}|[Ii]nf)"


_NUMBER = re.compile("|".join(_pattern(decimal) for decimal in DECIMAL_MARKS))


def note_equal_numbers(name: str, texts: pd.Series, numbers: pd.Series, notes: list[str]) -> None:
    """Name two of a column's distinct `texts` that became the same of the `numbers`."""
    for number in numbers[numbers.duplicated()][:1]:
        first, second = texts[numbers == number][:2]
        notes.append(f"In column {name!r}, {first!r} and {second!r} were read as the same number.")


class Numerals:
    """The distinct `texts` of the column `name`, which may be numbers.

    `plain`   The texts without their `unit`, and with any minus sign in front.
    `fits`    For each decimal mark, which of them are numbers under it.
    `marks`   The decimal marks under which all are.
    """

    def __init__(self, name: str, texts: pd.Series) -> None:
        self.name = name
        self.texts = texts
        self.unit = _shared_unit(texts)
        bare = texts.str.replace(_UNIT, "", regex=True) if self.unit else texts
        self.plain = bare.str.replace(_ACCOUNTING_NEGATIVE, r"-\1\2", regex=True)
        self._accounting = texts[self.plain != bare]
        self.fits = {decimal: _fit(self.plain, decimal) for decimal in DECIMAL_MARKS}
        self.marks = [decimal for decimal, fits in self.fits.items() if fits.all()]

    def reason_for_text(self) -> str | None:
        """Why the texts are better kept, although each could be a number; or None."""
        if not self._accounting.empty and not self.unit:
            sizes = self.plain.str.lstrip("-")
            if sizes.nunique() <= _MOST_GRADES and sizes.str.fullmatch(r"[0-9]{1,2}").all():
                return f"{self._accounting.iloc[0]!r} may be a grade or a label, and not a negative number"
        if self.plain.str.fullmatch(_PADDED).any():
            codes = self.plain[self.plain.str.isdigit()]
            merging = codes[codes.str.lstrip("0").duplicated(keep=False)]
            if not merging.empty:
                return f"codes such as {max(merging, key=len)!r} differ from others in their leading zeros alone"
        return None

    def read(self, decimal: str, notes: list[str]) -> pd.Series:
        """The texts as floats. The notes tell of whatever that loses."""
        ignored = rf"[{_GROUPING_MARK[decimal]}{_GROUPING_SPACES}+]"
        digits = self.plain.str.replace(ignored, "", regex=True).str.replace(decimal, ".").str.replace("−", "-")
        numbers = digits.astype("float64[pyarrow]").astype(float)

        if self.unit:
            notes.append(f"Column {self.name!r} was read as numbers, without its sign {self.unit}.")
        for changed in (self._accounting, self.texts[self.plain.str.fullmatch(_LIKE_A_CODE)]):
            for place, text in changed[:1].items():
                notes.append(f"In column {self.name!r}, {text!r} was read as the number {numbers[place]:.15g}.")
        note_equal_numbers(self.name, self.texts, numbers, notes)
        return numbers

    def settle_mark(self, needed_marks: set[str], delimiter: str | None, notes: list[str]) -> str:
        """The mark of texts that read either way, as 1,234 does. Other columns of the file need `needed_marks`."""
        with_mark = self.plain[self.plain.str.contains("[.,]")]
        if with_mark.empty:  # whole numbers are the same under either mark
            return "."

        format_implies_point = delimiter in (",", None)
        if needed_marks == {"."}:
            return "."
        if needed_marks == {","} and delimiter != ",":
            return ","

        example = with_mark.iloc[0]
        point_is_likely = format_implies_point or (delimiter != ";" and "." in example)
        if not point_is_likely:
            as_fraction = example.replace(",", ".")
            as_thousands = re.sub("[.,]", "", example)
            raise InputError(
                f"In column {self.name!r}, {example!r} is ambiguous: it may be {as_fraction} or "
                f"{as_thousands}, and no other number in the file decides it. Set the decimal mark."
            )

        if not format_implies_point or "," in example or "," in needed_marks:
            notes.append(
                f"In column {self.name!r}, {example!r} could be read two ways. The point was taken as decimal."
            )
        return "."


def _fit(texts: pd.Series, decimal: str) -> pd.Series:
    """Which of the texts are numbers with this mark. pandas compiles a pattern anew, which few texts do not repay."""
    if len(texts) > _FEW_TEXTS:
        return texts.str.fullmatch(_pattern(decimal))
    pattern = re.compile(_pattern(decimal))
    return pd.Series([bool(pattern.fullmatch(text)) for text in texts.tolist()], index=texts.index, dtype=bool)


def _shared_unit(texts: pd.Series) -> str:
    """The currency or percent sign that all the texts carry, or "" if there is none."""
    if texts.empty or not re.search(_UNIT, texts.iloc[0]):
        return ""
    units = texts.str.replace(r"[^%$€£]", "", regex=True).unique()
    return units[0] if len(units) == 1 else ""
