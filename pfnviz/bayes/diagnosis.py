"""The post's four definitions, judged from numbers. The gap between two thresholds is "inconclusive"."""

from itertools import product
from typing import NamedTuple

import numpy as np

from pfnviz.arrays import Arrays, Floats
from pfnviz.bayes.family import Family, mesh
from pfnviz.bayes.landscape import Landscape, landscape

YES, NO, UNSURE = "yes", "no", "inconclusive"
REALIZABLE, REGULAR, FINITE, UNIQUE = "realizable", "regular", "relatively finite variance", "essentially unique"
THRESHOLDS = {  # yes below the first, no above the second
    "divergence": (1e-10, 1e-7),
    "diameter": (5e-3, 2e-2),
    "fading": (0.02, 0.7),
    "growth": (1.25, 2.5),
    "spread": (1e-4, 1e-2),
}
STEPS = np.array([1, 0.5, 0.25, 0.125])  # of the Hessian's differences, relative to the first
_BEND = 2e-4  # the largest second difference of the loss
_EDGE = 1e-6  # closer to it than this share of the box, an optimum is on it
_WORST_ERROR = 1e-9
_FAR = 1e-4  # where "close to the optimum" and "close to the edge" begin, in relative terms


class Finding(NamedTuple):
    answer: str
    evidence: str


def _hessians(ground: Landscape) -> tuple[Floats, Floats]:
    """L's Hessian at w0 by central differences, for each of STEPS, in units of the first step; and that step.

    Along each axis, the first step is so short that the loss is nearly quadratic. If w0 is on the edge, the
    differences are taken just inside.
    """
    family, (low, high) = ground.family, ground.family.box
    shares = (ground.w0[0] - low) / (high - low)
    centre = family.place(np.where(np.minimum(shares, 1 - shares) > _EDGE, shares, shares.clip(0.01, 0.99)))
    first = np.minimum(0.008 * (high - low), np.minimum(centre - low, high - centre) / 4)
    for _ in range(40):
        bend = (
            ground.loss(centre + np.diag(first)) + ground.loss(centre - np.diag(first)) - 2 * ground.loss(centre[None])
        )
        first = np.where(bend > _BEND, first / 2, first)
    hessians = np.empty((len(STEPS), len(first), len(first)))
    for (index, step), i, j in product(enumerate(STEPS), range(len(first)), range(len(first))):
        a, b = step * np.diag(first)[[i, j]]
        hessians[index, i, j] = ground.loss(centre + np.array([a + b, a - b, b - a, -a - b])) @ [1, -1, -1, 1] / 4
    return hessians / STEPS[:, None, None] ** 2, first


def _fading(hessians: Floats, rounding: float) -> float:
    """The share of the least eigenvalue that the last halving takes away: 0 if it is real, and 3/4 or more if not."""
    before, last = np.linalg.eigvalsh(hessians[-2:])[:, 0]
    fading = 1 - last / max(abs(before), 1e-300)
    if abs(last) * STEPS[-1] ** 2 > rounding:
        return fading
    return np.nan if abs(fading) < THRESHOLDS["fading"][0] else 1.0  # it is lost in rounding


def measure(family: Family) -> Arrays:
    """What the answers rest on."""
    ground, (low, high), count = landscape(family), family.box, family.box.shape[1]
    anchors = (ground.optimal[np.linspace(0, len(ground.optimal) - 1, 3).astype(int)] - low) / (high - low)
    rays = (np.geomspace(0.3, 1e-7, 27)[:, None, None] * mesh([np.linspace(-1, 1, 2 * count + 1)] * count)).reshape(
        -1, count
    )
    edges = np.geomspace(_FAR, 1e-12, 5)
    border = mesh([np.r_[edges, np.linspace(0.1, 0.9, 5), 1 - edges]] * count)
    visited = ground.search[0]
    points = np.r_[visited, family.place(np.r_[(anchors[:, None] + rays).reshape(-1, count), border])]
    (excess, square), size = ground.ratio_moments(points), len(family.grid)
    ratio = square / np.maximum(excess, floor := 100 * ground.rounding)
    margin = np.minimum(points - low, high - points) / (high - low)
    usual = (excess > _FAR * np.median(excess[:size]) + floor) & (margin.min(1) > _FAR / 2)
    hessians, first = _hessians(ground)
    eigenvalues = np.linalg.eigvalsh(hessians / np.outer(first, first))
    log_p0 = family.log_likelihood(ground.x, ground.w0)[:, 0]
    numbers = {
        "error": ground.error,
        "floor": floor,
        "least_loss": ground.least_loss,
        "divergence": ground.weights @ (family.log_truth(ground.x) - log_p0),
        "diameter": (np.ptp(ground.optimal, axis=0) / (high - low)).max(),
        "margin": (np.minimum(ground.w0 - low, high - ground.w0) / (high - low)).min(),
        "fading": _fading(hessians, ground.rounding),
        "growth": ratio.max() / ratio[usual].max() if usual.any() else np.inf if ratio.max() > 1 else 1.0,
        "spread": ground.ratio_moments(ground.optimal)[1].max() / max(np.median(square[:size]), ground.rounding),
    }
    arrays = {"excess": excess, "ratio": ratio, "optimal": ground.optimal, "eigenvalues": eigenvalues}
    return {name: np.asarray(value) for name, value in (numbers | arrays).items()}


def _answer(measured: Arrays, name: str) -> str:
    yes, no = THRESHOLDS[name]
    return YES if abs(measured[name]) < yes else NO if measured[name] > no else UNSURE


def diagnose(measured: Arrays) -> dict[str, Finding]:
    if measured["error"] > _WORST_ERROR:
        why = (
            f"Means under the truth are resolved only to {measured['error']:.1g}, as happens with kinks or heavy tails."
        )
        return dict.fromkeys((REALIZABLE, REGULAR, FINITE, UNIQUE), Finding(UNSURE, why))
    inside = measured["margin"] > _EDGE
    parts = {_answer(measured, "diameter"), _answer(measured, "fading"), YES if inside else NO}
    first, last = measured["eigenvalues"][[0, -1], 0]
    return {
        REALIZABLE: Finding(
            _answer(measured, "divergence"),
            f"KL from the truth to the best density is {round(float(measured['divergence']), 14):z.2g}.",
        ),
        REGULAR: Finding(
            NO if NO in parts else UNSURE if UNSURE in parts else YES,
            f"The optimal set spans {measured['diameter']:.1%} of the box, and w₀ is "
            f"{'inside it' if inside else 'on its edge'}. The Hessian's least eigenvalue goes from {first:.2g} to "
            f"{last:.2g} as the differences get {STEPS[0] / STEPS[-1]:g} times finer.",
        ),
        FINITE: Finding(
            _answer(measured, "growth"),
            f"E f² / E f reaches {measured['ratio'].max():.3g}. Close to the optimal set and the box's edge, its "
            f"largest value grows by a factor of {measured['growth']:.3g}.",
        ),
        UNIQUE: Finding(
            _answer(measured, "spread"),
            f"Between optimal parameters, E f² is at most {measured['spread']:.2g} times its median over the box.",
        ),
    }


def region(findings: dict[str, Finding]) -> str | None:
    """The place in the post's diagram; None if an answer is open, or the answers fit no place."""
    match [findings[name].answer for name in (UNIQUE, FINITE, REGULAR, REALIZABLE)]:
        case answers if UNSURE in answers:
            return None
        case ["yes", "yes", regular, realizable]:
            return f"{'regular' if regular == YES else 'singular'}, {'' if realizable == YES else 'un'}realizable"
        case [unique, "no", "no", "no"]:
            return "essentially unique only" if unique == YES else "not essentially unique"
    return None
