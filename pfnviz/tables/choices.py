"""Ticked choices such as 1,10, which a survey writes as a list, and which look like numbers with a decimal comma.

A list of three or more is no number anyway. So only columns of single choices and pairs are in question.
"""

from enum import IntEnum

import pandas as pd

ONE_OR_TWO = r"[1-9]?[0-9](?:,[1-9][0-9]?)?"
_MOST_CHOICES = 30  # a larger code counts only in a rising pair, as 99 does in 1,99
_MANY_PAIRS = 6


class Likeness(IntEnum):
    """How much a column is like lists of choices."""

    NONE = 0
    POSSIBLE = 1  # each text could be one
    LIKELY = 2  # they also have a trait that decimals seldom have
    CLEAR = 3  # they have it too plainly for chance


def likeness(texts: pd.Series) -> Likeness:
    """Judge a column by its distinct `texts`.

    The pairs of lists rise, and have one of two traits. A choice that comes second also comes first or alone. Or it
    ends in a zero that a decimal would have lost, as in 1,10 beside 3.
    """
    if not (texts.str.fullmatch(ONE_OR_TWO).all() and texts.str.contains(",").any()):
        return Likeness.NONE
    lists = [[int(choice) for choice in text.split(",")] for text in texts]
    pairs = [choices for choices in lists if len(choices) == 2]
    all_rise = all(first < second for first, second in pairs)
    are_small = max(map(max, lists)) <= _MOST_CHOICES
    if any(first == second for first, second in pairs) or not (all_rise or are_small):
        return Likeness.NONE

    firsts = {choices[0] for choices in lists}
    seconds = {second for _, second in pairs}
    are_fractions = seconds == {5} or any(first == 0 for first, _ in pairs)  # as in 2,5 and 0,1
    if are_fractions or not all_rise:
        return Likeness.POSSIBLE

    come_first_too = 2 * len(seconds & firsts) >= len(seconds)
    ends_in_zero = are_small and any(second % 10 == 0 for second in seconds)
    if (come_first_too and len(pairs) >= _MANY_PAIRS) or (ends_in_zero and min(seconds) < 10):
        return Likeness.CLEAR
    if come_first_too or (ends_in_zero and len(pairs) < len(lists)):
        return Likeness.LIKELY
    return Likeness.POSSIBLE


def are_lists(column: Likeness, other_marks: set[str], delimiter: str | None) -> bool:
    """Whether to keep the column as text. `other_marks` are the decimal marks that the file's other columns need."""
    if other_marks == {"."}:
        return column >= Likeness.POSSIBLE
    has_decimal_commas = "," in other_marks or delimiter == ";"
    return column >= (Likeness.CLEAR if has_decimal_commas else Likeness.LIKELY)
