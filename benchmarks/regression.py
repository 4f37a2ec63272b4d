"""The figures of docs/regression.md.

python -m benchmarks.regression network    how far the small network is from the exact posterior
python -m benchmarks.regression audit      how often the audit is right on real responses
"""

import sys

import numpy as np
import pandas as pd

from benchmarks.audit_cases import PROPERTIES, Case
from benchmarks.audit_panel import OUTCOMES, judge
from pfnviz.arrays import Floats
from pfnviz.predictors import as_predictor
from pfnviz.stats import estimates
from pfnviz.stats.verdicts import INCONCLUSIVE
from pfnviz.studies.training.beside_exact import BesideExact
from pfnviz.studies.training.regression import Regression

NEW_SEED = 1  # the network was trained with seed 0
LARGEST = 64
DRAWS = 1024
AUDIT_SEEDS = range(10, 20)  # the first ten served to design the probes


def least_squares(x: Floats, y: Floats, query: Floats) -> Floats:
    coefficients, *_ = np.linalg.lstsq(np.c_[np.ones(len(x)), x], y)
    return np.c_[np.ones(len(query)), query] @ coefficients


WAVES = "sine(d=2, noise=0.3)"
CASES = (
    Case("Growing k", "knn(k=scaled, prefactor=0.5)", WAVES, "yyyyy-y"),
    Case("1 neighbour", "knn(k=1)", WAVES, "ynnyy-y"),
    Case("50 neighbours", "knn(k=50)", WAVES, "ynnyy-y"),
    Case("Window 0.5", "window(0.5)", WAVES, "yyynn-y"),
    Case("Window 1", "window(1)", "sine(d=1, noise=3)", "yyynn-y"),
    Case("Window 2 on the later half", "latest(window(2), share=0.5)", "rings(d=2, noise=0.1)", "nyynn-y"),
    Case("Least squares", as_predictor(least_squares), WAVES, "yyynn-y"),
    Case("A constant", "constant", WAVES, "y-yn--n"),
)


def network() -> None:
    """Each draw has a function, a data set and queries of its own."""
    study = Regression()
    for name, sizes in ((f"1 to {LARGEST} rows", 1 + np.arange(DRAWS) % LARGEST), (f"{LARGEST} rows", [LARGEST] * 256)):
        tasks = [BesideExact(study.predictor, study.prior, int(n), NEW_SEED) for n in sizes]
        divergences = np.concatenate([task(range(index, index + 1))["divergence"] for index, task in enumerate(tasks)])
        print(f"{name}, {len(tasks):,} draws: the mean divergence is {estimates.mean(divergences):.4f} nats.")


def audit() -> None:
    rows = []
    for seed in AUDIT_SEEDS:
        for case in CASES:
            judgements = judge(case, seed)
            for name, known_answer in case.known_answers.items():
                verdict = judgements[name].verdict
                outcome = {known_answer: "right", INCONCLUSIVE: "inconclusive"}.get(verdict, "wrong")
                rows.append((f"{case.name} on {case.truth}", name, outcome))
    table = pd.DataFrame(rows, columns=["case", "property", "outcome"])
    by_property = pd.crosstab(table.property, table.outcome).reindex(index=PROPERTIES, columns=OUTCOMES, fill_value=0)
    by_case = pd.crosstab([table.case, table.property], table.outcome).reindex(columns=OUTCOMES, fill_value=0)
    print(by_property.to_string(), by_property.sum().to_string(), sep="\n")
    print("\nThe cases that were not right on every seed:")
    print(by_case[by_case.right < len(AUDIT_SEEDS)].to_string())


if __name__ == "__main__":
    {"network": network, "audit": audit}[sys.argv[1]]()
