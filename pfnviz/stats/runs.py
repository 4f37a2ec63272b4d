"""Estimates whose error includes the variation between training runs.

A *set* holds K predictors that were trained alike, from different seeds. What is estimated is the mean, over all the
runs that such training could give, of a quantity such as one run's squared bias. Chance enters through the data sets
and through the runs of each set, and these are independent. So with a jackknife for each source,

    se² = se²(data sets) + Σ over the sets of se²(that set's runs).

The data sets and the runs each get Student's quantile t for their own degrees of freedom (Banerjee's rule):

    margin² = (t(data sets) se(data sets))² + (t(runs) se(runs))².

One quantile for both would borrow the many degrees of freedom of the data sets whenever a few runs agree by chance.
The runs of several sets have Welch's degrees of freedom, se⁴(runs) / Σ (se⁴(that set's runs) / (their count - 1)).

Noise that belongs to one run on one data set shows in both jackknives, which makes the interval a little too wide.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pfnviz.stats import estimates
from pfnviz.stats.estimates import Estimate, NumberOrArray


@dataclass(frozen=True)
class OverRuns(Estimate):
    """Its first replicates each leave out a data set. Those that follow each leave out a run, set after set."""

    kind: type[Estimate]  # of the estimate over the data sets alone
    run_counts: tuple[int, ...]  # of the sets

    @property
    def se(self) -> NumberOrArray:
        return np.sqrt(sum(source.se**2 for source in self._sources))

    @property
    def margin(self) -> NumberOrArray:
        by_dataset, *by_set = self._sources
        return np.hypot(by_dataset.margin, _welchs_margin(by_set))

    @property
    def _sources(self) -> list[Estimate]:
        """The same value, with the replicates of one source of chance at a time."""
        datasets = len(self.replicates) - sum(self.run_counts)
        by_dataset, *by_set = np.split(self.replicates, np.cumsum([datasets, *self.run_counts[:-1]]))
        return [self.kind(self.value, by_dataset), *(Estimate(self.value, replicates) for replicates in by_set)]


def _welchs_margin(by_set: Sequence[Estimate]) -> NumberOrArray:
    """Half the width of the 95% interval that the runs of these sets would give alone."""
    variances = np.array([source.se**2 for source in by_set])  # [sets, ...]
    total = variances.sum(axis=0)
    shares = np.where(total == 0, 1, variances) / np.where(total == 0, 1, total)  # without error, any will do
    freedoms = np.array([len(source.replicates) - 1 for source in by_set])
    freedom = 1 / np.tensordot(1 / freedoms, shares**2, axes=1)
    return estimates.margin(np.sqrt(total), freedom + 1)


def mean(by_run: Sequence[Estimate], name: str, run_counts: Mapping[str, int]) -> Estimate:
    """The mean of the estimates from the runs of the predictor `name`, which were made on the same data sets.

    `run_counts` holds every predictor that the result may be combined with, so that all their replicates line up.
    A predictor with one run is no set, and counts as fixed.
    """
    sets = {other: count for other, count in run_counts.items() if count > 1}
    if not sets:
        (only,) = by_run
        return only
    values = np.array([estimate.value for estimate in by_run])  # [K, ...]
    value = values.mean(axis=0)
    replicates = [np.mean([estimate.replicates for estimate in by_run], axis=0)]
    for other, count in sets.items():
        unchanged = np.broadcast_to(value, (count, *value.shape))
        replicates.append(estimates.mean(values).replicates if other == name else unchanged)
    return OverRuns(value, np.concatenate(replicates), type(by_run[0]), tuple(sets.values()))
