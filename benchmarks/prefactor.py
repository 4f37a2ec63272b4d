"""Error and cost of the scaled rule's prefactor, on draws from the prior at Figure 1's size and dimension.

The default prefactor rests on this table. Run it with `python -m benchmarks.prefactor`.
"""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from pfnviz.engine.seeds import stream
from pfnviz.predictors.base import Context
from pfnviz.predictors.localized import Localized
from pfnviz.predictors.pfn import Pfn
from pfnviz.priors.general import draw_tasks

CANDIDATES = (1, 2.5, 5, 10, 20)
DRAWS, N, D, QUERIES = 400, 4000, 5, 8
MODELS = [Localized(Pfn(), k="scaled", prefactor=prefactor) for prefactor in CANDIDATES]


def squared_errors(draw: int) -> list[float]:
    rng = stream(0, "prefactor", draw)
    task = draw_tasks(rng, np.array([D]))
    x = task.features.sample(rng, N + QUERIES)
    p1 = task.p1(x)
    context = Context(x[:, :N], (rng.random((1, N)) < p1[:, :N]).astype(int), 2, np.zeros(1, dtype=int))
    return [float(np.mean((model.p1(context, x[0, N:]) - p1[:, N:]) ** 2)) for model in MODELS]


def main() -> None:
    errors = pd.DataFrame(Parallel(-1)(delayed(squared_errors)(draw) for draw in range(DRAWS)), columns=CANDIDATES)
    excess = errors.sub(errors[errors.mean().idxmin()], axis=0)
    table = pd.DataFrame({"mse": errors.mean(), "se": errors.sem(), "excess": excess.mean(), "excess_se": excess.sem()})
    table["k"] = [model.neighbours(N, D) for model in MODELS]
    operations = np.array([model.base.seconds(k, 1, D) for model, k in zip(MODELS, table.k, strict=True)])
    table["relative_arithmetic"] = operations / operations.max()
    print(table.rename_axis("prefactor").to_string(float_format="{:.5f}".format))


if __name__ == "__main__":
    main()
