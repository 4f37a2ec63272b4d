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

DRAWS, N, D, QUERIES = 120, 4000, 5, 8
MODELS = as_predictors(
    ["pfn", "sharpened_pfn", "localized(local_pfn)", *(f"localized(pfn, prefactor={c})" for c in (1, 5, 10, 20))]
)


def squared_errors(index: int) -> list[float]:
    draw = General().draw(stream(0, "prefactor", index), D)
    context, points = Context.draw(draw, 0, [index], N), draw.draw_features(stream(0, "test points", index), QUERIES)
    return [float(np.mean((model.p1(context, points) - draw.p1(points)) ** 2)) for model in MODELS.values()]


def main() -> None:
    errors = pd.DataFrame(Parallel(-1)(map(delayed(squared_errors), range(DRAWS))), columns=list(MODELS))
    excess = errors.sub(errors.pfn, axis=0)
    table = pd.DataFrame({"mse": errors.mean(), "over plain": excess.mean(), "its se": excess.sem()})
    table["cost"] = [model.operations(N, 100, D) / MODELS["pfn"].operations(N, 100, D) for model in MODELS.values()]
    print(table.to_string(float_format="{:.5f}".format))


if __name__ == "__main__":
    main()
