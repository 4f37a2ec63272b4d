"""How far one row can move a prediction, and the bound on its spread that follows (section 5.3)."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pfnviz.arrays import Floats
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.errors import InputError
from pfnviz.stats import decisions, estimates, rules, trends
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate, Interval
from pfnviz.studies.averaging.base import FEWEST_DATASETS
from pfnviz.studies.base import Cell, StudyResult
from pfnviz.studies.setting_types import PredictorsSetting, QuerySetting, SizesSetting, TruthSetting
from pfnviz.studies.settings import AtQuery, OnPredictors, OnSizes
from pfnviz.studies.tasks.changes import Changes
from pfnviz.studies.wording import CANNOT_TELL, counted, number, readable

QUANTILE = 0.9  # over data sets, of the largest change
CONFIDENCE = 0.95  # of McDiarmid's band: 1 - delta
_UNMOVED_SHARE = 0.1  # no power law is fitted if no row moves the prediction on this share of the data sets
_NEEDED_EXPONENT = 0.5  # above it, the variance vanishes
_EXPONENT_MARGIN = 0.05


class Effect(Enum):
    """How the effect of one row falls over the largest sizes, against the n^(-1/2) that Theorem 5.2 asks it to beat."""

    FALLS_FAST = "falls fast enough"
    TOO_SLOW = "does not fall fast enough"
    BORDERLINE = "on the border"
    NONE = "no effect on most data sets"
    UNCLEAR = "unclear"


_EFFECTS = {
    Comparison.HIGHER: Effect.FALLS_FAST,
    Comparison.LOWER: Effect.TOO_SLOW,
    Comparison.ABOUT_EQUAL: Effect.BORDERLINE,
    Comparison.UNCLEAR: Effect.UNCLEAR,
}


@dataclass(frozen=True, kw_only=True)
class Sensitivity(AtQuery, OnSizes, OnPredictors):
    """Whether the effect of one row dies away as n grows, and what that says of the spread (section 5.3).

    Condition (5) asks that data sets D and D' of n rows, which differ in one row, give

        |q(y | x, D) - q(y | x, D')| <= L n^(-alpha).

    McDiarmid's inequality then gives Theorem 5.2: with probability at least 1 - delta,

        |q - E q| <= L n^(1/2 - alpha) sqrt(log(2 / delta) / 2).

    The study fits L and alpha to the *sensitivity*, which is the `QUANTILE` over data sets of the largest change
    that it finds. It holds the resulting band against the *spread*, the 1 - delta quantile of |q - E q|. The
    sensitivity is a typical value, where the theorem needs the worst case, so the band is no guarantee. A real
    response has no worst case, so it is replaced by one that lies two standard deviations of Y from the mean of Y.
    """

    truth: TruthSetting = TruthSetting("sine(d=1)", shown_d=2)
    query: QuerySetting = QuerySetting(0.8)
    predictors: PredictorsSetting = PredictorsSetting(("pfn", "window(bandwidth=0.5)", "knn(k=1)"))
    sizes: SizesSetting = SizesSetting((64, 128, 256, 512, 1024), fewest_shown=2)
    datasets: int = 100

    takes_own_features = True
    takes_real = True

    def plan(self) -> Plan:
        if len(self.sizes) < 2:
            raise InputError("An exponent needs at least two sizes.")
        return {
            Cell(name, n): Work(Changes(predictor, self.truth, n, self.query_point, self.seed), self.datasets)
            for name, predictor in self.predictors.items()
            for n in self.sizes
        }

    def summarize(self, done: Done) -> "SensitivityResult | None":
        ready = self.so_far(done)
        if ready is None:
            return None
        return SensitivityResult(*ready)


@dataclass(frozen=True)
class PowerLaw:
    """L n^(-alpha), fitted to the sensitivities by least squares on log axes."""

    alpha: Interval
    constant: Interval  # L
    band_use: Interval  # the largest ratio, over the sizes, of the measured spread to the band

    def band(self, n: ArrayLike) -> Floats:
        """McDiarmid's bound on |q - E q| at sizes `n`, if this law held for every data set."""
        return _band(self.alpha.value, self.constant.value, n)


def _band(alpha: float, constant: float, n: ArrayLike) -> Floats:
    delta = 1 - CONFIDENCE
    return constant * np.asarray(n) ** (0.5 - alpha) * np.sqrt(np.log(2 / delta) / 2)


def _sensitivity(values: Floats) -> Floats:
    """The sensitivity [sizes], from `values` [data sets, (p1, change), sizes]."""
    changes = values[:, 1]
    return np.quantile(changes, QUANTILE, axis=0)


def _spread(values: Floats) -> Floats:
    """The spread [sizes], from `values` [data sets, (p1, change), sizes]."""
    p1 = values[:, 0]
    return np.quantile(np.abs(p1 - p1.mean(0)), CONFIDENCE, axis=0)


@dataclass(frozen=True)
class SensitivityResult(StudyResult):
    """Sensitivities and spreads, with intervals from a bootstrap over the data sets."""

    study: Sensitivity
    done: Done

    tables = ("table", "exponents")

    def values(self, name: str) -> Floats:
        """All that was measured for one predictor, as [data sets, (p1, change), sizes]. The bootstrap resamples it."""
        by_size = [self.done[Cell(name, n)] for n in self.study.sizes]
        p1 = [arrays["p1"] for arrays in by_size]
        changes = [arrays["change"] for arrays in by_size]
        return np.moveaxis(np.array([p1, changes]), -1, 0)

    def predictions(self, name: str) -> Floats:
        """P(Y=1) at the query, [data sets, sizes]."""
        return self.values(name)[:, 0]

    def changes(self, name: str) -> Floats:
        """The largest change that one row made, [data sets, sizes]."""
        return self.values(name)[:, 1]

    @cached_property
    def laws(self) -> dict[str, PowerLaw]:
        """A power law for each predictor that some row nearly always moves, since zero has no logarithm."""
        laws = {}
        for name in self.study.predictors:
            small_changes = np.quantile(self.changes(name), _UNMOVED_SHARE, axis=0)  # [sizes]
            if (small_changes > 0).all():
                alpha, constant, band_use = estimates.bootstrap(self._fit, self.values(name), self.study.seed)
                laws[name] = PowerLaw(alpha, constant, band_use)
        return laws

    def _fit(self, values: Floats) -> list[float]:
        """The three numbers of a `PowerLaw`, from `values` or a resample of them."""
        sizes = np.array(self.study.sizes)
        slope, intercept = np.polyfit(np.log(sizes), np.log(_sensitivity(values)), 1)
        alpha = -slope
        constant = np.exp(intercept)
        band_use = np.max(_spread(values) / _band(alpha, constant, sizes))
        return [alpha, constant, band_use]

    def last_exponent(self, name: str) -> Estimate | None:
        """Alpha from the largest sizes alone, where the curve bends least. Verdicts rest on this one."""
        return rules.exponent(self.study.sizes, self.changes(name))

    def deviations(self, name: str) -> Floats:
        """q - E q as [data sets, sizes]. A row follows one data set as it grows, since sizes share their first rows."""
        p1 = self.predictions(name)
        return p1 - p1.mean(0)

    def settling(self, name: str) -> Estimate | None:
        """How far the deviation |q - E q| dies down along a growing data set (Lemma 5.3).

        This is the mean of the largest deviation at the last two sizes, over the same at the first two.
        """
        deviation = np.abs(self.deviations(name))
        late = estimates.mean(deviation[:, -2:].max(1))
        early = estimates.mean(deviation[:, :2].max(1))
        return estimates.ratio(late, early)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The sensitivity and the spread of each predictor at each size."""
        rows = []
        for name in self.study.predictors:
            for quantity, statistic in (("sensitivity", _sensitivity), ("spread", _spread)):
                intervals = estimates.bootstrap(statistic, self.values(name), self.study.seed)
                for n, interval in zip(self.study.sizes, intervals, strict=True):
                    rows.append((name, n, quantity, interval))
        return estimates.table(rows, "predictor", "n", "quantity")

    @property
    def exponents(self) -> pd.DataFrame:
        """The fitted alpha and L of each predictor that has a power law."""
        rows = []
        for name, law in self.laws.items():
            rows.append((name, "alpha", law.alpha))
            rows.append((name, "L", law.constant))
        return estimates.table(rows, "predictor", "parameter")

    @property
    def numbers(self) -> pd.DataFrame:
        largest = self.table[self.table.n == self.study.sizes[-1]]
        return readable(largest, titles=self.study.titles)

    def effect(self, name: str) -> Effect:
        """A predictor that counts labels has the same effect on every data set, so an error of zero is believed."""
        if len(self.changes(name)) < FEWEST_DATASETS:
            return Effect.UNCLEAR
        if _sensitivity(self.values(name))[-1] == 0:
            return Effect.NONE
        alpha = self.last_exponent(name)
        return _EFFECTS[decisions.against(alpha, _NEEDED_EXPONENT, margin=_EXPONENT_MARGIN, exact=True)]

    @property
    def conclusion(self) -> Effect:
        """That of the first predictor."""
        return self.effect(next(iter(self.study.predictors)))

    @property
    def answer(self) -> str:
        name = next(iter(self.study.predictors))
        phrase = self.study.phrase(name)
        rows = counted(self.study.sizes[-1], "row")
        size = number(_sensitivity(self.values(name))[-1])
        moved = "mean" if self.study.truth.is_real else "probability"
        level = f"With {rows}, replacing one of them changes the {moved} that {phrase} gives by up to about {size}."
        match self.conclusion:
            case Effect.FALLS_FAST:
                return f"{level} As rows are added, that effect shrinks fast enough for the variance to vanish."
            case Effect.TOO_SLOW:
                return f"{level} That effect does not shrink fast enough to ensure that the variance vanishes."
            case Effect.BORDERLINE:
                return f"{level} That effect shrinks at about the rate that the theorem on variance asks it to beat."
            case Effect.NONE:
                return f"With {rows}, none of the replacements that were tried moves {phrase} on most data sets."
            case Effect.UNCLEAR:
                return f"{CANNOT_TELL} whether one row's effect shrinks fast enough for the variance to vanish. {level}"

    @property
    def findings(self) -> list[str]:
        sentences = []
        for name in self.study.predictors:
            sentence = f"{self.study.title(name)}: {_describe(self.laws.get(name))}"
            alpha = self.last_exponent(name)
            if name in self.laws and alpha is not None:
                sentence += f" The mean effect {trends.in_words(self.study.sizes)} alone gives α = {alpha:.2f}."
            sentences.append(sentence)
        return sentences


def _describe(law: PowerLaw | None) -> str:
    if law is None:
        return "on many data sets no tried row moves it, so no exponent is fitted."
    has_interval = np.isfinite(law.alpha.low)
    if has_interval:
        meaning = "shrinks" if law.alpha.low > 0.5 else "does not clearly shrink"
        fit = f"α is {law.alpha:.2f} and L is {law.constant:.2g}, so the band {meaning}."
    else:
        fit = f"α is {law.alpha:.2f} and L is {law.constant.value:.2g}."
    return f"{fit} The measured spread reaches {law.band_use.value:.2f} of the band."


STUDY = Sensitivity
