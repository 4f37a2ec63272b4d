"""Weighted logistic regression by Newton's method, for many sets of weights at once."""

import numpy as np
from scipy.special import expit

from pfnviz.arrays import Floats


def fit_logistic(
    design: Floats, ones: Floats, totals: Floats, *, centre: Floats | float = 0.0, precision: float = 1e-9
) -> tuple[Floats, Floats]:
    """The minimizer w [..., k], and the Hessian [..., k, k] there, of

        sum_i totals_i log(1 + exp(design_i'w)) - ones_i design_i'w  +  precision |w - centre|^2 / 2

    for `design` [N, k], and `ones` and `totals` [..., N]. The slight default ridge keeps separable data finite.
    """

    def loss(w: Floats) -> Floats:
        logits = w @ design.T
        return (totals * np.logaddexp(0, logits) - ones * logits).sum(-1) + precision * ((w - centre) ** 2).sum(-1) / 2

    w = np.zeros((*ones.shape[:-1], design.shape[1]))
    for _ in range(100):
        p = expit(w @ design.T)
        gradient = (totals * p - ones) @ design + precision * (w - centre)
        hessian = (design.T * (totals * p * (1 - p))[..., None, :]) @ design + precision * np.eye(design.shape[1])
        step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        if np.abs(step).max() < 1e-10:
            break
        before = loss(w)
        while (worse := loss(w - step) > before + 1e-9 * (1 + np.abs(before))).any():
            step = np.where(worse[..., None], step / 2, step)
        w = w - step
    return w, hessian
