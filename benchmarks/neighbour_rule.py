"""Error and cost of the scaled rule's prefactor and of sharpening, on draws from the prior at Figure 1's n and d.

The defaults rest on this table. Run it with `python -m benchmarks.prefactor`.
"""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from pfnviz.engine.seeds import stream
from pfnviz.predictors import as_predictors
from pfnviz.predictors.base import Context
from pfnviz.priors.general import General

DRAWS = 120
N = 4000
D = 5
QUERIES = 8
QUERIES_FOR_COST = 100
PREFACTORS = (1, 5, 10, 20)
PREDICTORS = as_predictors(
    [
        "pfn",
        "sharpened_pfn",
        "localized(local_pfn)",
        *(f"localized(pfn, prefactor={prefactor})" for prefactor in PREFACTORS),
    ]
)


def squared_errors(index: int) -> list[float]:
    """Each predictor's mean squared error on one data set from draw `index` of the prior."""
    truth = General().draw(stream(0, "prefactor", index), D)
    context = Context.draw(truth, 0, [index], N)
    points = truth.draw_features(stream(0, "test points", index), QUERIES)
    p0 = truth.p1(points)
    return [float(np.mean((predictor.p1(context, points) - p0) ** 2)) for predictor in PREDICTORS.values()]


def main() -> None:
    rows = Parallel(n_jobs=-1)(delayed(squared_errors)(index) for index in range(DRAWS))
    errors = pd.DataFrame(rows, columns=list(PREDICTORS))
    over_plain = errors.sub(errors.pfn, axis=0)
    operations = pd.Series({name: each.operations(N, QUERIES_FOR_COST, D) for name, each in PREDICTORS.items()})
    table = pd.DataFrame(
        {
            "mse": errors.mean(),
            "over plain": over_plain.mean(),
            "its se": over_plain.sem(),
            "cost": operations / operations["pfn"],
        }
    )
    print(table.to_string(float_format="{:.5f}".format))


if __name__ == "__main__":
    main()
