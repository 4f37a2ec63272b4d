import math

import numpy as np

from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.studies.training import snapshots
from pfnviz.studies.training.training import AllSnapshots, LiveTraining


def test_live_training_approaches_the_ppd_whatever_the_chunks():
    study = LiveTraining(steps=60, width=8, layers=1, prior="logistic")
    work = study.plan()[AllSnapshots()]
    whole = work.task(range(4))["divergence"]

    started = work.task(range(2))["divergence"]
    resumed = work.task(range(2, 3))["divergence"]
    snapshots._PAUSED.clear()
    started_over = work.task(range(3, 4))["divergence"]

    np.testing.assert_array_equal(whole, np.concatenate([started, resumed, started_over]))
    assert whole[-1].mean() < whole[0].mean() / 2


def test_a_run_can_be_watched_from_its_first_snapshots(tmp_path):
    study = LiveTraining(width=4, layers=1, max_size=2, steps=2000)
    run = Run(study.plan(), Store(tmp_path, math.inf, shipped=None))
    first = next(result for _ in run.steps() if (result := study.summarize(run.done)))
    assert first.steps[-1] <= 100
