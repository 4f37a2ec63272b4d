"""A change of results must come with a change of version, or the store would serve stale numbers.

Each case is recorded under its store key, which holds the versions. `python -m tests.test_fingerprints`
records the cases whose key is new, and never rewrites a recorded one.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from pfnviz.engine.keys import key
from pfnviz.engine.run import Run
from pfnviz.engine.store import SHIPPED, Store
from pfnviz.predictors import as_predictor
from pfnviz.priors import PRIORS
from pfnviz.studies import STUDIES
from pfnviz.studies.averaging.at_fresh_points import AtFreshPoints
from pfnviz.studies.tasks.predictions import Predictions, PriorPredictions
from pfnviz.truths import TRUTHS, as_truth
from tests.predictors.examples import SPECS
from tests.reproducible import reproducible

RECORD = Path(__file__).parent / "data" / "fingerprints.json"


def cases():
    specs = [*SPECS, "knn(k=scaled)", "knn(k=script)", "knn(k=localpfn)"]
    for spec in specs:
        predictor = as_predictor(spec)
        d = min(3, predictor.limits.features or 3)
        yield spec, Predictions(predictor, as_truth(f"sine(d={d})"), 600 if "knn" in spec else 40, 5, 0)
    for name in TRUTHS.entries:
        for features in ("gaussian", "bounded"):
            yield (
                f"{name}, {features}",
                Predictions(as_predictor("knn"), TRUTHS.create(name, features=features), 999, 5, 0),
            )
    for name in PRIORS.entries:
        yield f"prior {name}", PriorPredictions(as_predictor("knn"), PRIORS.create(name), 30, 0)
    yield from cheapest_task_of_each_kind().items()


def cheapest_task_of_each_kind():
    """Among the tasks of every study at its defaults. The shipped results put real tasks in place of stand-ins."""
    store = Store(SHIPPED / "no such folder")
    tasks = []
    for name in STUDIES.entries:
        plan = STUDIES.load(name)().plan()
        if any(work.needs for work in plan.values()):
            plan = Run(plan, store).plan
        for work in plan.values():
            task = work.task
            while hasattr(task, "task"):  # one task may wrap another
                tasks += [task] if isinstance(task, AtFreshPoints) else []
                task = task.task
            tasks.append(task)
    dearest_first = sorted(tasks, key=lambda task: -task.seconds(1))
    return {task.stored_name.split(".")[-1]: task for task in dearest_first}


def fingerprint(task):
    found = sorted(reproducible(task, task(range(2))).items())
    arrays = [np.nan_to_num(values.astype(float), posinf=0).ravel() for _, values in found]
    return [round(float(values @ np.cos(np.arange(len(values))) / len(values) ** 0.5), 7) for values in arrays]


@pytest.mark.parametrize(("name", "task"), list(cases()), ids=[name for name, _ in cases()])
def test_results_have_not_changed_under_the_same_version(name, task):
    recorded = json.loads(RECORD.read_text()).get(f"{name} {key(task)}")
    assert recorded, "a new key: run `python -m tests.test_fingerprints`"
    tolerance = 5e-3 if name == "Snapshots" else 3e-5  # training amplifies the rounding in which processors differ
    assert fingerprint(task) == pytest.approx(recorded, abs=tolerance), "raise the `stored_version` of what changed"


if __name__ == "__main__":
    old = json.loads(RECORD.read_text()) if RECORD.exists() else {}
    tasks = {f"{name} {key(task)}": task for name, task in cases()}
    lines = [f"  {json.dumps(name)}: {json.dumps(old.get(name) or fingerprint(task))}" for name, task in tasks.items()]
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
