"""`BiasVariance` on several truths at once, with the same predictors."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self, cast

import pandas as pd

from pfnviz.engine.keys import temporary_key
from pfnviz.engine.work import Done, Plan
from pfnviz.errors import InputError
from pfnviz.studies import STUDIES
from pfnviz.studies.averaging.base import FEWEST_DATASETS, Averaging
from pfnviz.studies.base import Cell, StudyResult
from pfnviz.studies.error import conclusions
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult, check_memory
from pfnviz.studies.error.conclusions import Fate, Outcome
from pfnviz.studies.error.sentences import FATE_VERBS, TAKES_MORE_DATASETS
from pfnviz.studies.setting_types import given_settings
from pfnviz.studies.settings import OnPredictors
from pfnviz.studies.wording import CANNOT_TELL, counted, listed
from pfnviz.truths import TRUTHS, as_truth
from pfnviz.truths.base import TruthModel


class TruthCell(NamedTuple):
    """The label of one truth's piece of work."""

    truth: str
    cell: Cell


@dataclass(frozen=True, kw_only=True)
class AcrossTruths(OnPredictors):
    """One `BiasVariance` for each truth, by the name that tables give it. Make one with `of`."""

    parts: dict[str, BiasVariance]

    @classmethod
    def of(cls, truths: Iterable[object] | Mapping[str, object], **settings: Any) -> Self:
        """`truths` is a list, or a dictionary by name. The `settings` are the others of `BiasVariance`."""
        parts = {}
        for name, truth in _named(truths).items():
            parts[name] = cast(BiasVariance, STUDIES.create("bias_variance", truth=truth, **settings))
            settings["predictors"] = parts[name].predictors  # so that a model is loaded only once
        return cls(parts=parts, predictors=settings["predictors"], seed=parts[name].seed)

    def with_settings(self, **changes: Any) -> Self:
        truths = changes.pop("truth", {name: part.truth for name, part in self.parts.items()})
        settings = given_settings(self.first) | changes
        del settings["truth"]
        return self.of(truths, **settings)

    @property
    def first(self) -> BiasVariance:
        """The parts differ in their truths alone, so this one speaks for all."""
        return next(iter(self.parts.values()))

    @property
    def averaging(self) -> Averaging:
        return self.first.averaging

    def plan(self) -> Plan:
        check_memory(sum(part.prediction_count for part in self.parts.values()))
        return {TruthCell(name, cell): work for name, part in self.parts.items() for cell, work in part.plan().items()}

    def summarize(self, done: Done) -> "AcrossTruthsResult | None":
        results = {}
        for name, part in self.parts.items():
            if result := part.summarize({cell: arrays for (truth, cell), arrays in done.items() if truth == name}):
                results[name] = result
        return AcrossTruthsResult(self, results) if results else None


def _named(truths: Iterable[object] | Mapping[str, object]) -> dict[str, TruthModel]:
    """A spec is its own name. Different functions of one name are told apart by a number."""
    pairs = truths.items() if isinstance(truths, Mapping) else [(None, truth) for truth in truths]
    named: dict[str, TruthModel] = {}
    for given_name, given in pairs:
        truth = as_truth(given)
        name = _own_name(given, truth) if given_name is None else str(given_name)
        for earlier_name, earlier in named.items():
            if temporary_key(earlier) == temporary_key(truth):
                raise InputError(f"{earlier_name!r} and {name!r} are the same truth. Give each truth only once.")
        named[f"{name} #{len(named) + 1}" if name in named else name] = truth
    if not named:
        raise InputError("Give at least one truth, such as 'sine(d=5)'.")
    return named


def _own_name(given: object, truth: TruthModel) -> str:
    if isinstance(given, str):
        return given.strip()
    return TRUTHS.spec(truth) if TRUTHS.name(truth) else str(truth)


@dataclass(frozen=True)
class AcrossTruthsResult(StudyResult):
    """The tables of each truth below each other, behind the column `truth`."""

    study: AcrossTruths
    by_truth: dict[str, BiasVarianceResult]

    tables = BiasVarianceResult.tables

    def _stacked(self, name: str) -> pd.DataFrame:
        frames = {truth: getattr(result, name) for truth, result in self.by_truth.items()}
        filled = {truth: frame for truth, frame in frames.items() if len(frame)}
        return pd.concat(filled or frames, names=["truth"]).reset_index("truth").reset_index(drop=True)

    @cached_property
    def table(self) -> pd.DataFrame:
        return self._stacked("table")

    @property
    def slopes(self) -> pd.DataFrame:
        return self._stacked("slopes")

    @property
    def differences(self) -> pd.DataFrame:
        return self._stacked("differences")

    @property
    def test_point_spread(self) -> pd.DataFrame:
        return self._stacked("test_point_spread")

    @property
    def points(self) -> pd.DataFrame:
        return self._stacked("points")

    @property
    def fits(self) -> pd.DataFrame:
        return self._stacked("fits")

    @property
    def numbers(self) -> pd.DataFrame:
        return self._stacked("numbers")

    @property
    def caveats(self) -> list[str]:
        return next(iter(self.by_truth.values())).caveats

    @property
    def findings(self) -> list[str]:
        sentences = []
        for truth, result in self.by_truth.items():
            sentences += [f"Truth {truth}. {text}" for text in result.findings if text not in self.caveats]
        return sentences + self.caveats

    @cached_property
    def conclusion(self) -> dict[str, conclusions.Ranking | Fate]:
        """For each truth, the ranking of the predictors. For a single predictor, the fate of its bias."""
        name, *others = self.study.first.predictors
        if not others:
            return {truth: conclusions.fate(result, "bias2", name) for truth, result in self.by_truth.items()}
        return {truth: conclusions.rank(result, among=len(self.by_truth)) for truth, result in self.by_truth.items()}

    @property
    def answer(self) -> str:
        """Who wins where. For a single predictor, what becomes of its bias where."""
        study = self.study.first
        rows = counted(study.sizes[-1], "row")
        if len(study.predictors) == 1:
            phrase = study.phrase(next(iter(study.predictors)))
            opening = f"As the data grow to {rows}, the bias of {phrase}"
            question = f"whether the bias of {phrase} keeps falling"
        else:
            opening = f"With {rows}{' and shared test points' if study.has_shared_points else ''},"
            question = "which predictor has the least squared error"

        truths_by_clause: dict[str | None, list[str]] = {}
        for truth, conclusion in self.conclusion.items():
            truths_by_clause.setdefault(self._clause(conclusion), []).append(truth)
        unclear = truths_by_clause.pop(None, [])
        if not truths_by_clause:
            too_few = self.table.datasets.max() < FEWEST_DATASETS
            return f"{CANNOT_TELL} {question}{f', {TAKES_MORE_DATASETS}' if too_few else ' on any of the truths'}."
        clauses = "; ".join(f"{clause} on {listed(truths)}" for clause, truths in truths_by_clause.items())
        rest = f" {CANNOT_TELL} {question} on {listed(unclear)}." if unclear else ""
        return f"{opening} {clauses}.{rest}"

    def _clause(self, conclusion: conclusions.Ranking | Fate) -> str | None:
        """What is said of one truth, or None if the run cannot tell."""
        if isinstance(conclusion, Fate):
            return FATE_VERBS.get(conclusion)
        match conclusion.outcome:
            case Outcome.BEATS_ALL:
                return f"{self.study.phrase(conclusion.best)} has the least squared error"
            case Outcome.BEATS_SOME:
                beaten = listed([self.study.phrase(name) for name in conclusion.beaten])
                return f"{self.study.phrase(conclusion.best)} has less squared error than {beaten}"
            case Outcome.ALL_EQUAL:
                return "the squared errors are about the same"
            case Outcome.UNCLEAR:
                return None
