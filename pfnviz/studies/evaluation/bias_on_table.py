"""A network's squared bias and variance under each of the truths that are fitted to a table, side by side."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import pandas as pd

from pfnviz.engine.work import Done, Plan
from pfnviz.stats import decisions, estimates, floors
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.studies.base import Study, StudyResult
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult
from pfnviz.studies.evaluation.fitted_truth import MODELS, fitted_labels, fitted_truth
from pfnviz.studies.evaluation.network import on_table
from pfnviz.studies.setting_types import PredictorSetting
from pfnviz.studies.wording import CANNOT_TELL, number, readable
from pfnviz.tables.problem import Problem

SIZES = (50, 200, 800)
_DATASETS = 40
_NAME = "network"  # of the one predictor in each part
_NEGLIGIBLE = floors.SQUARED_BIAS.negligible
_MODEL_PHRASES = {"forest": "the random forest", "logistic": "the logistic regression"}


class Bias(Enum):
    """What the two fitted models say of the squared bias at the largest size."""

    UNDER_BOTH = "clearly more than negligible under both"
    UNDER_NEITHER = "negligible under both"
    UNDER_ONE = "clearly more than negligible under one, and negligible under the other"
    UNCLEAR = "unclear under at least one"
    UNFINISHED = "the largest size is still to be done"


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
    def numbers(self) -> pd.DataFrame:
        """The squared bias under each model, by size."""
        rows = [
            (MODELS[model], n, bias) for model in self.by_model for n, bias in self.averages("bias2", model).items()
        ]
        return readable(estimates.table(rows, "truth", "n"), value="squared bias")

    @cached_property
    def _last_biases(self) -> dict[str, Estimate]:
        """The squared bias at the largest size, under each model for which it has an interval so far."""
        biases = {model: self.averages("bias2", model).get(SIZES[-1]) for model in self.by_model}
        return {model: bias for model, bias in biases.items() if bias and pd.notna(bias.se)}

    @property
    def conclusion(self) -> Bias:
        if len(self._last_biases) < len(MODELS):
            return Bias.UNFINISHED
        biases = self._last_biases.values()  # one without error comes from a predictor that ignores its rows
        found = {decisions.against_zero(bias, negligible=_NEGLIGIBLE, exact=True) for bias in biases}
        if found == {Comparison.HIGHER}:
            return Bias.UNDER_BOTH
        if found == {Comparison.ABOUT_EQUAL}:
            return Bias.UNDER_NEITHER
        if found == {Comparison.HIGHER, Comparison.ABOUT_EQUAL}:
            return Bias.UNDER_ONE
        return Bias.UNCLEAR

    @property
    def answer(self) -> str:
        network = self.study.network.phrase
        match self.conclusion:
            case Bias.UNFINISHED:
                return f"{CANNOT_TELL} yet, as the largest size is still to be done."
            case Bias.UNDER_BOTH:
                opening = f"Both fitted models agree that {network} is biased on data like these."
            case Bias.UNDER_NEITHER:
                opening = f"Both fitted models agree that {network} has hardly any bias on data like these."
            case Bias.UNDER_ONE:
                opening = f"Whether {network} is biased depends on which fitted model is right."
            case Bias.UNCLEAR:
                opening = f"{CANNOT_TELL} whether both fitted models show a bias of {network} that matters."
        clauses = [f"{_level(bias)} against {_MODEL_PHRASES[model]}" for model, bias in self._last_biases.items()]
        return f"{opening} With {SIZES[-1]:,} rows, its squared bias is {', and '.join(clauses)}."


def _level(bias: Estimate) -> str:
    """One number: the estimate, or an upper bound if its interval reaches zero."""
    bound = number(max(bias.value, 0) + bias.margin)
    return number(bias.value) if bias.low > 0 or bound == "0" else f"at most {bound}"
