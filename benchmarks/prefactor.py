"""Choose the scaled rule's default prefactor on draws from the prior, at the size and dimension of Figure 1.

The default is the smallest candidate whose mean squared error is within one paired standard error of
the best: a smaller neighbourhood is more local and cheaper. Run it with `python -m benchmarks.prefactor`.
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


def squared_errors(draw: int) -> list[float]:
    rng = stream(0, "prefactor", draw)
    task = draw_tasks(rng, np.array([D]))
    x = task.features.sample(rng, N + QUERIES)
    p1 = task.p1(x)
    context = Context(x[:, :N], (rng.random((1, N)) < p1[:, :N]).astype(int), 2, np.zeros(1, dtype=int))
    models = [Localized(Pfn(), k="scaled", prefactor=prefactor) for prefactor in CANDIDATES]
    return [float(np.mean((model.p1(context, x[0, N:]) - p1[:, N:]) ** 2)) for model in models]


def main() -> None:
    errors = pd.DataFrame(Parallel(-1)(delayed(squared_errors)(draw) for draw in range(DRAWS)), columns=CANDIDATES)
    excess = errors.sub(errors[errors.mean().idxmin()], axis=0)
    table = pd.DataFrame({"mse": errors.mean(), "se": errors.sem(), "excess": excess.mean(), "excess_se": excess.sem()})
    print(table.rename_axis("prefactor").to_string(float_format="{:.5f}".format))
    print("chosen:", table.index[table.excess <= table.excess_se][0])


if __name__ == "__main__":
    main()
