"""Known answers for the audit, for the evaluation of a table, and for the bias on data like a table's."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from benchmarks.answers import Case
from benchmarks.audit_cases import logistic
from pfnviz.arrays import Floats
from pfnviz.engine.store import Store
from pfnviz.studies.audit.audit import Audit
from pfnviz.studies.audit.conclusion import Conclusion as Audited
from pfnviz.studies.evaluation.bias_on_table import Bias, BiasOnTable
from pfnviz.studies.evaluation.conclusion import Conclusion as Helps
from pfnviz.studies.evaluation.evaluation import Evaluation
from pfnviz.tables.problem import Problem

_TOO_EARLY = (Audited.UNCLEAR, Audited.TOO_SMALL, Audited.UNCONFIRMED)
_LABEL_MEAN = "window(bandwidth=100)"

DrawTable = Callable[[np.random.Generator], pd.DataFrame]


def _audit(predictor: object, truth: str) -> Audit:
    return Audit(predictor=predictor, truths=truth, sizes=(64, 256, 1024), datasets=15)


def _table(x: Floats, p1: Floats, rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(x).rename(columns=str).assign(y=rng.random(len(x)) < p1)


def _step(rng: np.random.Generator) -> pd.DataFrame:
    x = rng.normal(size=(150, 1))
    return _table(x, np.where(x[:, 0] > 0, 0.9, 0.1), rng)


def _noise(rng: np.random.Generator) -> pd.DataFrame:
    return _table(rng.normal(size=(150, 1)), np.array(0.5), rng)


def _four_cells(ones: tuple[int, int, int, int]) -> Problem:
    """Two features that are 0 or 1. Each of their four cells has 100 rows, of which so many have the label 1."""
    cell, place = np.divmod(np.arange(400), 100)
    frame = pd.DataFrame({"a": cell // 2, "b": cell % 2, "y": place < np.array(ones)[cell]})
    return Problem.of(frame, "y", [])


@dataclass(frozen=True)
class OnFreshTable(Case):
    """Each seed draws another table, as well as other folds."""

    draw: DrawTable = field(kw_only=True)

    def conclusion(self, seed: int, store: Store) -> Hashable:
        study = self.study.with_settings(table=self.draw(np.random.default_rng(seed)))
        return Case.conclusion(replace(self, study=study), seed, store)


def _evaluation(name: str, draw: DrawTable, right: Helps, rows: int = 120) -> Case:
    study = Evaluation(table=draw(np.random.default_rng(0)), target="y", network=_LABEL_MEAN, sizes=rows)
    return OnFreshTable(name, study, right, [Helps.UNCLEAR], draw=draw)


def _bias(name: str, ones: tuple[int, int, int, int], network: str, right: Bias) -> Case:
    return Case(name, BiasOnTable(problem=_four_cells(ones), network=network), right, [Bias.UNCLEAR])


CASES = [
    Case("a wide window has a floor", _audit("window(3)", "sine(d=1)"), Audited.FLOOR, _TOO_EARLY),
    Case(
        "a growing k loses its bias", _audit("knn(k=scaled, prefactor=0.5)", "sine(d=1)"), Audited.VANISHES, _TOO_EARLY
    ),
    Case("a correct logistic model is not local", _audit(logistic, "linear(d=1)"), Audited.NOT_LOCAL, _TOO_EARLY),
    Case("a constant learns nothing", _audit("constant", "sine(d=1)"), Audited.DOES_NOT_LEARN, _TOO_EARLY),
    _evaluation("localizing the mean label helps on a step", _step, Helps.YES),
    _evaluation("localizing cannot help on pure noise", _noise, Helps.NO),
    _bias("a constant is biased if a feature matters", (10, 10, 90, 90), "constant", Bias.UNDER_BOTH),
    _bias("the mean of each cell has no bias", (10, 10, 90, 90), "window(0.5)", Bias.UNDER_NEITHER),
    _bias("only the forest sees that a constant misses an interaction", (10, 90, 90, 10), "constant", Bias.UNDER_ONE),
]
