"""The check that a user's function is a P(Y | x): its answer for a row must follow from that row alone."""

from collections.abc import Callable, Iterator

import numpy as np

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.seeds import stream
from pfnviz.errors import InputError

ROWS = 200  # that are asked for again in other company
_SMALL_GROUPS = (3, 10)  # their numbers of rows
_ROUNDING = 1e-3  # a float32 model's answers vary slightly with the batch


def check_by_row(
    probabilities: Callable[[Floats], Floats], x: Floats, answers: Floats, who: str, noise: float | None = None
) -> None:
    """Refuse a function that is random, or that looks at other rows. `who` begins each message.

    `answers` [n, classes] are what `probabilities` returned for x [n, d], where n is at least `ROWS`.
    With `noise`, they are the means [n, 1] of a real response.
    """
    rounding = _ROUNDING if noise is None else _ROUNDING * np.hypot(answers.std(), noise)
    answer, drawn = ("probability", "labels") if noise is None else ("mean", "noise")
    for rows in _regroupings(answers[:ROWS]):
        regrouped = probabilities(x[rows])
        change = np.abs(regrouped - answers[rows]).max()
        if change <= rounding:
            continue
        scatter = np.abs(probabilities(x) - answers).max()
        if scatter > rounding:
            raise InputError(
                f"{who} is random: two calls on the same rows differ by {scatter:.2g}. Return the {answer}, and "
                f"not a draw, as pfnviz draws the {drawn} itself. Draw random weights outside the function, and put a "
                "network in evaluation mode."
            )
        raise InputError(
            f"{who} must answer for each row by itself, but a {answer} moves by {change:.2g} when the other rows "
            "or their order change. If it takes a mean, a scale, a rank or a quantile of x, compute that once, "
            "outside the function."
        )


def _regroupings(answers: Floats) -> Iterator[Integers]:
    """Indices of rows: all in another order, the halves with the lowest and the highest answers, and a few alone."""
    shuffled = stream(0, "regrouped rows").permutation(len(answers))
    yield shuffled
    yield from np.array_split(np.argsort(answers[:, -1], kind="stable"), 2)
    for size in _SMALL_GROUPS:
        yield shuffled[:size]
