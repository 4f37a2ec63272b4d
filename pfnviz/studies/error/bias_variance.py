"""Squared bias and variance against n: the protocol of Figure 1 (section 6.5)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, cast

import pandas as pd

from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan
from pfnviz.errors import InputError, whole_number
from pfnviz.stats import estimates
from pfnviz.studies import wording
from pfnviz.studies.averaging.base import QUANTITIES
from pfnviz.studies.base import MIN_DATASETS, Cell, StudyResult
from pfnviz.studies.error import conclusions, sentences
from pfnviz.studies.error.cell_errors import CellErrors
from pfnviz.studies.error.training_runs import NamedRuns, RunsSetting
from pfnviz.studies.fields import MAX_DATASETS
from pfnviz.studies.setting_types import Setting, SizesSetting, TestPointsSetting, TruthSetting
from pfnviz.studies.settings import OnPredictors, OnSizes, OverTestPoints
from pfnviz.studies.tasks.predictions import Predictions

_DATASETS = 100
_PAPERS_DATASETS = 500
_MAX_PREDICTIONS = 200_000_000  # all are kept in memory
_SINGLE_FITS = 5  # data sets whose predictions are listed one by one


class DatasetsSetting(Setting[int | None, int]):
    """A number of data sets. None stands for the usual one, which on shared points is the paper's."""

    label = "Simulated data sets"
    takes = (
        f"a whole number from {MIN_DATASETS} to {MAX_DATASETS:,}; "
        f"`None` gives {_DATASETS}, or {_PAPERS_DATASETS} on shared test points"
    )

    def convert(self, given: int | None, study: OverTestPoints) -> int:
        if given is not None:
            return whole_number("datasets", given, MIN_DATASETS, MAX_DATASETS)
        return _PAPERS_DATASETS if study.has_shared_points else _DATASETS


@dataclass(frozen=True, kw_only=True)
class BiasVariance(OverTestPoints, OnSizes, OnPredictors):
    """How a predictor's error splits into bias and variance as n grows (sections 5.1 and 6.5).

    Write q for the predicted P(Y=1) at a point x, given a data set of n rows, and p0 for the true one. With
    expectations over data sets,

        E (q - p0)^2  =  (E q - p0)^2  +  E (q - E q)^2
        mean squared error = squared bias + variance

    Each term is estimated without bias, and averaged over x as `OverTestPoints` says. With more than two classes,
    each term is half the sum over the classes. For a set of training runs, it is the mean over the runs. For a
    real response, q and p0 are means of Y, and the noise of a new Y is no part of the error.
    """

    predictors: RunsSetting = RunsSetting(("pfn", "localized(pfn, k=script)", "focused(pfn)"))
    truth: TruthSetting = TruthSetting("sine(d=5)", shown_d=8)
    sizes: SizesSetting = SizesSetting((50, 100, 250, 500, 1000, 2000, 4000))
    datasets: DatasetsSetting = DatasetsSetting(None)
    test_points: TestPointsSetting = TestPointsSetting(100, steps=(1, 10, 25, 50, 100, 400, 1000, 4000))

    takes_own_features = True
    takes_many_classes = True
    takes_real = True

    @classmethod
    def presets(cls) -> Sequence[Self]:
        """The default and the printed rule. The paper's protocol has the scaled rule too."""
        printed = ("pfn", "localized(pfn, k=paper)")
        with_scaled = (*printed, "localized(pfn, k=scaled)")
        return [
            cls(),
            cls(predictors=printed),
            cls(shared_points=True),
            cls(predictors=with_scaled, shared_points=True),
        ]

    @cached_property
    def runs(self) -> NamedRuns:
        """The `predictors`, with the training runs of each."""
        return cast(NamedRuns, self.predictors)

    @property
    def prediction_count(self) -> int:
        """How many numbers the result holds."""
        per_point = self.truth.class_count if self.truth.class_count > 2 else 1
        return self.datasets * self.averaging.count * len(self.sizes) * len(self.runs.every_run) * per_point

    def plan(self) -> Plan:
        check_memory(self.prediction_count)
        return {
            Cell(name, n): self.averaging.work(Predictions(predictor, self.truth, n, self.test_points, self.seed))
            for name, predictor in self.runs.every_run.items()
            for n in self.sizes
        }

    def summarize(self, done: Done) -> "BiasVarianceResult | None":
        ready = {cell: arrays["p1"] for cell, arrays in done.items() if length(arrays) >= MIN_DATASETS}
        predictions = {cell: self.averaging.usable(p1) for cell, p1 in ready.items()}
        result = BiasVarianceResult(self, self.averaging, predictions)
        return result if result.names else None


def check_memory(prediction_count: int) -> None:
    if prediction_count > _MAX_PREDICTIONS:
        raise InputError(
            f"That is {prediction_count:,} predictions, and the limit is {_MAX_PREDICTIONS:,}. "
            "Use fewer data sets, test points, sizes or predictors."
        )


@dataclass(frozen=True)
class BiasVarianceResult(CellErrors, StudyResult):
    """The tables and sentences. Those tables that hold single predictions or points list each training run apart."""

    study: BiasVariance

    tables = ("table", "slopes", "differences", "test_point_spread", "points", "fits")

    @cached_property
    def table(self) -> pd.DataFrame:
        """Squared bias, variance and their sum, with standard errors, for each predictor and size.

        With sets of training runs, a standard error no longer gives the interval, so the table has its ends too.
        """
        return pd.DataFrame([self._row(*cell, with_ends=self.study.runs.has_sets) for cell in self.datasets])

    def _row(self, name: str, n: int, *, with_ends: bool) -> dict[str, object]:
        averages = {quantity: self.average(quantity, name, n) for quantity in QUANTITIES}
        row = {"predictor": name, "n": n, **estimates.columns(averages), "datasets": self.datasets[name, n]}
        if self.study.runs.has_sets:
            row["runs"] = self.study.runs.run_counts[name]
        if with_ends:
            for quantity, average in averages.items():
                row |= {f"{quantity}_low": float(average.low), f"{quantity}_high": float(average.high)}
        return row

    @cached_property
    def slopes(self) -> pd.DataFrame:
        """Log-log slopes. A quantity that may be zero at one of the sizes has no row."""
        rows = []
        for name in self.study.predictors:
            sizes = self.tail(name)
            for quantity in QUANTITIES:
                slope = self.slope(name, quantity)
                if slope is not None:
                    rows.append((name, quantity, sizes[0], sizes[-1], *slope.interval))
        return pd.DataFrame(rows, columns=["predictor", "quantity", "n_from", "n_to", "slope", "se", "low", "high"])

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Each predictor minus the first, paired over data sets."""
        baseline = next(iter(self.study.predictors))
        rows = []
        for name, n in self.datasets:
            if name == baseline or Cell(baseline, n) not in self.datasets:
                continue
            for quantity in QUANTITIES:
                difference = self.difference(quantity, name, baseline, n)
                rows.append((name, baseline, n, quantity, *difference.interval))
        columns = ["predictor", "baseline", "n", "quantity", "difference", "se", "low", "high"]
        return pd.DataFrame(rows, columns=columns)

    @property
    def test_point_spread(self) -> pd.DataFrame:
        """How much each squared bias depends on which test points were drawn."""
        rows = [
            (run, n, self.averaging.averages(p1)["bias2"].value, *self.averaging.spread(p1))
            for (run, n), p1 in self.predictions.items()
        ]
        return pd.DataFrame(rows, columns=["predictor", "n", "bias2", "low", "high"])

    @property
    def points(self) -> pd.DataFrame:
        """The mean prediction and the errors, at each shared test point or in each group of fresh ones."""
        return pd.concat([self.by_point(name, n) for name, n in self.predictions], ignore_index=True)

    @property
    def fits(self) -> pd.DataFrame:
        """The predictions from the first few data sets, for each predictor and size."""
        return pd.concat([self.single_fits(name, n) for name, n in self.predictions], ignore_index=True)

    def by_point(self, name: str, n: int) -> pd.DataFrame:
        """The mean prediction and every quantity, at each shared test point or in each group of fresh ones."""
        return _with_labels(self.averaging.by_point(self.predictions[name, n]), name, n)

    def single_fits(self, name: str, n: int) -> pd.DataFrame:
        """The predictions from each of the first few data sets, at each of its test points."""
        truth = self.study.truth
        frames = []
        for dataset, p1 in enumerate(self.predictions[name, n][:_SINGLE_FITS]):
            points = self.averaging.points_of(dataset)
            rows = pd.DataFrame({"index": truth.index(points), "p0": truth.p1(points)})
            frames.append(_with_labels(rows, name, n).assign(dataset=dataset, p1=self.averaging.of_class_1(p1)))
        return pd.concat(frames)

    @cached_property
    def conclusion(self) -> conclusions.Conclusion:
        return conclusions.conclude(self)

    @property
    def answer(self) -> str:
        return sentences.answer(self, self.conclusion)

    @property
    def numbers(self) -> pd.DataFrame:
        """Each predictor at its largest size."""
        rows = [self._row(name, self.sizes(name)[-1], with_ends=True) for name in self.names]
        return wording.readable(pd.DataFrame(rows), titles=self.study.titles)

    @property
    def caveats(self) -> list[str]:
        return super().caveats + sentences.caveats_on_runs(self)

    @property
    def findings(self) -> list[str]:
        return sentences.findings(self) + self.caveats

    def trend(self, name: str) -> str:
        """Where a predictor's squared bias and variance end, and their slopes. The text follows a colon."""
        return sentences.course(self, name)


def _with_labels(rows: pd.DataFrame, name: str, n: int) -> pd.DataFrame:
    """`rows`, one for each point, behind the columns predictor, n and point."""
    labels = pd.DataFrame({"predictor": name, "n": n, "point": range(len(rows))})
    return labels.join(rows)


STUDY = BiasVariance
