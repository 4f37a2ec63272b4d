"""A network's squared bias and variance under each of the truths that are fitted to a table, side by side."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from pfnviz.engine.work import Done, Plan
from pfnviz.stats.estimates import Estimate
from pfnviz.studies import wording
from pfnviz.studies.base import Study, StudyResult
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult
from pfnviz.studies.evaluation.fitted_truth import MODELS, fitted_labels, fitted_truth
from pfnviz.studies.evaluation.network import on_table
from pfnviz.studies.setting_types import PredictorSetting
from pfnviz.tables.problem import Problem

SIZES = (50, 200, 800)
_DATASETS = 40
_NAME = "network"  # of the one predictor in each part


@dataclass(frozen=True)
class UnderModel:
    """The label of a piece of work in the part of one `model`, where it has the label `label`."""

    model: str
    label: object


@dataclass(frozen=True, kw_only=True)
class BiasOnTable(Study):
    """One `BiasVariance` for each of the `MODELS`.

    The parts share the features of their data sets, their test points and the random numbers behind the labels.
    So they differ in the model alone.
    """

    problem: Problem
    network: PredictorSetting = PredictorSetting("pfn", "Network")

    @cached_property
    def parts(self) -> dict[str, BiasVariance]:
        """The study under each model."""
        return {model: self._part(model) for model in MODELS}

    def _part(self, model: str) -> BiasVariance:
        truth = fitted_truth(self.problem, model, self.seed)
        predictors = {_NAME: on_table(self.network, fitted_labels(self.problem, self.seed))}
        return BiasVariance(predictors=predictors, truth=truth, sizes=SIZES, datasets=_DATASETS, seed=self.seed)

    def plan(self) -> Plan:
        return self._plan

    @cached_property
    def _plan(self) -> Plan:
        """The tasks are made once, because they have no key and are known only as objects."""
        plans = {model: part.plan() for model, part in self.parts.items()}
        return {UnderModel(model, label): work for model, plan in plans.items() for label, work in plan.items()}

    def summarize(self, done: Done) -> "BiasOnTableResult | None":
        results = {}
        for model, part in self.parts.items():
            own = {under.label: arrays for under, arrays in done.items() if under.model == model}
            result = part.summarize(own)
            if result is not None:
                results[model] = result
        return BiasOnTableResult(self, results) if results else None


@dataclass(frozen=True)
class BiasOnTableResult(StudyResult):
    """The results of the parts that have any so far."""

    study: BiasOnTable
    by_model: dict[str, BiasVarianceResult]

    def averages(self, quantity: str, model: str) -> dict[int, Estimate]:
        """The squared bias ("bias2") or the "variance" under one model, by n."""
        result = self.by_model[model]
        return {n: result.average(quantity, _NAME, n) for n in result.sizes(_NAME)}

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each model and size, with every quantity and its standard error."""
        tables = {MODELS[model]: result.table.drop(columns="predictor") for model, result in self.by_model.items()}
        return pd.concat(tables, names=["truth"]).reset_index("truth").reset_index(drop=True)

    @property
    def findings(self) -> list[str]:
        return [self.answer]

    @property
    def answer(self) -> str:
        n = SIZES[-1]
        biases = {model: self.averages("bias2", model).get(n) for model in self.by_model}
        known = {model: bias for model, bias in biases.items() if bias and pd.notna(bias.se)}
        clauses = [f"{wording.level(bias)} against {MODELS[model].lower()}" for model, bias in known.items()]
        if len(clauses) < len(MODELS):
            return f"{wording.CANNOT_TELL} yet, as the largest size is still to be done."
        return f"With {n:,} rows, the squared bias is {', and '.join(clauses)}."
