"""An audit's arrays for one predictor on one truth, without the data sets on which a fit failed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.work import Done
from pfnviz.stats import floors
from pfnviz.stats.estimates import Estimate
from pfnviz.studies.audit.experiments import EVERYWHERE, Experiment
from pfnviz.studies.audit.margins import Margins
from pfnviz.studies.audit.settings import AuditSettings
from pfnviz.studies.averaging.base import Averaging
from pfnviz.studies.base import MIN_DATASETS
from pfnviz.truths.base import TruthModel

MOST_FAILURES = 0.1  # if a larger share of the data sets fails, the rest may be no fair sample


@dataclass(frozen=True)
class Evidence:
    """What has been measured for one predictor on one truth. A method returns None if that is too little."""

    study: AuditSettings
    done: Done
    predictor_name: str
    truth_name: str

    @property
    def truth(self) -> TruthModel:
        return self.study.truths[self.truth_name]

    @property
    def margins(self) -> Margins:
        return Margins.on(self.truth)

    def experiment(self, kind: str, n: int) -> Experiment:
        """The label of this predictor's experiment on this truth."""
        return Experiment(self.predictor_name, self.truth_name, kind, n)

    def values(self, field: str, experiment: Experiment) -> Floats | None:
        """One array [R, ...] of an experiment, on the data sets where it did not fail."""
        paired = self.paired_values(field, [experiment])
        return None if paired is None else paired[0]

    def paired_values(self, field: str, experiments: Sequence[Experiment]) -> list[Floats] | None:
        """One array [R, ...] from each experiment, on the data sets that all have finished without failing."""
        succeeded = self._succeeded(field, experiments)
        if succeeded is None:
            return None
        return [self.done[experiment][field][succeeded].astype(float) for experiment in experiments]

    def _succeeded(self, field: str, experiments: Sequence[Experiment]) -> Integers | None:
        """The numbers of the data sets that all the experiments have finished without failing."""
        arrays = [self.done[experiment].get(field, np.empty(0)) for experiment in experiments]
        datasets = min(map(len, arrays))
        if datasets < MIN_DATASETS:
            return None
        succeeded = np.ones(datasets, dtype=bool)
        for array in arrays:
            succeeded &= np.isfinite(array[:datasets]).reshape(datasets, -1).all(axis=1)
        if succeeded.sum() < max(MIN_DATASETS, (1 - MOST_FAILURES) * datasets):
            return None
        return np.flatnonzero(succeeded)

    def by_size(self, field: str, kind: str, sizes: Sequence[int]) -> Floats | None:
        """One number for each data set and size, [R, sizes], from the experiments of that `kind`."""
        paired = self.paired_values(field, [self.experiment(kind, n) for n in sizes])
        return None if paired is None else np.array(paired).T

    def errors(self, quantity: str, kind: str) -> floors.Errors | None:
        """The "bias2" or the "variance" at every size, from the experiments `ERRORS` or `EVERYWHERE`."""
        found = self._predictions([self.experiment(kind, n) for n in self.study.sizes])
        if found is None:
            return None
        averaging, predictions = found
        return averaging.errors(quantity, predictions)

    def paired_errors(self, quantity: str, experiments: Sequence[Experiment]) -> list[Estimate] | None:
        """Each experiment's "bias2", "variance" or "mse", averaged over its test points, on the same data sets."""
        found = self._predictions(experiments)
        if found is None:
            return None
        averaging, predictions = found
        return [averaging.averages(p1)[quantity] for p1 in predictions]

    def _predictions(self, experiments: Sequence[Experiment]) -> tuple[Averaging, list[Floats]] | None:
        """How to average the predictions of these experiments, and those. A failed fit takes its pair with it."""
        succeeded = self._succeeded("p1", experiments)
        if succeeded is None:
            return None
        averaging: Averaging = self.study.shared[self.truth_name]
        if experiments[0].kind == EVERYWHERE:
            succeeded = succeeded[np.isin(succeeded ^ 1, succeeded)]  # r ^ 1 is the other data set of r's pair
            averaging = self.study.fresh[self.truth_name].among(succeeded[::2] // 2)
        return averaging, [self.done[experiment]["p1"][succeeded] for experiment in experiments]
