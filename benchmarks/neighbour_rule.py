"""Error and cost of neighbour rules for the localized network, on draws from the prior and on no named truth.

The default rule rests on these tables. Run them with `python -m benchmarks.neighbour_rule`.

Each data set is predicted at a grid of k. A rule's error is interpolated from that grid, linearly in log k, so all
rules are scored on the same data sets and queries. The default is also run as it is, for the comparison with the
plain network.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.stats import norm

from pfnviz.arrays import Floats
from pfnviz.engine.seeds import stream
from pfnviz.predictors.base import Context
from pfnviz.predictors.localized import Localized
from pfnviz.predictors.pfn import Pfn
from pfnviz.predictors.rules import DEFAULT_RULE, RULES, NeighbourRule
from pfnviz.priors.general import General

DIMENSIONS = (1, 2, 5, 10)
DRAWS = {250: 240, 1000: 160, 4000: 50}  # for each number of rows, in each dimension
QUERIES = 4
GRID = (16, 32, 64, 125, 250, 500, 1000)
QUERIES_FOR_COST = 100

Rule = Callable[[int, int], int]  # k for n and d
Errors = dict[tuple[int, int], Floats]  # for each n and d, [draws, grid + 1]; the last column is the default's


def power_rule(factor: float, exponent: float, n: int, d: int) -> int:
    return math.ceil(min(n / 2, factor * n**exponent))


CANDIDATES: dict[str, Rule] = {
    "plain": lambda n, d: n,
    **{name: NeighbourRule(k=name).neighbours for name in RULES},
    "2.5 n^(1/2)": partial(power_rule, 2.5, 1 / 2),
    "5 n^(1/2)": partial(power_rule, 5, 1 / 2),
    "3 n^(2/3)": partial(power_rule, 3, 2 / 3),
    "2 n^(3/4)": partial(power_rule, 2, 3 / 4),
    "n^(4/5)": partial(power_rule, 1, 4 / 5),
}


def grid(n: int) -> list[int]:
    """The values of k that are run. The last is n, which gives the plain network."""
    return [*(k for k in GRID if k < n), n]


def squared_errors(n: int, d: int, draw: int) -> list[float]:
    """The mean squared error at each k of the grid and of the default, on a data set from a new draw of the prior."""
    truth = General().draw(stream(0, "neighbour rule", n, d, draw), d)
    context = Context.draw(truth, 0, [draw], n)
    points = truth.draw_features(stream(0, "test points", n, d, draw), QUERIES)
    p0 = truth.p1(points)
    ks: list[int | str] = [*grid(n), DEFAULT_RULE]
    return [float(np.mean((Localized(Pfn(), k=k).p1(context, points) - p0) ** 2)) for k in ks]


def measure() -> Errors:
    errors = {}
    with Parallel(n_jobs=-1) as parallel:
        for n, d in product(DRAWS, DIMENSIONS):
            errors[n, d] = np.array(parallel(delayed(squared_errors)(n, d, draw) for draw in range(DRAWS[n])))
    return errors


def interpolated(rule: Rule, errors: Errors, n: int, d: int) -> Floats:
    """The rule's error on each draw. A k below the grid counts as the grid's smallest, which flatters the rule."""
    return np.array([np.interp(np.log(rule(n, d)), np.log(grid(n)), row[:-1]) for row in errors[n, d]])


def average(cells: Sequence[Floats]) -> str:
    """The average of the cells' means, in thousandths and with its 95% interval. The cells are independent."""
    mean = np.mean([cell.mean() for cell in cells])
    standard_error = math.sqrt(sum(cell.var(ddof=1) / len(cell) for cell in cells)) / len(cells)
    return f"{1000 * mean:.2f} ± {1000 * norm.ppf(0.975) * standard_error:.2f}"


def cost(rule: Rule, n: int, d: int) -> float:
    """The operations for `QUERIES_FOR_COST` queries, as a multiple of the plain network's."""
    return Localized(Pfn(), k=rule(n, d)).operations(n, QUERIES_FOR_COST, d) / Pfn().operations(n, QUERIES_FOR_COST, d)


def rules_table(errors: Errors) -> pd.DataFrame:
    default = CANDIDATES[DEFAULT_RULE]
    rows = {}
    for name, rule in CANDIDATES.items():
        differences = [interpolated(rule, errors, *cell) - interpolated(default, errors, *cell) for cell in errors]
        rows[name] = {
            "largest k/n at n = 250": max(rule(250, d) for d in DIMENSIONS) / 250,
            "at n = 1000": max(rule(1000, d) for d in DIMENSIONS) / 1000,
            "error above the default's": average(differences),
            "cost at n = 4000, d = 5": round(cost(rule, 4000, 5), 2),
        }
    return pd.DataFrame(rows).T


def against_plain_table(errors: Errors) -> pd.DataFrame:
    rows = {}
    for n in DRAWS:
        plain = [errors[n, d][:, -2] for d in DIMENSIONS]
        excess = [errors[n, d][:, -1] - errors[n, d][:, -2] for d in DIMENSIONS]
        by_dimension = {f"d = {d}": average([cell]) for d, cell in zip(DIMENSIONS, excess, strict=True)}
        rows[n] = {"plain error": average(plain), "default's excess": average(excess), **by_dimension}
    return pd.DataFrame(rows).T


def report(errors: Errors) -> None:
    print("Errors are in thousandths.")
    print(rules_table(errors).to_string())
    print(against_plain_table(errors).to_string())


if __name__ == "__main__":
    report(measure())
