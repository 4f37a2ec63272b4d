"""What the playground says of its numbers."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pfnviz.studies.wording import CANNOT_TELL

EMPTY = f"{CANNOT_TELL} what a predictor learns, as the board is empty. Add a point of each class."
UNCHANGED = f"{CANNOT_TELL} what the experiment does, as it leaves these points as they were. Add more points."
ROUNDING = 1e-5  # a smaller move is the rounding of a network's arithmetic
_LEAST_SHOWN = 0.005  # a smaller move would be written as 0.00


class AtTheQuery(NamedTuple):
    """One predictor's numbers at the query."""

    title: str
    phrase: str
    p1: float
    p1_otherwise: float  # before the experiment, or, if there is none, with the far labels flipped
    far_attention: float  # NaN for a predictor without attention

    @property
    def moved(self) -> bool:
        return abs(self.p1 - self.p1_otherwise) >= ROUNDING

    @property
    def has_attention(self) -> bool:
        return not math.isnan(self.far_attention)


def _move(reading: AtTheQuery) -> str:
    change = abs(reading.p1 - reading.p1_otherwise)
    if not reading.moved:
        return "not at all"
    if change < _LEAST_SHOWN:
        return "by less than 0.01"
    return f"by {change:.2f}"


def _moves(readings: Sequence[AtTheQuery]) -> str:
    """Such as "moves the prediction at the query by 0.31 for A and not at all for B"."""
    if not any(reading.moved for reading in readings):
        phrases = " or ".join(reading.phrase for reading in readings)
        return f"does not move the prediction at the query for {phrases}"
    movers_first = sorted(readings, key=lambda reading: not reading.moved)
    parts = ", and ".join(f"{_move(reading)} for {reading.phrase}" for reading in movers_first)
    return f"moves the prediction at the query {parts}"


def plain(readings: Sequence[AtTheQuery], *, has_far_points: bool) -> str:
    values = " and ".join(f"{reading.p1:.2f} for {reading.phrase}" for reading in readings)
    sentence = f"The points give each place a probability of class 1, which at the query is {values}."
    if not has_far_points:
        return sentence
    moved = " and for ".join(reading.phrase for reading in readings if reading.moved)
    flipping = "Flipping the labels of the farther half of the points would"
    if not moved:
        return f"{sentence} {flipping} not change it."
    if all(reading.moved for reading in readings):
        return f"{sentence} {flipping} change it{' for both' if len(readings) > 1 else ''}."
    return f"{sentence} {flipping} change it only for {moved}."


def far(readings: Sequence[AtTheQuery]) -> str:
    return (
        f"Flipping the labels of the farther half of the points {_moves(readings)}. "
        "A stable predictor can become right for every truth only if far labels cease to matter as the data grow."
    )


def twice(readings: Sequence[AtTheQuery]) -> str:
    lesson = "A posterior would sharpen, as it counts each copy as new evidence."
    if any(reading.has_attention and not reading.moved for reading in readings):
        lesson = "A posterior would sharpen, but plain attention takes weighted means, which copies leave as they are."
    return f"Giving every point twice {_moves(readings)}. {lesson}"


def fresh(readings: Sequence[AtTheQuery], *, resampled: bool) -> str:
    cause = "A fresh sample from the same truth"
    if resampled:
        cause = "A fresh sample of your points, drawn with replacement,"
    return f"{cause} {_moves(readings)}. Such scatter from one sample to the next is a predictor's variance."


def finding(reading: AtTheQuery, experimented: bool) -> str:
    sentence = f"For {reading.phrase}, the probability of class 1 at the query is {reading.p1:.2f}."
    if experimented:
        sentence += f" Before the experiment it was {reading.p1_otherwise:.2f}."
    if reading.has_attention:
        sentence += f" The farther half of the points gets {reading.far_attention:.0%} of its attention."
    return sentence
