"""Narrow views of a wide table, for a network that takes only a few features."""

import math

import numpy as np

from pfnviz.arrays import Floats

VIEWS = 2
PENALTIES = np.geomspace(1e-3, 10, 9)  # that the ridge regression tries, per row
_SUMMARY_SHARE = 0.75  # of the width, that the ridge score and the principal components fill
_NEGLIGIBLE = 1e-9  # a singular value this far below the largest is a rounding error
_TIE_DECIMALS = 8  # correlations that agree this far are tied, so that rounding does not rank them


class NarrowViews:
    """Two narrow tables of the rows x [n, d] for each column of `labels` [n, targets].

    The first has the columns that correlate most with the label. The second has a ridge score and the leading
    principal components, and then zeros. `rows` holds the tables as [targets, 2, n, width].
    """

    def __init__(self, x: Floats, labels: Floats, width: int) -> None:
        self._width = width
        self._mean = x.mean(0)
        self._spread = np.where(np.ptp(x, axis=0) > 0, x.std(0), np.inf)  # a constant column becomes zero
        rows = (x - self._mean) / self._spread
        left, singular, right = _decompose(rows)
        # A fixed direction orients the components, and no row order does.
        signs = np.sign(right @ np.cos(np.arange(x.shape[1])))
        self._axes = (right.T * signs)[:, : math.ceil(_SUMMARY_SHARE * width) - 1].copy()  # [d, components]

        self._strongest = []
        self._slopes = np.zeros((x.shape[1], labels.shape[1]))  # of each target's ridge score
        scores = np.zeros(labels.shape)
        for target, y in enumerate(labels.T):
            strength = np.abs((y - y.mean()) @ rows).round(_TIE_DECIMALS)
            self._strongest.append(np.argsort(-strength, kind="stable")[:width])
            if len(singular):
                scores[:, target], coefficients = ridge_scores(left, singular, y)
                self._slopes[:, target] = right.T @ coefficients
        self.rows = self._tables(rows, scores)

    def at(self, query: Floats) -> Floats:
        """The queries [m, d] in each view, as [targets, 2, m, width]."""
        rows = (query - self._mean) / self._spread
        return self._tables(rows, rows @ self._slopes)

    def _tables(self, rows: Floats, scores: Floats) -> Floats:
        """The views of standardized `rows` [t, d], which have the ridge `scores` [t, targets]."""
        components = rows @ self._axes
        tables = np.zeros((len(self._strongest), VIEWS, len(rows), self._width))
        for target, strongest in enumerate(self._strongest):
            tables[target, 0] = rows[:, strongest]
            tables[target, 1, :, 0] = scores[:, target]
            tables[target, 1, :, 1 : 1 + components.shape[1]] = components
        return tables


def ridge_scores(left: Floats, singular: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Ridge regression of y [n] on centred features, with its penalty chosen by leave-one-out.

    The features enter by their `left` singular vectors [n, components] and their `singular` values.
    The first result is each row's score [n] from a fit without that row, so that it gives no label away.
    The second is the coefficients of the principal components.
    """
    n = len(y)
    centred = y - y.mean()
    squared = singular[:, None] ** 2
    shrinkage = squared / (squared + n * PENALTIES)  # [components, penalties]
    projections = shrinkage * (left.T @ centred)[:, None]
    fitted = left @ projections  # [n, penalties]
    leverage = left**2 @ shrinkage
    left_out_residuals = (centred[:, None] - fitted) / (1 - leverage - 1 / n)
    best = (left_out_residuals**2).sum(0).argmin()
    scores = (fitted[:, best] - leverage[:, best] * centred) / (1 - leverage[:, best])
    return scores, projections[:, best] / singular


def _decompose(rows: Floats) -> tuple[Floats, Floats, Floats]:
    """The singular value decomposition of `rows`, without the components that are only rounding errors."""
    left, singular, right = np.linalg.svd(rows, full_matrices=False)
    kept = singular > _NEGLIGIBLE * max(1.0, singular[0])
    return left[:, kept], singular[kept], right[kept]
