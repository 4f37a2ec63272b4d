"""The shipped results are complete, current and equal to what the code computes today."""

import numpy as np
import pytest

from pfnviz.engine.keys import key
from pfnviz.engine.run import Run
from pfnviz.engine.store import SHIPPED, Store
from pfnviz.studies import STUDIES

PRESETS = [preset for name in STUDIES.entries for preset in STUDIES.load(name).presets()]


@pytest.mark.parametrize("study", PRESETS, ids=STUDIES.name)
def test_a_sample_of_the_shipped_results_recomputes(study):
    run = Run(study.plan(), Store.from_environment())
    assert run.was_stored, "run `make results`"
    rng = np.random.default_rng(0)
    for name, work in run.plan.items():
        index = int(rng.integers(work.count))
        for field, values in work.task(range(index, index + 1)).items():
            np.testing.assert_allclose(run.done[name][field][index], values[0], atol=1e-4, err_msg=f"{name} {field}")


def test_nothing_stale_is_shipped():
    wanted = {key(work.task) for study in PRESETS for work in study.plan().values()}
    assert {path.name.split(".")[0] for path in SHIPPED.glob("*.npz")} == wanted
