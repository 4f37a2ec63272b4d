"""The scores of each method on a table's held-out rows, and the tables that hold them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays, Floats, Integers
from pfnviz.stats import estimates
from pfnviz.stats.copies import first_rows
from pfnviz.stats.estimates import Estimate
from pfnviz.studies.evaluation import measures
from pfnviz.studies.evaluation.corrected_method import CORRECTED
from pfnviz.studies.evaluation.focused_method import FOCUSED
from pfnviz.studies.evaluation.measures import MEASURES
from pfnviz.studies.evaluation.methods import LOCALIZED, METHODS, PLAIN, RANDOM
from pfnviz.studies.evaluation.settings import OnTable

_CALIBRATION_BINS = 10


class Score(NamedTuple):
    """Names one number: a `measure` of a `method` that learned from n rows."""

    method: str
    n: int
    measure: str


class _FoldPredictions(NamedTuple):
    probabilities: Floats  # [m, classes]
    test: Integers  # [m], the places of the test rows among the problem's rows


@dataclass(frozen=True)
class HeldOutScores:
    """Held-out measures with their errors. The errors cover the choice of test rows, and not that of training rows."""

    study: OnTable
    by_size: dict[int, Arrays]  # what `FitMethods` and each `FitAdded` gave, for each n that has a finished fold

    @property
    def largest(self) -> int:
        """The largest size that has a finished fold."""
        return max(self.by_size)

    @property
    def methods(self) -> tuple[str, ...]:
        """The methods that were compared, in the order of the arrays. A wide table lacks the last two."""
        return (*METHODS, FOCUSED, CORRECTED) if "local_weight" in self.by_size[self.largest] else METHODS

    @cached_property
    def scores(self) -> dict[Score, Estimate]:
        """Every measure of every method at every size, except those that have too few rows for an error."""
        scores = {}
        for n in self.by_size:
            for method in self.methods:
                folds = self._finished_folds(method, n)
                for measure in MEASURES:
                    estimate = self._estimate(measure, folds)
                    if estimate is not None:
                        scores[Score(method, n, measure)] = estimate
        return scores

    def gap(self, method: str, baseline: str, n: int, measure: str = "log_loss") -> Estimate | None:
        """The measure of `method` minus that of `baseline`, paired by row. It is None if they have no score."""
        own = self.scores.get(Score(method, n, measure))
        if own is None:
            return None
        probabilities = self.by_size[n]["probabilities"]
        both = probabilities[:, self.methods.index(method)], probabilities[:, self.methods.index(baseline)]
        if np.array_equal(*both, equal_nan=True):  # one predictor under two names, so no further row could differ
            return estimates.combine(np.subtract, own, own)
        return measures.difference(own, self.scores[Score(baseline, n, measure)])

    def _finished_folds(self, method: str, n: int) -> list[_FoldPredictions]:
        finished = self.by_size[n]["probabilities"][:, self.methods.index(method)].astype(float)
        return [
            _FoldPredictions(padded[: len(fold.test)], fold.test)
            for padded, fold in zip(finished, self.study.folds, strict=False)
        ]

    def _estimate(self, measure: str, folds: list[_FoldPredictions]) -> Estimate | None:
        y = self.study.problem.y
        units = self._independent_units[np.concatenate([fold.test for fold in folds])]
        return measures.estimate(measure, [(fold.probabilities, y[fold.test]) for fold in folds], units)

    @cached_property
    def _independent_units(self) -> Integers:
        """What the jackknife leaves out together with each row: its copies, and its group if the split has groups.

        Copies that lie in several groups count towards the group of the first.
        """
        observations = self.study.problem.observations
        if self.study.split != "grouped":
            return observations
        return self.study.folds[0].units[first_rows(observations)][observations]

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row for each method and size, with its measures and its cost."""
        return pd.DataFrame([self._table_row(method, n) for method in self.methods for n in self.by_size])

    def _table_row(self, method: str, n: int) -> dict[str, object]:
        row: dict[str, object] = {"predictor": method, "n": n}
        for measure in MEASURES:
            estimate = self.scores.get(Score(method, n, measure))
            row[measure] = np.nan if estimate is None else estimate.value
            row[f"{measure}_se"] = np.nan if estimate is None else estimate.se
        arrays = self.by_size[n]
        seconds = pd.Series(arrays["seconds"][:, self.methods.index(method)])
        row["k"] = np.median(arrays["k"]) if method in (LOCALIZED, RANDOM) else np.nan
        row["seconds"] = seconds.mean()
        row["seconds_se"] = seconds.sem()
        row["folds"] = len(seconds)
        auc = self.scores.get(Score(method, n, "auc"))
        row["auc_low"] = np.nan if auc is None else auc.low
        row["auc_high"] = np.nan if auc is None else auc.high
        row["local_weight"] = arrays["local_weight"].mean() if method == FOCUSED else np.nan
        for measure in ("log_loss", "brier"):
            estimate = self.scores.get(Score(method, n, measure))
            row[f"{measure}_margin"] = np.nan if estimate is None else estimate.margin
        row["seconds_margin"] = estimates.margin(seconds.sem(), len(seconds))
        return row

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Each method minus the plain network, paired by row."""
        rows = [
            (method, n, measure, self.gap(method, PLAIN, n, measure))
            for method, n, measure in self.scores
            if method != PLAIN
        ]
        return estimates.table(rows, "predictor", "n", "measure")

    @cached_property
    def table_with_differences(self) -> pd.DataFrame:
        """The main table, with each measure's paired difference from the plain network and its errors."""
        table = self.table
        for measure, rows in self.differences.groupby("measure", sort=False):
            name = f"{measure}_minus_plain"
            columns = {"value": name, "se": f"{name}_se", "low": f"{name}_low", "high": f"{name}_high"}
            table = table.merge(rows.drop(columns="measure").rename(columns=columns), how="left", on=["predictor", "n"])
        return table

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """The probability of each class for each test row, at the largest size."""
        classes = np.array(self.study.problem.classes)
        parts = []
        for method in self.methods:
            for probabilities, test in self._finished_folds(method, self.largest):
                columns = {
                    "predictor": method,
                    "row": self._row_numbers(test).repeat(len(classes)),
                    "label": self._labels(test).repeat(len(classes)),
                    "class": np.tile(classes, len(test)),
                    "probability": probabilities.ravel(),
                }
                parts.append(pd.DataFrame(columns))
        return pd.concat(parts, ignore_index=True)

    @property
    def calibration(self) -> pd.DataFrame:
        """Predicted probabilities in ten equal bins: of the first class if there are two, and otherwise of all.

        `effective_count` is the number of independent predictions that the bin's `count` is worth. It is
        (Σ c)² / Σ c², where c counts the copies of each.
        """
        rows = self.predictions
        classes = self.study.problem.classes
        if len(classes) == 2:
            rows = rows[rows["class"] == classes[0]]
        bins = (rows.probability * _CALIBRATION_BINS).clip(0, _CALIBRATION_BINS - 1) // 1
        rows = rows.assign(observed=rows.label == rows["class"], bin=bins)
        by_bin = rows.groupby(["predictor", "bin"]).agg(
            predicted=("probability", "mean"),
            observed=("observed", "mean"),
            count=("row", "size"),
        )
        problem = self.study.problem
        observations = pd.Series(problem.observations, index=problem.rows.index + 1)
        copies = rows.groupby(["predictor", "bin", "class", rows.row.map(observations)]).size()
        by_bin["effective_count"] = by_bin["count"] ** 2 / (copies**2).groupby(["predictor", "bin"]).sum()
        return by_bin.droplevel("bin").reset_index()

    @cached_property
    def neighbours(self) -> pd.DataFrame:
        """Each test row's nearest training rows, at the largest size."""
        parts = []
        for padded, fold in zip(self.by_size[self.largest]["nearest"], self.study.folds, strict=False):
            nearest = padded[: len(fold.test)]  # [m, neighbours, 2]
            places = nearest[..., 0].ravel().astype(int)
            columns = {
                "row": self._row_numbers(fold.test).repeat(nearest.shape[1]),
                "neighbour": self._row_numbers(places),
                "label": self._labels(places),
                "distance": nearest[..., 1].ravel(),
            }
            parts.append(pd.DataFrame(columns))
        return pd.concat(parts, ignore_index=True)

    def _row_numbers(self, places: Integers) -> pd.Index:
        """Where these rows of the problem stand in the table, counted from 1."""
        return self.study.problem.rows.index[places] + 1

    def _labels(self, places: Integers) -> np.ndarray:
        problem = self.study.problem
        return np.array(problem.classes)[problem.y[places]]
