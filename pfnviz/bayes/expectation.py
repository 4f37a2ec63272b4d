"""E_X, the mean under the truth, by quadrature that checks itself.

A discrete law is summed over its values. A continuous law gets Gauss-Hermite nodes, which its quantile
function carries over from the standard normal. Nodes are added until the means stop moving.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, roots_hermitenorm

from pfnviz.arrays import Floats, mesh
from pfnviz.bayes.family import Family, Law, is_discrete
from pfnviz.errors import InputError

_ORDERS = {1: (24, 48, 96, 192, 384, 768, 1536, 3072), 2: (12, 20, 32, 64, 96)}  # by the parts of a row
_TAIL_MASS = 1e-15  # that is left out at each end of a discrete law
_MOST_VALUES = 10_000  # of a discrete law
_FARTHEST_NODE = 8  # in standard deviations; the normal's mass beyond it is below 1e-15


class TruthRule(NamedTuple):
    """A quadrature rule under the truth, so that E_X g(X) ≈ g(x) @ weights."""

    x: Floats  # [nodes, k]
    weights: Floats  # [nodes], which sum to 1
    error: float  # how far the last refinement moved the means; relative for those above 1 in size


def truth_rule(family: Family, integrand: Callable[[Floats], Floats], tolerance: float) -> TruthRule:
    """The first rule at which the means of `integrand(x)` [..., nodes] have settled, or else the finest rule."""
    previous_means = None
    error = np.inf
    for order in _ORDERS[len(family.laws)]:
        x, weights = _product_rule(family, order)
        means = integrand(x) @ weights
        if previous_means is not None:
            changes = np.abs(means - previous_means) / np.maximum(1, np.abs(means))
            error = float(changes.max())
        if error < tolerance:
            break
        previous_means = means
    return TruthRule(x, weights, error)


def _product_rule(family: Family, order: int) -> tuple[Floats, Floats]:
    """Nodes [nodes, k] and weights [nodes] for a row, whose parts are independent."""
    rules = [_univariate_rule(law, order) for law in family.laws]
    x = mesh([nodes for nodes, _ in rules])
    weights = mesh([weights for _, weights in rules]).prod(1)
    return x, weights


def _univariate_rule(law: Law, order: int) -> tuple[Floats, Floats]:
    nodes, weights = _discrete_rule(law) if is_discrete(law) else _hermite_rule(law, order)
    used = weights > 0
    return nodes[used], weights[used] / weights.sum()


def _discrete_rule(law: Law) -> tuple[Floats, Floats]:
    low = law.ppf(_TAIL_MASS)
    high = law.isf(_TAIL_MASS)
    if not high - low < _MOST_VALUES:
        raise InputError(f"A discrete truth may spread over at most {_MOST_VALUES:,} whole numbers.")
    values = np.arange(low, high + 1)
    return values, law.pmf(values)


def _hermite_rule(law: Law, order: int) -> tuple[Floats, Floats]:
    z, weights = roots_hermitenorm(order)
    used = np.abs(z) < _FARTHEST_NODE
    z = z[used]
    nodes = np.where(z < 0, law.ppf(ndtr(z)), law.isf(ndtr(-z)))  # each tail from its own end, to keep the digits
    return nodes, weights[used]
