"""Boosting against bagging, for a data set that is far larger than one context (section 7)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import pandas as pd

from pfnviz.engine.work import Done, Plan
from pfnviz.errors import InputError
from pfnviz.predictors.base import Predictor
from pfnviz.predictors.boosted import Boosted
from pfnviz.predictors.remedies import Bagged
from pfnviz.stats import decisions, estimates, margins
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.studies import fields, wording
from pfnviz.studies.averaging.base import TOO_FEW
from pfnviz.studies.base import StudyResult, common_datasets
from pfnviz.studies.setting_types import MAX_SIZE, PredictorSetting, TestPointsSetting, TruthSetting
from pfnviz.studies.settings import OverTestPoints
from pfnviz.studies.tasks.predictions import Predictions

ALONE = "One context"
BAGGING = "Bagging"
BOOSTING = "Boosting"


class Method(NamedTuple):
    """The label of one piece of work: a way of combining contexts, and how many it combines."""

    name: str
    passes: int


BASELINE = Method(ALONE, 1)


@dataclass(frozen=True, kw_only=True)
class Boosting(OverTestPoints):
    """The error of a `predictor` that may see only `size` of the n rows in one pass (section 7).

        One context   one random sample of `size` rows
        Bagging       the mean over several such samples
        Boosting      as many contexts, each chosen where the earlier ones went wrong; see `Boosted`

    The number of passes doubles up to `passes`. All methods get the same data sets and the same first context.
    `BiasVariance` defines the quantities that are measured.
    """

    predictor: PredictorSetting = PredictorSetting("pfn")
    truth: TruthSetting = TruthSetting("sine(d=5)", shown_d=8)
    n: int = fields.whole(16_000, "Rows in the data set", 2, MAX_SIZE, steps=(500, 2000, 4000, 16_000, 64_000))
    size: int = fields.whole(250, "Rows in one context", 1, MAX_SIZE, steps=(50, 100, 250, 500, 1000))
    passes: int = fields.whole(16, "Most passes", 2, 256, steps=(2, 4, 8, 16, 32))
    datasets: int = 40
    test_points: TestPointsSetting = TestPointsSetting(500, steps=(10, 100, 500, 1000, 4000))

    takes_own_features = True

    @classmethod
    def presets(cls) -> Sequence[Self]:
        return [cls(), cls.small("sine(d=1, frequency=8)"), cls.small("linear(d=5)")]

    @classmethod
    def small(cls, truth: str) -> Self:
        """A cheaper run, on another truth."""
        return cls(truth=truth, n=4000, passes=8, datasets=20, test_points=100)

    @property
    def pass_counts(self) -> list[int]:
        """2, 4, 8 and so on, and last `passes`."""
        powers = [2**exponent for exponent in range(1, self.passes.bit_length())]
        return sorted({*powers, self.passes})

    @cached_property
    def methods(self) -> dict[Method, Predictor]:
        if self.size >= self.n:
            raise InputError(f"size must be below n = {self.n:,}, or one context holds every row; not {self.size:,}.")
        share = self.size / self.n
        methods: dict[Method, Predictor] = {BASELINE: Bagged(self.predictor, share, bags=1)}
        for passes in self.pass_counts:
            methods[Method(BAGGING, passes)] = Bagged(self.predictor, share, bags=passes)
            methods[Method(BOOSTING, passes)] = Boosted(self.predictor, self.size, rounds=passes)
        return methods

    def plan(self) -> Plan:
        return {
            method: self.averaging.work(Predictions(predictor, self.truth, self.n, self.test_points, self.seed))
            for method, predictor in self.methods.items()
        }

    def summarize(self, done: Done) -> "BoostingResult | None":
        """The result covers the numbers of passes up to which both methods have enough data sets."""
        for passes in reversed(self.pass_counts):
            ready = common_datasets({method: arrays for method, arrays in done.items() if method.passes <= passes})
            if ready:
                return BoostingResult(self if passes == self.passes else self.with_settings(passes=passes), ready)
        return None


@dataclass(frozen=True)
class BoostingResult(StudyResult):
    """Each method's errors, on the data sets that all of them have finished."""

    study: Boosting
    done: Done

    tables = ("table", "ratios")

    @cached_property
    def errors(self) -> dict[Method, dict[str, Estimate]]:
        """Each of the `QUANTITIES`, averaged over x."""
        averaging = self.study.averaging
        return {method: averaging.averages(averaging.usable(arrays["p1"])) for method, arrays in self.done.items()}

    def ratio(self, method: Method, other: Method) -> Estimate | None:
        """The paired ratio of two mean squared errors. It is None if the second may be zero."""
        return estimates.ratio(self.errors[method]["mse"], self.errors[other]["mse"])

    def operations(self, method: Method) -> float:
        """The counted cost of one data set's predictions. It is NaN unless the predictor is a network."""
        study = self.study
        return study.methods[method].operations(study.n, study.averaging.count, study.truth.d)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each method, with every quantity, its standard error, and the counted `operations`."""
        rows = []
        for method, errors in self.errors.items():
            labels = {"method": method.name, "passes": method.passes}
            rows.append({**labels, **estimates.columns(errors), "operations": self.operations(method)})
        return pd.DataFrame(rows)

    @cached_property
    def ratios(self) -> pd.DataFrame:
        """Paired ratios of mean squared errors: each method to one context, and boosting to bagging."""
        rows = []
        for passes in self.study.pass_counts:
            bagging = Method(BAGGING, passes)
            boosting = Method(BOOSTING, passes)
            for method, other in ((bagging, BASELINE), (boosting, BASELINE), (boosting, bagging)):
                ratio = self.ratio(method, other)
                if ratio is not None:
                    rows.append((method.name, other.name, passes, ratio))
        return estimates.table(rows, "method", "against", "passes")

    @property
    def numbers(self) -> pd.DataFrame:
        units = len(self.errors[BASELINE]["mse"].replicates)
        return wording.readable(margins.added(self.table.drop(columns="operations"), units))

    @property
    def _final_errors(self) -> list[Estimate]:
        """The mean squared errors of boosting and of bagging, after the most passes."""
        return [self.errors[Method(name, self.study.passes)]["mse"] for name in (BOOSTING, BAGGING)]

    @property
    def conclusion(self) -> Comparison:
        """Boosting's mean squared error against bagging's."""
        return decisions.by_ratio(*self._final_errors)

    @property
    def answer(self) -> str:
        boosting, bagging = self._final_errors
        budget = f"{self.study.passes} contexts of {wording.counted(self.study.size, 'row')}"
        opening = (
            "Then several small contexts can be combined, drawn at random (bagging) or where the earlier ones went "
            f"wrong (boosting). With {budget},"
        )
        match self.conclusion:
            case Comparison.LOWER:
                share = wording.percent(boosting.value / bagging.value)
                return f"{opening} boosting does better: it has {share} of the mean squared error of bagging."
            case Comparison.HIGHER:
                share = wording.percent(bagging.value / boosting.value)
                return f"{opening} bagging does better: it has {share} of the mean squared error of boosting."
            case Comparison.ABOUT_EQUAL:
                return f"{opening} both have about the same mean squared error, {wording.number(bagging.value)}."
            case Comparison.UNCLEAR:
                reason = f", as {TOO_FEW}" if pd.isna(bagging.se) else f" with {budget}"
                return f"{wording.CANNOT_TELL} whether boosting or bagging has the smaller error{reason}."

    @property
    def findings(self) -> list[str]:
        study = self.study
        alone = self.errors[BASELINE]["mse"]
        sentences = [
            f"On one context of {study.size:,} of the {study.n:,} rows, {study.predictor.phrase} has a mean squared "
            f"error of {estimates.plus_minus(alone.value, alone.margin)}."
        ]
        for name in (BAGGING, BOOSTING):
            errors = self.errors[Method(name, study.passes)]
            mse = estimates.plus_minus(errors["mse"].value, errors["mse"].margin)
            bias2 = estimates.plus_minus(errors["bias2"].value, errors["bias2"].margin)
            sentences.append(f"{name} over {study.passes} contexts has {mse}, of which {bias2} is squared bias.")
        sentences.append(self._finding_on_cost())
        return sentences + self.caveats

    def _finding_on_cost(self) -> str:
        study = self.study
        rows_read = Boosted(study.predictor, study.size, study.passes).rows_read(study.n)
        text = f"Equal passes are not equal work: to choose its contexts, boosting looks at {rows_read:,} rows."
        cost = self.operations(Method(BOOSTING, study.passes)) / self.operations(Method(BAGGING, study.passes))
        if pd.notna(cost):
            text += f" It takes {cost:.1f} times the operations of bagging."
        return text


STUDY = Boosting
