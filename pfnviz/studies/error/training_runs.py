"""Predictors of which some are sets of training runs, as in {"plain": [a, b, c], "local": [d, e, f]}."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pfnviz.engine.keys import temporary_key
from pfnviz.errors import InputError
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Predictor
from pfnviz.studies.setting_types import NamedPredictors, PredictorsSetting


@dataclass(frozen=True)
class NamedRuns(NamedPredictors):
    """As a mapping it gives each name's first run, which stands for the set in legends."""

    runs: tuple[tuple[Predictor, ...], ...]  # for each of the `pairs`

    def runs_of(self, name: str) -> dict[str, Predictor]:
        """The runs by their own names, such as "plain, run 2". A single predictor keeps its name."""
        runs = self.runs[list(self).index(name)]
        if len(runs) == 1:
            return {name: runs[0]}
        return {f"{name}, run {number}": run for number, run in enumerate(runs, start=1)}

    @cached_property
    def every_run(self) -> dict[str, Predictor]:
        return {run_name: run for name in self for run_name, run in self.runs_of(name).items()}

    @cached_property
    def run_counts(self) -> dict[str, int]:
        return dict(zip(self, map(len, self.runs), strict=True))

    @property
    def has_sets(self) -> bool:
        return any(count > 1 for count in self.run_counts.values())


class RunsSetting(PredictorsSetting):
    """Predictors as usual, but a list under one name holds repeated training runs."""

    takes = f"{PredictorsSetting.takes}; a list under one name holds repeated training runs"

    def convert(self, given: object, study: Any) -> NamedRuns:
        if isinstance(given, NamedRuns):
            return given
        if isinstance(given, NamedPredictors) or not isinstance(given, Mapping):
            named = super().convert(given, study)
            return NamedRuns(named.pairs, named.named_by_user, tuple((each,) for each in named.values()))

        by_name = {name: _as_runs(name, models) for name, models in given.items()}
        firsts = super().convert({name: runs[0] for name, runs in by_name.items()}, study)
        named_runs = NamedRuns(firsts.pairs, named_by_user=True, runs=tuple(by_name.values()))
        _check_names(named_runs)
        return named_runs


def _as_runs(name: object, models: object) -> tuple[Predictor, ...]:
    if not isinstance(models, list | tuple):
        return (as_predictor(models),)
    if not models:
        raise InputError(
            f"The list of training runs under {name!r} is empty. Give at least one, or leave the name out."
        )
    runs = tuple(map(as_predictor, models))
    if len(set(map(temporary_key, runs))) < len(runs):
        raise InputError(
            f"The list under {name!r} holds one run twice, which would hide how much runs vary. Give each only once."
        )
    features = [run.limits.features for run in runs]
    if len(set(features)) > 1:
        counts = ", ".join("any" if most is None else str(most) for most in features)
        raise InputError(
            f"The runs under {name!r} take different numbers of features: {counts}. A list under one name holds "
            "runs that were trained alike, so give the others names of their own."
        )
    return runs


def _check_names(predictors: NamedRuns) -> None:
    """A run's name must not be that of another predictor."""
    names = Counter(label for name in predictors for label in {name, *predictors.runs_of(name)})
    label, count = names.most_common(1)[0]
    if count > 1:
        raise InputError(f"The name {label!r} is also that of a training run. Choose another.")
