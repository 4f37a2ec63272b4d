"""Draw p from a prior, then data from p (section 2.1)."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import combinations
from typing import ClassVar

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays
from pfnviz.engine.seeds import stream
from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.priors import PRIORS
from pfnviz.priors.base import Prior
from pfnviz.priors.sizes import size_probabilities
from pfnviz.studies import fields, wording
from pfnviz.studies.base import Study, StudyResult
from pfnviz.studies.grids import feature_frame, grid
from pfnviz.studies.setting_types import PriorSetting
from pfnviz.truths.named import Sine

DRAWS = 3
SIZES = (1, 10, 30, 100, 300, 1000)  # that the page's slider and its play button go through
_MAX_ROWS = 10_000
_LARGEST_PRETRAINING_SIZE = 1023
_SMALL_SIZE = 100  # the findings say how much of each size prior lies at or below this
_NARROW = 0.05  # draws that differ by less look alike


@dataclass(frozen=True)
class PriorDraws:
    """The task whose index r is draw r of the prior, with one data set from that draw.

    For each index it returns `p1` [grid points], which is the drawn P(Y=1 | x) on the grid,
    and the data set as `x` [n, d] and `y` [n].
    """

    prior: Prior
    d: int
    n: int
    seed: int

    stored_name = "studies.priors.Draws"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        surfaces = []
        features = []
        labels = []
        for index in indices:
            truth = self.prior.draw(stream(self.seed, "prior", index), self.d)
            x, y = truth.datasets(self.seed, [index], self.n)
            surfaces.append(truth.p1(grid(truth)))
            features.append(x)
            labels.append(y)
        return {"p1": np.stack(surfaces), "x": np.concatenate(features), "y": np.concatenate(labels)}

    def seconds(self, count: int) -> float:
        return count * (0.01 + self.n * 2e-5)


@dataclass(frozen=True)
class AllDraws:
    """The label of the study's only piece of work."""


@dataclass(frozen=True, kw_only=True)
class Priors(Study):
    """What a prior believes, shown by three draws from it (section 2.1).

    Each draw takes the two steps that also make the data for pre-training:

        p ~ prior,    and then    (X_i, Y_i) ~ p  independently for i = 1, ..., n.

    There are `d` features. That is one or two, so that p can be drawn as a picture.
    """

    prior: PriorSetting = PriorSetting("gp", offered=tuple(PRIORS.entries))
    d: int = fields.whole(1, "Number of features, d", 1, 2, steps=(1, 2))
    n: int = fields.whole(100, "Rows, n", 1, _MAX_ROWS, steps=SIZES)

    def plan(self) -> Plan:
        task = PriorDraws(self.prior, self.d, self.n, self.seed)
        return {AllDraws(): Work(task, DRAWS)}

    def summarize(self, done: Done) -> "PriorsResult | None":
        draws = done[AllDraws()]
        if length(draws) != DRAWS:
            return None
        return PriorsResult(self, draws)


class Variety(Enum):
    """How the draws compare. It describes these draws, and is no inference about the prior."""

    ALIKE = "alike"
    VARIED = "varied"


@dataclass(frozen=True)
class PriorsResult(StudyResult):
    """The draws from the prior and their data sets, with two size priors for comparison."""

    study: Priors
    draws: Arrays  # what `PriorDraws` returns

    tables = ("table", "rows", "sizes")

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each draw's P(Y=1 | x) on the grid."""
        points = feature_frame(grid(Sine(d=self.study.d)))
        frames = [points.assign(draw=draw, p1=p1) for draw, p1 in enumerate(self.draws["p1"])]
        return pd.concat(frames, ignore_index=True)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Each draw's data set."""
        frames = []
        for draw, x in enumerate(self.draws["x"]):
            frames.append(feature_frame(x).assign(draw=draw, y=self.draws["y"][draw]))
        return pd.concat(frames, ignore_index=True)

    @property
    def sizes(self) -> pd.DataFrame:
        """Two size priors, as probabilities: the bundled network's, and the uniform one of the paper's TabPFN."""
        largest = _LARGEST_PRETRAINING_SIZE
        n = np.arange(1, largest + 1)
        return pd.DataFrame({"n": n, "bundled": size_probabilities(largest), "uniform": 1 / largest})

    @property
    def disagreement(self) -> float:
        """The absolute difference in P(Y=1) between two draws, averaged over the grid and over the pairs of draws."""
        pairs = combinations(self.draws["p1"], 2)
        return float(np.mean([np.abs(first - second) for first, second in pairs]))

    @property
    def conclusion(self) -> Variety:
        return Variety.ALIKE if self.disagreement < _NARROW else Variety.VARIED

    @property
    def answer(self) -> str:
        opening = "Like a bag of possible truths, each of which gives the probability of class 1 at every x."
        difference = wording.number(self.disagreement)
        match self.conclusion:
            case Variety.VARIED:
                return f"{opening} The three drawn here disagree on that probability by {difference} on average."
            case Variety.ALIKE:
                return f"{opening} The three drawn here are nearly alike, and disagree on it by only {difference}."

    @property
    def numbers(self) -> pd.DataFrame:
        p1 = self.draws["p1"]
        columns = {
            "draw": range(1, DRAWS + 1),
            "lowest P(Y=1)": p1.min(axis=1),
            "highest P(Y=1)": p1.max(axis=1),
            "share of ones in its data set": self.draws["y"].mean(axis=1),
        }
        return wording.readable(pd.DataFrame(columns))

    @property
    def findings(self) -> list[str]:
        shares_of_ones = self.draws["y"].mean(axis=1)
        listed = ", ".join(f"{share:.0%}" for share in shares_of_ones)
        sizes = self.sizes
        small_share = sizes[sizes.n <= _SMALL_SIZE].sum()
        return [
            f"The {DRAWS} data sets have {listed} of ones. Each has its own p, which a PFN in training never sees.",
            f"Data sets of at most {_SMALL_SIZE} rows are {small_share.bundled:.0%} of the network's "
            f"size prior, and {small_share.uniform:.0%} of the uniform one.",
        ]


STUDY = Priors
