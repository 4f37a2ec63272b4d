"""Every property that the paper names, measured for one predictor beside controls with known answers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.errors import InputError
from pfnviz.predictors.localized import Localized
from pfnviz.studies.audit.contract import Contract
from pfnviz.studies.audit.controls import AUDITED
from pfnviz.studies.audit.experiments import (
    CHANGES,
    ERRORS,
    EVERYWHERE,
    FAR_LABELS,
    LOCALIZED,
    ORDER,
    REVERSED,
    ContractCheck,
    Experiment,
)
from pfnviz.studies.audit.guarded import guarded
from pfnviz.studies.audit.reordered import Reordered
from pfnviz.studies.audit.result import AuditResult
from pfnviz.studies.audit.reversed_labels import ReversedLabels
from pfnviz.studies.audit.settings import TEST_POINTS, AuditSettings
from pfnviz.studies.base import MIN_DATASETS
from pfnviz.studies.tasks.changes import Changes
from pfnviz.studies.tasks.predictions import Predictions
from pfnviz.studies.tasks.reach import Reach
from pfnviz.truths.base import TruthModel

_QUERY = 0.3  # every feature of the point at which sensitivity and locality are measured
_FEW_POINTS = 20  # for symmetry at the smallest size, which has many data sets


class Audit(AuditSettings):  # it adds no fields, and mypy would misread the inherited ones under @dataclass
    """Does this predictor's bias vanish? The audit follows the paper's reasoning in sections 5 and 6.4.

    The error E[(q − p0)²] is the squared bias (E q − p0)² plus the variance of q. A symmetric predictor that
    one row moves by at most L n^(−α), with α > 1/2, has vanishing variance. Its bias can vanish on all truths
    only if it is local. If it is not local, then localizing it may help. None of this counts for anything
    unless it learns from the labels.

    The audit first checks the contract, and then measures each of these properties on each truth. A truth
    with more features than the predictor takes is left out. `properties` says which rule judges each.
    """

    @classmethod
    def presets(cls) -> Sequence[Self]:
        """The second has the controls on as many data sets as any quick predictor needs."""
        return [cls(), cls(predictor="knn(k=1)")]

    def plan(self) -> Plan:
        return self._plan

    def summarize(self, done: Done) -> AuditResult | None:
        if not done[ContractCheck()]:
            return None
        finished = all(length(done[label]) == work.count for label, work in self._plan.items())
        result = AuditResult(self, done, finished)  # this raises if the contract is broken
        first_errors = [Experiment(AUDITED, truth_name, EVERYWHERE, self.sizes[0]) for truth_name in self.truths]
        return result if any(length(done[label]) >= MIN_DATASETS for label in first_errors) else None

    @cached_property
    def _plan(self) -> Plan:
        if len(self.sizes) < 2:
            raise InputError("An audit needs at least two sizes.")
        simplest_truth = min(self.truths.values(), key=lambda truth: truth.d)
        contract = Contract(self.predictor, simplest_truth, self.sizes[0], self.seed)
        plan: dict[ContractCheck | Experiment, Work] = {ContractCheck(): Work(contract)}
        for predictor_name in self.predictors:
            for truth_name in self.truths:
                plan.update(self._experiments(predictor_name, truth_name).items())
        return plan

    def _experiments(self, predictor_name: str, truth_name: str) -> dict[Experiment, Work]:
        """The work for one predictor on one truth."""
        predictor = self.predictors[predictor_name]
        truth = self.truths[truth_name]
        largest_size = self.sizes[-1]
        fewer_datasets = max(MIN_DATASETS, self.datasets // 3)
        query = _query(truth)
        experiments = {}

        def add(kind: str, task: Predictions | Changes | Reach, datasets: int) -> None:
            experiments[Experiment(predictor_name, truth_name, kind, task.n)] = guarded(Work(task, datasets))

        for n in self.sizes:
            predictions = Predictions(predictor, truth, n, TEST_POINTS, self.seed)
            add(ERRORS, predictions, self.datasets)
            everywhere = self.fresh[truth_name].work(predictions)
            experiments[Experiment(predictor_name, truth_name, EVERYWHERE, n)] = guarded(everywhere)
            add(FAR_LABELS, Reach(predictor, truth, n, query, self.seed), self.probed_datasets)
            add(CHANGES, Changes(predictor, truth, n, query, self.seed), self.probed_datasets)
        add(ORDER, Reordered(predictor, truth, self.sizes[0], _FEW_POINTS, self.seed), self.datasets)
        add(ORDER, Reordered(predictor, truth, largest_size, TEST_POINTS, self.seed), self.probed_datasets)
        add(REVERSED, ReversedLabels(predictor, truth, largest_size, TEST_POINTS, self.seed), self.probed_datasets)
        if predictor_name == AUDITED:
            localized = Localized(predictor, k=self.k)
            add(LOCALIZED, Predictions(localized, truth, largest_size, TEST_POINTS, self.seed), fewer_datasets)
        return experiments


def _query(truth: TruthModel) -> Floats:
    """The point [1, d] at which sensitivity and reach are measured. Among a user's own features it is a central row."""
    if not truth.has_own_features:
        return np.full((1, truth.d), _QUERY)
    points = truth.test_points(0, TEST_POINTS)
    distances = np.linalg.norm(points - np.median(points, axis=0), axis=1)
    return points[[distances.argmin()]]


STUDY = Audit
