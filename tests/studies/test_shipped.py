"""The shipped results are complete, current and equal to what the code computes today."""

from dataclasses import replace

import numpy as np
import pytest

from pfnviz.engine.keys import key
from pfnviz.engine.run import Run
from pfnviz.engine.store import SHIPPED, Store
from pfnviz.studies import STUDIES
from pfnviz.studies.averaging.at_fresh_points import AtFreshPoints
from pfnviz.studies.tasks.predictions import Predictions
from pfnviz.studies.training.training import Snapshots
from tests.reproducible import reproducible

PRESETS = [preset for name in STUDIES.entries for preset in STUDIES.load(name).presets()]


def sampled(plan):
    """The quick tasks. Of the slow ones that differ only in their size, such as n, the quickest stands for all."""
    chosen = {}
    kinds = set()
    for name, work in sorted(plan.items(), key=lambda item: item[1].task.seconds(1)):
        task = work.task
        while hasattr(task, "task"):
            task = task.task
        kind = (type(task), key(getattr(task, "predictor", None)))
        if work.task.seconds(1) < 0.5 or kind not in kinds:
            chosen[name] = work
        kinds.add(kind)
    return chosen


def with_fewer_points(task):
    """Fewer test points are a prefix of more."""
    if isinstance(task, AtFreshPoints):
        return AtFreshPoints(with_fewer_points(task.task))
    if isinstance(task, Predictions) and isinstance(task.points, int):
        return replace(task, points=min(task.points, 20))
    return task


@pytest.mark.parametrize("study", PRESETS, ids=STUDIES.name)
def test_a_sample_of_the_shipped_results_recomputes(study):
    run = Run(study.plan(), Store.from_environment())
    assert run.was_stored, "run `make results`"
    rng = np.random.default_rng(0)
    for name, work in sampled(run.plan).items():
        index = int(rng.integers(work.count))
        task = work.task
        if isinstance(task, Snapshots):
            index = 0  # training amplifies the rounding in which processors differ
        task = with_fewer_points(task)
        for field, (values,) in reproducible(task, task(range(index, index + 1))).items():
            stored = run.done[name][field][index][tuple(map(slice, values.shape))]
            np.testing.assert_allclose(stored, values, atol=1e-4, err_msg=f"{name} {field}")


def test_nothing_stale_is_shipped():
    store = Store.from_environment()
    wanted = {key(work.task) for study in PRESETS for work in Run(study.plan(), store).plan.values()}
    assert {path.name.split(".")[0] for path in SHIPPED.glob("*.npz")} == wanted
