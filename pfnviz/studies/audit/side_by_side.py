"""Several predictors, each audited on the same truths and data sets, with one table of verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from pfnviz.engine.work import Done, Plan
from pfnviz.errors import InputError
from pfnviz.predictors.base import Predictor
from pfnviz.studies.audit.audit import Audit
from pfnviz.studies.audit.conclusion import Conclusion
from pfnviz.studies.audit.controls import AUDITED, CONTROL_TITLES
from pfnviz.studies.audit.result import AuditResult
from pfnviz.studies.audit.truths import TruthsSetting
from pfnviz.studies.base import StudyResult
from pfnviz.studies.setting_types import NamedPredictors, PredictorsSetting, SizesSetting
from pfnviz.studies.settings import OnPredictors, OnSizes
from pfnviz.studies.wording import CANNOT_TELL, listed

_BIAS_IN_WORDS = {
    Conclusion.VANISHES: "vanishes",
    Conclusion.NOT_LOCAL: "is small on these truths, but may not be on others",
    Conclusion.UNCONFIRMED: "is small on these truths, but may not be on others",
    Conclusion.FLOOR: "has a floor",
}
_UNDECIDED = (Conclusion.UNCLEAR, Conclusion.TOO_SMALL, Conclusion.UNFINISHED)


class InAudit(NamedTuple):
    """The label of a piece of work in the audit of the predictor of that `name`, where it has the label `label`."""

    name: str
    label: object


class AuditedSetting(PredictorsSetting):
    """A list of predictors or {name: predictor}, with one predictor under each name."""

    def convert(self, given: object, study: Any) -> NamedPredictors:
        if isinstance(given, Mapping | list | tuple):
            entries = given.values() if isinstance(given, Mapping) else given
            if any(isinstance(entry, list | tuple) for entry in entries):
                raise InputError(
                    "An audit takes one predictor under each name, and no list of training runs. Give each run a name "
                    "of its own, as in {'plain 1': a, 'plain 2': b}."
                )
        predictors = super().convert(given, study)
        for name in predictors:
            if name in CONTROL_TITLES.values():
                raise InputError(f"{name!r} is the name of one of the audit's controls. Choose another.")
        return predictors


@dataclass(frozen=True, kw_only=True)
class SideBySide(OnPredictors, OnSizes):
    """One `Audit` for each of the `predictors`. A truth that one of them cannot take is left out for all.

    On those truths, each predictor gets the very verdicts and the stored results that it would get alone.
    """

    predictors: AuditedSetting = AuditedSetting("pfn")
    truths: TruthsSetting = TruthsSetting(Audit.truths)
    sizes: SizesSetting = SizesSetting(Audit.sizes)
    datasets: int = Audit.datasets

    smallest_size = Audit.smallest_size

    @property
    def audited(self) -> Sequence[Predictor]:
        return list(self.predictors.values())

    @cached_property
    def audits(self) -> dict[str, Audit]:
        shared: dict[str, Any] = {name: getattr(self, name) for name in ("truths", "sizes", "datasets", "seed")}
        return {name: Audit(predictor=predictor, **shared) for name, predictor in self.predictors.items()}

    def plan(self) -> Plan:
        plans = {name: audit.plan() for name, audit in self.audits.items()}
        return {InAudit(name, label): work for name, plan in plans.items() for label, work in plan.items()}

    def summarize(self, done: Done) -> "SideBySideResult | None":
        results = {}
        for name, audit in self.audits.items():
            result = audit.summarize({piece.label: arrays for piece, arrays in done.items() if piece.name == name})
            if result is None:
                return None
            results[name] = result
        return SideBySideResult(self, results)


@dataclass(frozen=True)
class SideBySideResult(StudyResult):
    """The tables of a single audit, each with the column `predictor`. The controls stand once, after the predictors."""

    study: SideBySide
    by_name: dict[str, AuditResult]

    tables = AuditResult.tables

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each predictor's verdict on each property, with what was measured on each truth."""
        return self._stacked("table")

    @property
    def contract(self) -> pd.DataFrame:
        return self._stacked("contract")

    @property
    def failures(self) -> pd.DataFrame:
        return self._stacked("failures")

    @property
    def details(self) -> pd.DataFrame:
        return self._with_controls("details")

    @property
    def curves(self) -> pd.DataFrame:
        return self._with_controls("curves")

    @property
    def floors(self) -> pd.DataFrame:
        return self._with_controls("floors")

    @property
    def reach(self) -> pd.DataFrame:
        return self._with_controls("reach")

    def _stacked(self, table_name: str) -> pd.DataFrame:
        """A table that speaks of the audited predictor alone, for all the predictors."""
        tables = {name: getattr(result, table_name) for name, result in self.by_name.items()}
        stacked = pd.concat(tables, names=["predictor"])
        return stacked.reset_index("predictor").reset_index(drop=True).infer_objects()

    def _with_controls(self, table_name: str) -> pd.DataFrame:
        """A table that has the controls too. They are those of the first audit."""
        tables = {name: getattr(result, table_name) for name, result in self.by_name.items()}
        parts = [table[table.predictor == AUDITED].assign(predictor=name) for name, table in tables.items()]
        first = next(iter(tables.values()))
        controls = first[first.predictor != AUDITED]
        return pd.concat([*parts, controls.assign(predictor=controls.predictor.map(CONTROL_TITLES))], ignore_index=True)

    @property
    def conclusion(self) -> dict[str, Conclusion]:
        return {name: result.conclusion for name, result in self.by_name.items()}

    @property
    def answer(self) -> str:
        """What became of each predictor's bias, and then those predictors of which that cannot be said."""
        seen: dict[str, list[str]] = {}
        undecided = []
        not_learning = []
        for name, conclusion in self.conclusion.items():
            phrase = self.study.phrase(name)
            if conclusion in _UNDECIDED:
                undecided.append(phrase)
            elif conclusion is Conclusion.DOES_NOT_LEARN:
                not_learning.append(phrase)
            else:
                seen.setdefault(_BIAS_IN_WORDS[conclusion], []).append(phrase)

        sentences = []
        if seen:
            clauses = [f"the bias of {listed(phrases)} {words}" for words, phrases in seen.items()]
            sentences.append(f"As far as this run can see, {'; '.join(clauses)}.")
        others = []
        if undecided:
            others.append(f"{CANNOT_TELL} whether the bias of {listed(undecided)} vanishes")
        if not_learning:
            responses = next(iter(self.by_name.values())).study.responses
            others.append(f"{'the' if others else 'The'} {responses} teach nothing to {listed(not_learning)}")
        if others:
            sentences.append(f"{', and '.join(others)}.")
        return " ".join(sentences)

    @property
    def numbers(self) -> pd.DataFrame:
        """The verdicts, with a row for each predictor and a column for each property."""
        rows = [{"predictor": self.study.title(name), **result.verdicts} for name, result in self.by_name.items()]
        return pd.DataFrame(rows)

    @property
    def findings(self) -> list[str]:
        results = self.by_name
        own = [f"{self.study.title(name)}: {' '.join(result.own_findings)}" for name, result in results.items()]
        shared = dict.fromkeys(finding for result in results.values() for finding in result.findings_on_the_run)
        return [*own, *shared]
