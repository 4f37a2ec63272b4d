"""What a kept context saves, and how near the network comes to the machine's rate. One core, about a minute.

Each ratio is against the same classifier without a kept context, which reads the rows again at every call.
"""

import os

# The numerical libraries read these when they are imported.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from functools import partial

import numpy as np

import pfnviz
from benchmarks.speed import TRUTH, least_seconds, network_rate
from pfnviz.predictors.base import Context
from pfnviz.predictors.keeping import Kept

ROWS = 4000
CONTEXT = Context.draw(TRUTH, 0, [0], ROWS)
X = CONTEXT.x[0]
QUERIES = TRUTH.test_points(0, 1000)


class KeepingNothing(pfnviz.PFNClassifier):
    def _keep(self) -> Kept:
        return partial(self._predictor.predict, self._context)


def one_row(classes: int) -> None:
    """A call for one row, after a first call. A third class is split off along the second feature."""
    y = CONTEXT.y[0] if classes == 2 else np.where(X[:, 1] > 0.5, 2, CONTEXT.y[0])
    kept, again = (
        partial(kind().fit(X, y).predict_proba, QUERIES[:1]) for kind in (pfnviz.PFNClassifier, KeepingNothing)
    )
    difference = np.abs(kept() - again()).max()
    (kept_seconds,) = least_seconds(kept, rounds=10)
    (again_seconds,) = least_seconds(again, rounds=2)
    print(
        f"One row, {classes} classes: 1/{again_seconds / kept_seconds:.0f} of the time ({kept_seconds:.4f} s against "
        f"{again_seconds:.2f} s); the answers differ by {difference:.0e}"
    )


def fit_and_predict() -> None:
    kept, again = least_seconds(
        lambda: pfnviz.PFNClassifier().fit(X, CONTEXT.y[0]).predict_proba(QUERIES),
        lambda: KeepingNothing().fit(X, CONTEXT.y[0]).predict_proba(QUERIES),
    )
    print(f"A fit and 1,000 predictions: {kept / again:.2f} times as long ({kept:.2f} s against {again:.2f} s)")


def focused() -> None:
    calls = [partial(pfnviz.as_predictor(spec).p1, CONTEXT, QUERIES) for spec in ("focused(pfn)", "pfn")]
    wrapped, plain = least_seconds(*calls)
    print(f"Focused, 1,000 queries: {wrapped / plain:.1f} times the network ({wrapped:.2f} s against {plain:.2f} s)")


def main() -> None:
    print(f"With {ROWS:,} rows of {TRUTH.d} features:")
    one_row(classes=2)
    one_row(classes=3)
    fit_and_predict()
    focused()
    network_rate(n=ROWS, datasets=1, queries=100)
    network_rate(n=256, datasets=64, queries=1)


if __name__ == "__main__":
    main()
