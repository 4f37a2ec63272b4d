"""The task that pre-trains a small network and looks at it along the way (objective (4) in section 2.3)."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np
from scipy.special import expit

from pfnviz.arrays import Arrays, Floats
from pfnviz.predictors.base import Context
from pfnviz.predictors.ppd import Ppd
from pfnviz.pretraining.recipe import Recipe
from pfnviz.priors.base import Prior
from pfnviz.stats.losses import divergence
from pfnviz.studies.grids import grid
from pfnviz.studies.tasks.predictions import PriorPredictions
from pfnviz.studies.training.approximation import first_dataset

if TYPE_CHECKING:
    from pfnviz.pretraining.training import Training

STEPS_PER_SNAPSHOT = 20
HELD_OUT_DATASETS = 64
HELD_OUT_SIZE = 24  # rows in each data set on which the network is judged

# Runs in progress, oldest first. They are kept so that the next chunk of indices need not start over.
_PAUSED: dict["Snapshots", "Training"] = {}
_MOST_PAUSED = 16


class _HeldOut(NamedTuple):
    """Data sets and queries that training never sees, with the PPD at them."""

    context: Context
    query: Floats  # [data sets, m, 1]
    ppd: Floats  # [data sets, m]


@lru_cache(maxsize=8)
def _held_out(prior: Prior, seed: int) -> _HeldOut:
    ppd = Ppd(prior)
    task = PriorPredictions(ppd, prior, HELD_OUT_SIZE, seed)
    context, query, _ = task.episodes(range(HELD_OUT_DATASETS))
    return _HeldOut(context, query, ppd.predict(context, query)[..., 1])


@dataclass(frozen=True)
class HeldOutPosterior:
    """The PPD's `p1` [HELD_OUT_DATASETS, m] at the queries on which `Snapshots` judges the network.

    All data sets make one index, so that they are there with the first snapshot and not only with the last.
    """

    prior: Prior
    seed: int

    stored_name = "studies.training.HeldOutPosterior"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        return {"p1": np.array([_held_out(self.prior, self.seed).ppd for _ in indices])}

    def seconds(self, count: int) -> float:
        one_by_one = PriorPredictions(Ppd(self.prior), self.prior, HELD_OUT_SIZE, self.seed)
        return count * one_by_one.seconds(HELD_OUT_DATASETS)


def _network_p1(training: "Training", context: Context, query: Floats) -> Floats:
    """P(Y=1) [B, m] at `query` [B, m, 1], by the network as it is now."""
    import torch

    with torch.no_grad():
        logits = training.network(torch.tensor(context.x), torch.tensor(context.y), torch.tensor(query))
    return expit(logits.numpy())


@dataclass(frozen=True)
class Snapshots:
    """The task whose index i is the network after i * STEPS_PER_SNAPSHOT steps of training.

    For each index it returns `divergence` [HELD_OUT_DATASETS], which is KL(PPD || network) averaged over
    each held-out data set's queries, and `p1` [grid points], the prediction from the first of those data sets.
    """

    prior: Prior
    recipe: Recipe

    stored_name = "studies.training.Snapshots"
    stored_version: ClassVar[int] = 2
    sequential = True  # each chunk goes on from the paused run, which only one worker holds

    def __call__(self, indices: range) -> Arrays:
        training = self._resume(indices.start * STEPS_PER_SNAPSHOT)
        held_out = _held_out(self.prior, self.recipe.seed)
        pictured = first_dataset(self.prior, HELD_OUT_SIZE, self.recipe.seed)
        divergences = []
        pictures = []
        for index in indices:
            while training.progress.step < index * STEPS_PER_SNAPSHOT:
                training.step()
            p1 = _network_p1(training, held_out.context, held_out.query)
            divergences.append(divergence(held_out.ppd, p1).mean(axis=1))
            pictures.append(_network_p1(training, pictured, grid()[None])[0])
        self._pause(training)
        return {"divergence": np.array(divergences, dtype=np.float32), "p1": np.array(pictures)}

    def _resume(self, step: int) -> "Training":
        """The paused run, if there is one that has not passed `step`, and otherwise a new run."""
        from pfnviz.pretraining.training import Training

        paused = _PAUSED.pop(self, None)
        if paused is None or paused.progress.step > step:
            return Training(self.recipe)
        return paused

    def _pause(self, training: "Training") -> None:
        _PAUSED[self] = training
        for oldest in list(_PAUSED)[:-_MOST_PAUSED]:
            _PAUSED.pop(oldest, None)  # another thread may have taken it

    def seconds(self, count: int) -> float:
        architecture = self.recipe.architecture
        seconds_per_layer = 0.004 + architecture.width * 1e-4
        seconds_per_step = 0.005 + architecture.layers * seconds_per_layer
        return count * STEPS_PER_SNAPSHOT * seconds_per_step
