"""E_X, the mean under the truth, by quadrature that checks itself."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import ndtr, roots_hermitenorm

from pfnviz.arrays import Floats
from pfnviz.bayes.family import Family, Rule, is_discrete, mesh
from pfnviz.errors import InputError

_ORDERS = {1: (24, 48, 96, 192, 384, 768, 1536, 3072), 2: (12, 20, 32, 64, 96)}  # by the parts of a row
_TAIL = 1e-15
_MOST_VALUES = 10_000  # of a discrete law


def _part(law: Any, order: int) -> tuple[Floats, Floats]:
    """A discrete law's values; or Gauss-Hermite nodes, carried to the law through its quantiles."""
    if is_discrete(law):
        low, high = law.ppf(_TAIL), law.isf(_TAIL)
        if not high - low < _MOST_VALUES:
            raise InputError(f"A discrete truth may spread over at most {_MOST_VALUES:,} whole numbers.")
        nodes = np.arange(low, high + 1)
        weights = law.pmf(nodes)
    else:
        z, weights = roots_hermitenorm(order)
        z, weights = z[np.abs(z) < 8], weights[np.abs(z) < 8]
        nodes = np.where(z < 0, law.ppf(ndtr(z)), law.isf(ndtr(-z)))
    return nodes[weights > 0], weights[weights > 0] / weights.sum()


def rule_for(family: Family, integrand: Callable[[Floats], Floats], tolerance: float) -> tuple[Rule, float]:
    """A rule for the means of `integrand(x)` [..., rows], and how far its last refinement moved them, relatively."""
    before, change = None, np.inf
    for order in _ORDERS[len(family.laws)]:
        nodes, weights = zip(*(_part(law, order) for law in family.laws), strict=True)
        rule = mesh(nodes), mesh(weights).prod(1)
        means = integrand(rule[0]) @ rule[1]
        if (
            before is not None
            and (change := float((np.abs(means - before) / np.maximum(1, np.abs(means))).max())) < tolerance
        ):
            break
        before = means
    return rule, change
