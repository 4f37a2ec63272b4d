"""A second opinion from boosted trees, which find the sharp rules that neither a network nor a bump follows."""

from typing import TYPE_CHECKING

import numpy as np

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.cancel import check
from pfnviz.predictors.correcting.basis import REFERENCE_ROWS

if TYPE_CHECKING:
    from sklearn.ensemble import HistGradientBoostingClassifier

FOLDS = 4
_LEAVES = 16  # at `REFERENCE_ROWS` and below; above, they grow like the fourth root of n
_ROUNDS = 50
_LEARNING_RATE = 0.2

Boosters = tuple["HistGradientBoostingClassifier", ...]  # one for each fold, or none


def boost(x: Floats, is_in_class: np.ndarray, folds: Integers) -> tuple[Boosters, Floats]:
    """A booster for each of the `folds` [n], fitted without that fold, and the logit [n] that it gives the fold's rows.

    There are none if a fold holds all rows of the class, or all others.
    """
    from sklearn.ensemble import HistGradientBoostingClassifier

    logits = np.zeros(len(x))
    if len(np.unique(folds[is_in_class])) < 2 or len(np.unique(folds[~is_in_class])) < 2:
        return (), logits
    boosters = []
    for fold in range(FOLDS):
        check()
        is_held_out = folds == fold
        booster = HistGradientBoostingClassifier(
            learning_rate=_LEARNING_RATE,
            max_iter=_ROUNDS,
            max_leaf_nodes=round(_LEAVES * max(1, len(x) / REFERENCE_ROWS) ** (1 / 4)),
            l2_regularization=1,
            early_stopping=False,
            random_state=0,
        )
        booster.fit(x[~is_held_out], is_in_class[~is_held_out])
        logits[is_held_out] = booster.decision_function(x[is_held_out])
        boosters.append(booster)
    return tuple(boosters), logits


def mean_logit(boosters: Boosters, query: Floats) -> Floats:
    """The boosters' mean logit [m] at `query` [m, d]. Without boosters it is 0, as in `boost`."""
    if not boosters:
        return np.zeros(len(query))
    return np.mean([booster.decision_function(query) for booster in boosters], axis=0)
