"""A model that was fitted to a table, treated as the truth, so that bias can be measured on data like that table."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from uuid import uuid4

import numpy as np

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.seeds import child_seed, stream
from pfnviz.errors import InputError, one_of
from pfnviz.stats.copies import first_rows
from pfnviz.tables.encoding import Encoder
from pfnviz.tables.problem import Problem
from pfnviz.truths.custom import Truth

MODELS = {"forest": "A random forest", "logistic": "Logistic regression"}
MOST_ROWS = 2000
_MOST_FEATURES = 200
_TREES = 50
_LEAF_ROWS = 5


@dataclass(frozen=True)
class FittedModel:
    """A function from x [n, d] to probabilities [n, classes]. The model is fitted at the first call in each process."""

    kind: str
    x: Floats = field(compare=False, repr=False)
    y: Integers = field(compare=False, repr=False)
    seed: int
    token: str = field(default_factory=lambda: uuid4().hex)  # it stands for the rows, also in another process

    def __call__(self, x: Floats) -> Floats:
        return _fitted(self).predict_proba(x)


@lru_cache(maxsize=4)
def _fitted(model: FittedModel) -> Any:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression

    if model.kind == "logistic":
        return LogisticRegression(max_iter=1000).fit(model.x, model.y)
    forest = RandomForestClassifier(_TREES, min_samples_leaf=_LEAF_ROWS, random_state=model.seed)
    return forest.fit(model.x, model.y)


def _kept_rows(problem: Problem, seed: int) -> Integers:
    """One row of each observation. It is a random one, as equal rows can differ in their labels."""
    shuffled = stream(seed, "rows of the fitted truth").permutation(len(problem.y))
    return shuffled[np.sort(first_rows(problem.observations[shuffled]))][:MOST_ROWS]


def fitted_labels(problem: Problem, seed: int) -> list[object]:
    """The table's label for each class of a `fitted_truth`. A rare class may be missing from its rows."""
    return [problem.labels[place] for place in np.unique(problem.y[_kept_rows(problem, seed)])]


def fitted_truth(problem: Problem, model: str, seed: int) -> Truth:
    """The truth whose features are the table's encoded rows, resampled, and whose labels follow a fitted `model`.

    Copies of a row are left out, as a forest would learn their label by heart. Every model gets the same rows, and
    so keeps the same ones for test points.
    """
    one_of("The model", model, MODELS)
    if problem.width > _MOST_FEATURES:
        raise InputError(f"A model is fitted to at most {_MOST_FEATURES} features, and this table has {problem.width}.")
    kept = _kept_rows(problem, seed)
    rows = problem.rows.iloc[kept]
    x = Encoder(rows)(rows)
    present, y = np.unique(problem.y[kept], return_inverse=True)
    if len(present) < 2:
        raise InputError(f"The {len(kept):,} rows that were drawn for the fit hold only one class.")
    function = FittedModel(model, x, y, child_seed(seed, "fitted truth"))
    return Truth(function, d=x.shape[1], features=x, classes=len(present))
