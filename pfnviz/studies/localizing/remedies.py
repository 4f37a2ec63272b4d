"""The remedies for a PFN's bias that section 7 leaves open, on the same data sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan
from pfnviz.errors import InputError, whole_number
from pfnviz.predictors.base import Predictor
from pfnviz.predictors.corrected import Corrected
from pfnviz.predictors.focused import Focused
from pfnviz.predictors.localized import Localized
from pfnviz.predictors.remedies import Averaged, Bagged
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import RATIO_MARGIN, Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.studies import wording
from pfnviz.studies.averaging.base import QUANTITIES, TOO_FEW
from pfnviz.studies.base import MIN_DATASETS, Cell, StudyResult
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult
from pfnviz.studies.setting_types import (
    MAX_SIZE,
    PredictorSetting,
    Setting,
    SizesSetting,
    TestPointsSetting,
    TruthSetting,
)
from pfnviz.studies.settings import OnSizes, OverTestPoints

PLAIN = "Plain"
_RETRAINED = "Trained on neighbourhoods"
_SHARPENED = "Sharpened"
_WHAT_IT_DOES = {
    "Localized": "Reading only the rows nearest to the query",
    _RETRAINED: "Reading only the nearest rows, after more training on such rows",
    _SHARPENED: "Making the attention sharper as the rows grow in number",
    "Averaged over k": "Averaging the predictions from neighbourhoods of several sizes",
    "Bagged": "Averaging the predictions from random parts of the data",
    "Focused": "Reading only the rows that are near the query in the directions that matter",
    "Corrected": "Learning the error from unread rows, and taking it off",
}


class SweepSetting(Setting[int | Sequence[int], tuple[int, ...]]):
    """Numbers of neighbours k, sorted. A k that would keep all the rows of the study's largest size is dropped."""

    label = "Neighbours k to sweep"
    takes = "a whole number, several, or none"

    def convert(self, given: int | Sequence[int], study: OnSizes) -> tuple[int, ...]:
        if isinstance(given, str) or not isinstance(given, Sequence | int):
            raise InputError(f"sweep must be a list of whole numbers, such as [30, 300]; not {given!r}.")
        listed = given if isinstance(given, Sequence) else [given]
        checked = {whole_number("Each k", k, 1, MAX_SIZE) for k in listed}
        return tuple(sorted(k for k in checked if k < study.sizes[-1]))


def _name_in_sweep(k: int) -> str:
    return f"k = {k}"


@dataclass(frozen=True, kw_only=True)
class Remedies(OverTestPoints, OnSizes):
    """The bias and variance of a `predictor`, plain and with each remedy (sections 6.4 and 7).

        Localized                  predicts from the k rows nearest to the query
        Trained on neighbourhoods  does the same with a network that was trained further on such rows
        Sharpened                  multiplies the attention scores by log n / log (the largest n in pre-training)
        Averaged over k            averages the predictions localized to several k, weighted by held-out likelihood
        Bagged                     averages the predictions from random subsamples
        Focused                    localizes along the directions in which the prediction varies; it is pfnviz's own
        Corrected                  learns the predictor's error from rows that it has not read; it is pfnviz's own too

    Training further is tried on the bundled network only, and sharpening on pfnviz's own. At the largest size, the
    localized predictor is also run at each k in `sweep`. `BiasVariance` defines the quantities that are measured.
    """

    predictor: PredictorSetting = PredictorSetting("pfn")
    truth: TruthSetting = TruthSetting("sine(d=5)", shown_d=8)
    sizes: SizesSetting = SizesSetting((250, 1000, 4000))
    sweep: SweepSetting = SweepSetting((30, 100, 300, 1000))
    datasets: int = 40
    test_points: TestPointsSetting = TestPointsSetting(100, steps=(10, 100, 500, 1000, 4000))

    takes_own_features = True

    @classmethod
    def presets(cls) -> Sequence[Self]:
        return [cls(), cls.small("rings(d=5)"), cls.small("linear(d=5)")]

    @classmethod
    def small(cls, truth: str) -> Self:
        """A cheaper run, on another truth."""
        return cls(truth=truth, sizes=(250, 1000), sweep=(100,), datasets=20, test_points=25)

    @cached_property
    def remedies(self) -> dict[str, Predictor]:
        """The plain predictor, and then each remedy that applies to it."""
        plain = self.predictor
        remedies: dict[str, Predictor] = {PLAIN: plain, "Localized": Localized(plain)}
        if retrained := plain.retrained():
            remedies[_RETRAINED] = Localized(retrained)
        if sharpened := plain.sharpened():
            remedies[_SHARPENED] = sharpened
        remedies["Averaged over k"] = Averaged(plain)
        remedies["Bagged"] = Bagged(plain)
        remedies["Focused"] = Focused(plain)
        remedies["Corrected"] = Corrected(plain)
        return remedies

    @cached_property
    def bias_variance(self) -> BiasVariance:
        """The inner study that compares the remedies and the sweep."""
        swept = {_name_in_sweep(k): Localized(self.predictor, k=k) for k in self.sweep}
        return BiasVariance(
            predictors=self.remedies | swept,
            truth=self.truth,
            sizes=self.sizes,
            datasets=self.datasets,
            test_points=self.test_points,
            shared_points=self.shared_points,
            seed=self.seed,
        )

    def plan(self) -> Plan:
        """The inner study's plan, with the sweep at the largest size alone."""
        return {
            cell: work
            for cell, work in self.bias_variance.plan().items()
            if cell.name in self.remedies or cell.n == self.sizes[-1]
        }

    def summarize(self, done: Done) -> "RemediesResult | None":
        """Until the plain predictor has answered at the largest size, this is the study up to a smaller one."""
        ready_sizes = tuple(n for n in self.sizes if length(done[Cell(PLAIN, n)]) >= MIN_DATASETS)
        if not ready_sizes:
            return None
        study = self
        if ready_sizes[-1] != self.sizes[-1]:
            study = self.with_settings(sizes=ready_sizes, sweep=())
        bias_variance = study.bias_variance.summarize({cell: done[cell] for cell in study.plan()})
        if bias_variance is None:
            return None
        return RemediesResult(study, bias_variance)


class Relief(Enum):
    """The most that any remedy clearly achieves at the largest size."""

    LESS_BIAS = "it lowers both the squared bias and the mean squared error"
    LESS_ERROR = "it lowers the mean squared error"
    NONE = "none lowers the mean squared error"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class RemediesResult(StudyResult):
    """Each remedy's errors and cost, and its errors as multiples of the plain predictor's."""

    study: Remedies
    bias_variance: BiasVarianceResult

    tables = ("table", "ratios", "sweep")

    def ratio(self, name: str, quantity: str) -> Estimate | None:
        """A remedy's `quantity` over the plain predictor's, at the largest size.

        It is None while the remedy has no result there, and if the plain predictor's quantity may be zero.
        """
        n = self.study.sizes[-1]
        if Cell(name, n) not in self.bias_variance.predictions:
            return None
        remedied, plain = self.bias_variance.paired(quantity, [Cell(name, n), Cell(PLAIN, n)])
        return estimates.ratio(remedied, plain)

    @property
    def _remedy_names(self) -> list[str]:
        return [name for name in self.study.remedies if name != PLAIN]

    @cached_property
    def table(self) -> pd.DataFrame:
        """The errors, as for `bias_variance`. `operations` is the counted cost of one data set's predictions."""
        inner_study = self.study.bias_variance
        m = inner_study.averaging.count
        d = inner_study.truth.d
        operations = [inner_study.predictors[name].operations(n, m, d) for name, n in self.bias_variance.predictions]
        table = self.bias_variance.table.assign(operations=operations)
        return table[table.predictor.isin(list(self.study.remedies))]

    @cached_property
    def ratios(self) -> pd.DataFrame:
        """Each remedy's errors over the plain predictor's at the largest size, where they can be estimated."""
        rows = []
        for name in self._remedy_names:
            for quantity in QUANTITIES:
                ratio = self.ratio(name, quantity)
                if ratio is not None:
                    rows.append((name, quantity, ratio))
        return estimates.table(rows, "remedy", "quantity")

    @property
    def sweep(self) -> pd.DataFrame:
        """The errors against the number of neighbours k, at the largest size. The plain predictor is k = n."""
        n = self.study.sizes[-1]
        neighbours = {_name_in_sweep(k): k for k in self.study.sweep}
        neighbours[PLAIN] = n
        rows = []
        for name, k in neighbours.items():
            if Cell(name, n) not in self.bias_variance.predictions:
                continue
            for quantity in QUANTITIES:
                rows.append((k, quantity, self.bias_variance.average(quantity, name, n)))
        return estimates.table(rows, "k", "quantity")

    def lowers(self, name: str, quantity: str) -> bool | None:
        """Whether a remedy takes more than a margin off the plain predictor's `quantity`, at the largest size.

        It is None if the run cannot tell. The test allows for all the remedies being tried.
        """
        cells = [Cell(name, self.study.sizes[-1]), Cell(PLAIN, self.study.sizes[-1])]
        if not all(self.bias_variance.has_intervals(*cell) for cell in cells):
            return None
        predictions = self.bias_variance.predictions
        if np.array_equal(predictions[cells[0]], predictions[cells[1]]):
            return False
        remedied, plain = self.bias_variance.paired(quantity, cells)
        to_beat = estimates.combine(lambda error: error / (1 + RATIO_MARGIN), plain)
        comparison = decisions.by_ratio(remedied, to_beat, margin=0, among=len(self._remedy_names))
        return {Comparison.LOWER: True, Comparison.HIGHER: False}.get(comparison)

    def lowering(self, *quantities: str) -> list[str]:
        """The remedies that lower all these quantities. That with the least mean squared error comes first."""
        names = [name for name in self._remedy_names if all(self.lowers(name, quantity) for quantity in quantities)]
        return sorted(names, key=lambda name: self._share(name, "mse"))

    @property
    def _is_complete(self) -> bool:
        return all(Cell(name, self.study.sizes[-1]) in self.bias_variance.predictions for name in self._remedy_names)

    @cached_property
    def conclusion(self) -> Relief:
        if not self._is_complete:
            return Relief.UNCLEAR
        if self.lowering("mse", "bias2"):
            return Relief.LESS_BIAS
        if self.lowering("mse"):
            return Relief.LESS_ERROR
        if all(self.lowers(name, "mse") is False for name in self._remedy_names):
            return Relief.NONE
        return Relief.UNCLEAR

    @property
    def answer(self) -> str:
        n = self.study.sizes[-1]
        rows = wording.counted(n, "row")
        plain = self.study.predictor.phrase
        match self.conclusion:
            case Relief.LESS_BIAS:
                first, *others = self.lowering("mse", "bias2")
                return (
                    f"{_WHAT_IT_DOES[first]} helps: with {rows}, “{first}” leaves {self._bias_left(first)} of the "
                    f"squared bias of {plain}, and {wording.percent(self._share(first, 'mse'))} of its total error."
                    f"{_also_lowering(others, 'both')}"
                )
            case Relief.LESS_ERROR:
                first, *others = self.lowering("mse")
                return (
                    f"{_WHAT_IT_DOES[first]} helps: with {rows}, “{first}” leaves "
                    f"{wording.percent(self._share(first, 'mse'))} of the total error of {plain}, but does not "
                    f"clearly lower its bias.{_also_lowering(others, 'the total error')}"
                )
            case Relief.NONE:
                return f"None of these remedies helps here. With {rows}, none lowers the total error of {plain}."
            case Relief.UNCLEAR if not self._is_complete:
                return f"{wording.CANNOT_TELL} yet, as some remedies have no result with {rows}."
            case Relief.UNCLEAR if not self.bias_variance.has_intervals(PLAIN, n):
                return f"{wording.CANNOT_TELL} which remedy helps, as {TOO_FEW}."
            case Relief.UNCLEAR:
                return f"{wording.CANNOT_TELL} whether any remedy lowers the total error of {plain} with {rows}."

    def _share(self, name: str, quantity: str) -> float:
        """The value of `ratio`, which exists whenever the remedy `lowers` the quantity."""
        n = self.study.sizes[-1]
        remedied, plain = self.bias_variance.paired(quantity, [Cell(name, n), Cell(PLAIN, n)])
        return float(remedied.value / plain.value)

    def _bias_left(self, name: str) -> str:
        """A share whose interval reaches zero is given as an upper bound."""
        ratio = self.ratio(name, "bias2")
        if ratio is None or ratio.high - min(ratio.value, 0) >= 1:
            return "an uncertain share"
        if ratio.low <= 0:
            return f"at most {wording.percent(ratio.high - min(ratio.value, 0))}"
        return wording.percent(ratio.value)

    @property
    def numbers(self) -> pd.DataFrame:
        """Each remedy's errors as multiples of the plain predictor's, with the half-widths of their 95% intervals."""
        rows = []
        for name in self._remedy_names:
            row = {f"remedy, at n = {self.study.sizes[-1]:,}": name}
            for quantity, label in QUANTITIES.items():
                ratio = self.ratio(name, quantity)
                text = "" if ratio is None else estimates.plus_minus(ratio.value, ratio.margin)
                row[f"{label} over plain ± 95%"] = text
            rows.append(row)
        return pd.DataFrame(rows)

    @property
    def findings(self) -> list[str]:
        study = self.study
        n = study.sizes[-1]
        mse = self.bias_variance.average("mse", PLAIN, n)
        sentences = [
            f"At n = {n:,}, {study.predictor.phrase} has mean squared error "
            f"{estimates.plus_minus(mse.value, mse.margin)}."
        ]
        if not self.ratios.empty:
            sentences[0] += " As multiples of its figures:"
        for name in self._remedy_names:
            mse_ratio = self.ratio(name, "mse")
            if mse_ratio is not None:
                sentences.append(self._finding_on_remedy(name, mse_ratio))
        for name in (_RETRAINED, _SHARPENED):
            if name not in study.remedies:
                sentences.append(f"“{name}” does not apply to this predictor.")
        if self.sweep.k.nunique() > 1:
            sentences.append(self._finding_on_sweep())
        return sentences + self.caveats

    def _finding_on_remedy(self, name: str, mse_ratio: Estimate) -> str:
        if mse_ratio.value == 1:
            return f"“{name}” is not active at this size: it gives the plain predictions."
        effects = {True: "helps", False: "does not help", None: "may or may not help"}
        effect = effects[self.lowers(name, "mse")]
        clauses = []
        for quantity, label in QUANTITIES.items():
            ratio = self.ratio(name, quantity)
            if ratio is not None:
                clauses.append(f"{label} {estimates.plus_minus(ratio.value, ratio.margin)}")
        return f"“{name}” {effect}: {', '.join(clauses)}."

    def _finding_on_sweep(self) -> str:
        best_k = self.sweep.sort_values("value").groupby("quantity").k.first()
        return (
            f"In the sweep, squared bias is least at k = {best_k['bias2']:,}, and the total at k = {best_k['mse']:,}."
        )


def _also_lowering(names: Sequence[str], what: str) -> str:
    """A further sentence, with the space before it. It is empty if there are no `names`."""
    if not names:
        return ""
    quoted = wording.listed([f"“{name}”" for name in names])
    return f" {quoted} also {'lowers' if len(names) == 1 else 'lower'} {what}."


STUDY = Remedies
