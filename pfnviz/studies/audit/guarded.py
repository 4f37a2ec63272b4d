"""A wrapper that lets an audit go on when a user's predictor fails on some data sets."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pfnviz.arrays import Arrays
from pfnviz.engine.work import Work
from pfnviz.predictors.constant import Constant
from pfnviz.studies.audit.messages import as_bytes
from pfnviz.studies.averaging.at_fresh_points import AtFreshPoints


def guarded(work: Work) -> Work:
    """The same work, with its task `Guarded`."""
    return Work(Guarded(work.task), work.count)


@dataclass(frozen=True)
class Guarded:
    """Runs `task` on one data set at a time, and gives NaN for a data set on which the predictor fails.

    It returns the task's arrays and `failure` [R, bytes], which holds each data set's error message, if any.
    """

    task: Any  # it has the field `predictor`, or runs such a task at fresh points

    stored_name = "studies.probes.Guarded"

    def __call__(self, indices: range) -> Arrays:
        parts = [self._on_one_dataset(index) for index in indices]
        joined = {}
        for name in parts[0]:
            joined[name] = np.concatenate([part[name] for part in parts])
        return joined

    def seconds(self, count: int) -> float:
        return self.task.seconds(count)

    def _on_one_dataset(self, index: int) -> Arrays:
        indices = range(index, index + 1)
        message = ""
        try:
            arrays = self.task(indices)
        except Exception as error:  # a user's predictor may raise anything
            message = str(error)
            arrays = self._missing_values(indices)
        return arrays | {"failure": as_bytes(message)[None]}

    def _missing_values(self, indices: range) -> Arrays:
        """Arrays of NaN in the task's shapes, which a predictor that cannot fail supplies."""
        task = self.task.task if isinstance(self.task, AtFreshPoints) else self.task
        harmless_task = replace(task, predictor=Constant())
        return {name: values * np.nan for name, values in harmless_task(indices).items()}
