"""The remedies for a PFN's bias that section 7 leaves open, on the same data sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan
from pfnviz.errors import InputError, whole_number
from pfnviz.predictors.base import Predictor
from pfnviz.predictors.focused import Focused
from pfnviz.predictors.localized import Localized
from pfnviz.predictors.remedies import Averaged, Bagged
from pfnviz.stats import estimates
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
        """The inner study's table without the sweep. `operations` is the cost of one data set's predictions."""
        inner_study = self.study.bias_variance
        m = inner_study.averaging.count
        d = inner_study.truth.d
        operations = [inner_study.predictors[name].operations(n, m, d) for name, n in self.bias_variance.predictions]
        table = self.bias_variance.table.assign(operations=operations)
        return table[table.predictor.isin(list(self.study.remedies))]

    @cached_property
    def ratios(self) -> pd.DataFrame:
        """Every `ratio` that can be estimated."""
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

    @property
    def answer(self) -> str:
        """Names the remedy with the least mean squared error, if that is clearly below the plain predictor's."""
        n = self.study.sizes[-1]
        if any(Cell(name, n) not in self.bias_variance.predictions for name in self._remedy_names):
            return f"{wording.CANNOT_TELL} yet, as some remedies have no result at n = {n:,}."
        if not all(self.bias_variance.has_intervals(name, n) for name in self.study.remedies):
            return f"{wording.CANNOT_TELL} which remedy helps, as {TOO_FEW}."
        errors = self.ratios[self.ratios.quantity == "mse"].sort_values("value")
        if errors.empty:
            return f"{wording.CANNOT_TELL}: at n = {n:,}, the plain predictor's error is not clearly above zero."
        helping = errors[errors.high < 1]
        if helping.empty:
            if (errors.low >= 1).all():
                return f"No remedy lowers the mean squared error at n = {n:,}."
            return f"{wording.CANNOT_TELL} whether any remedy lowers the mean squared error at n = {n:,}."
        best = helping.iloc[0]
        return (
            f"At n = {n:,}, “{best.remedy}” has the least mean squared error of the remedies that clearly help: "
            f"{wording.percent(best.value)} of the plain predictor's. {self._answer_on_bias(best.remedy)}"
        )

    def _answer_on_bias(self, name: str) -> str:
        ratio = self.ratio(name, "bias2")
        if ratio is None or ratio.high >= 1:
            return "It does not clearly lower the squared bias."
        if ratio.low <= 0:
            return f"It leaves at most {wording.percent(ratio.high - min(ratio.value, 0))} of the squared bias."
        return f"It leaves {wording.percent(ratio.value)} of the squared bias."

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
            f"At n = {n:,}, {study.predictor.title} has mean squared error "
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
        if mse_ratio.high < 1:
            effect = "helps"
        elif mse_ratio.low > 1:
            effect = "hurts"
        else:
            effect = "makes no clear difference"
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


STUDY = Remedies
