"""How close a PFN comes to the PPD that it was trained to imitate (sections 2.3 and 4)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import pandas as pd

from pfnviz.arrays import Arrays
from pfnviz.engine.seeds import stream
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.errors import one_of
from pfnviz.predictors.base import Context, Predictor
from pfnviz.predictors.ppd import Ppd, tractable
from pfnviz.predictors.small_pfn import SMALL_PRIORS, VARIANTS
from pfnviz.priors import PRIORS
from pfnviz.priors.base import Prior
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.losses import divergence
from pfnviz.studies import fields, wording
from pfnviz.studies.base import Cell, StudyResult
from pfnviz.studies.grids import feature_frame, grid
from pfnviz.studies.setting_types import MAX_SIZE, PredictorsSetting, PriorSetting, SizesSetting
from pfnviz.studies.settings import OnPredictors, OnSizes
from pfnviz.studies.tasks.predictions import PriorPredictions

PICTURE_SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 512, 2048)  # the play button steps through these


def first_dataset(prior: Prior, n: int, seed: int) -> Context:
    """One data set of n rows and one feature, from the first draw of the prior."""
    truth = prior.draw(stream(seed, "prior", 0), 1)
    return Context.draw(truth, seed, [0], n)


@dataclass(frozen=True)
class PredictedCurve:
    """The task that predicts on the grid, given the first data set from the prior.

    It has one index, and returns P(Y=1) as `p1` [1, grid points].
    """

    predictor: Predictor
    prior: Prior
    n: int
    seed: int

    stored_name = "studies.approximation.Picture"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        context = first_dataset(self.prior, self.n, self.seed)
        return {"p1": self.predictor.p1(context, grid())}

    def seconds(self, count: int) -> float:
        return 1e-3 + self.predictor.seconds(self.n, len(grid()), 1)


@dataclass(frozen=True)
class PpdAt:
    """The label of the PPD's predictions from n rows. A predictor's label is a `Cell`."""

    n: int


@dataclass(frozen=True)
class CurveOf:
    """The label of the picture of the predictor with this name."""

    name: str


@dataclass(frozen=True)
class PictureOfPpd:
    """The label of the PPD's picture."""


@dataclass(frozen=True, kw_only=True)
class Approximation(OnSizes, OnPredictors):
    """How far predictors are from the PPD, on data from its prior (sections 2.3 and 4).

    Each data set D and its queries X come from their own draw of the prior. At each of the `sizes`,
    the study estimates what pre-training minimizes (Remark 2.3):

        E KL(PPD(. | X, D) || q(. | X, D)).

    It also makes a picture of the predictions from the first data set, with `n` rows.
    The predictors default to the three small networks that were trained on that prior.
    """

    prior: PriorSetting = PriorSetting("gp")
    predictors: PredictorsSetting = PredictorsSetting(None, help="`None` gives the prior's three small networks.")
    n: int = fields.whole(32, "Rows in the picture, n", 1, MAX_SIZE, steps=PICTURE_SIZES)
    sizes: SizesSetting = SizesSetting((2, 8, 32, 128, 512, 2048))
    datasets: int = 100

    def __post_init__(self) -> None:
        tractable(self.prior)
        super().__post_init__()

    @classmethod
    def presets(cls) -> Sequence[Self]:
        return [cls(prior=prior) for prior in SMALL_PRIORS]

    @cached_property
    def ppd(self) -> Ppd:
        return Ppd(self.prior)

    def default_predictors(self) -> list[str]:
        prior = one_of("Without predictors, the prior", PRIORS.spec(self.prior), SMALL_PRIORS)
        return [f"small_pfn(prior={prior}, variant={variant})" for variant in VARIANTS]

    def plan(self) -> Plan:
        plan: dict[PictureOfPpd | PpdAt | CurveOf | Cell, Work] = {}
        plan[PictureOfPpd()] = self._picture(self.ppd)
        for n in self.sizes:
            plan[PpdAt(n)] = self._predictions(self.ppd, n)
        for name, predictor in self.predictors.items():
            plan[CurveOf(name)] = self._picture(predictor)
            for n in self.sizes:
                plan[Cell(name, n)] = self._predictions(predictor, n)
        return plan

    def _picture(self, predictor: Predictor) -> Work:
        return Work(PredictedCurve(predictor, self.prior, self.n, self.seed))

    def _predictions(self, predictor: Predictor, n: int) -> Work:
        return Work(PriorPredictions(predictor, self.prior, n, self.seed), self.datasets)

    def summarize(self, done: Done) -> "ApproximationResult | None":
        pictures = {label: arrays for label, arrays in done.items() if isinstance(label, CurveOf | PictureOfPpd)}
        predictions = {label: arrays for label, arrays in done.items() if label not in pictures}
        ready = self.so_far(predictions)
        if not ready or not all(pictures.values()):
            return None
        return ApproximationResult(*ready, pictures)


@dataclass(frozen=True)
class ApproximationResult(StudyResult):
    """Each predictor's divergence from the PPD at each size, and the pictures of one data set."""

    study: Approximation
    predictions: Done  # by `PpdAt` and `Cell`
    pictures: Done  # by `PictureOfPpd` and `CurveOf`

    tables = ("table", "curves", "rows")

    def divergence(self, name: str, n: int) -> Estimate:
        """The mean of KL(PPD || predictor), in nats."""
        ppd = self.predictions[PpdAt(n)]["p1"]  # [data sets, queries]
        predicted = self.predictions[Cell(name, n)]["p1"]
        return estimates.mean(divergence(ppd, predicted).mean(axis=1))

    @cached_property
    def table(self) -> pd.DataFrame:
        """The divergence KL(PPD ‖ predictor) of each predictor at each size."""
        rows = []
        for name in self.study.predictors:
            for n in self.study.sizes:
                rows.append((name, n, self.divergence(name, n)))
        return estimates.table(rows, "predictor", "n")

    @property
    def curves(self) -> pd.DataFrame:
        """Each predictor's P(Y=1) on the grid beside the PPD's, given the pictured data set."""
        ppd = feature_frame(grid()).assign(ppd=self.pictures[PictureOfPpd()]["p1"][0])
        frames = []
        for name in self.study.predictors:
            p1 = self.pictures[CurveOf(name)]["p1"][0]
            frames.append(ppd.assign(predictor=name, p1=p1))
        return pd.concat(frames, ignore_index=True)

    @property
    def rows(self) -> pd.DataFrame:
        """The pictured data set."""
        context = first_dataset(self.study.prior, self.study.n, self.study.seed)
        return feature_frame(context.x[0]).assign(y=context.y[0])

    def covered_sizes(self, name: str) -> list[int]:
        """Those of the sizes that the predictor's pre-training covered."""
        pretrained_up_to = self.study.predictors[name].pretrained_up_to or 0
        return [n for n in self.study.sizes if n <= pretrained_up_to]

    def _worst_covered(self, name: str) -> Estimate:
        return max((self.divergence(name, n) for n in self.covered_sizes(name)), key=lambda estimate: estimate.value)

    @property
    def conclusion(self) -> Comparison | None:
        """The first predictor's divergence at the largest size, against its worst at a size that pre-training covered.

        It is None unless some of the sizes were covered and some were not.
        """
        name = next(iter(self.study.predictors))
        n = self.study.sizes[-1]
        covered = self.covered_sizes(name)
        if not covered or n in covered:
            return None
        return decisions.by_ratio(self.divergence(name, n), self._worst_covered(name), among=len(covered))

    @property
    def answer(self) -> str:
        name = next(iter(self.study.predictors))
        subject = f"the log loss of {self.study.phrase(name)}"
        n = self.study.sizes[-1]
        rows = wording.counted(n, "row")
        last = wording.number(self.divergence(name, n).value)
        conclusion = self.conclusion
        if conclusion is None:
            return f"With {rows}, {subject} is about {last} above that of Bayes."

        worst = wording.number(self._worst_covered(name).value)
        within = f"On data sets of the sizes that it was trained on, {subject} is up to {worst} above that of Bayes."
        match conclusion:
            case Comparison.HIGHER:
                return f"{within} On larger ones the gap grows, to {last} with {rows}."
            case Comparison.LOWER:
                return f"{within} On larger ones the gap shrinks, to {last} with {rows}."
            case Comparison.ABOUT_EQUAL:
                return f"{within} With {rows}, which is more than it saw, the gap is about the same."
            case Comparison.UNCLEAR:
                return (
                    f"{within} {wording.CANNOT_TELL} whether the gap is wider with {rows}, which is more than it saw."
                )

    @property
    def numbers(self) -> pd.DataFrame:
        return wording.readable(self.table, "log loss above the PPD's", self.study.titles)

    @property
    def findings(self) -> list[str]:
        return [self._finding(name) for name in self.study.predictors]

    def _finding(self, name: str) -> str:
        """The divergence at the largest size, and before it at the last size that pre-training covered."""
        *smaller_sizes, largest_size = self.study.sizes
        pretrained_up_to = self.study.predictors[name].pretrained_up_to
        subject = self.study.phrase(name)
        quoted_sizes = [largest_size]
        if pretrained_up_to:
            subject += f", trained up to n = {pretrained_up_to:,},"
            covered_sizes = [n for n in smaller_sizes if n <= pretrained_up_to]
            quoted_sizes = [*covered_sizes[-1:], largest_size]
        values = " and ".join(f"{self.divergence(name, n):.2g} at n = {n:,}" for n in quoted_sizes)
        return f"For {subject} the divergence is {values}."


STUDY = Approximation
