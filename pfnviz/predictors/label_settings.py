"""The settings of a scikit-learn classifier that refer to labels, such as class weights and priors.

A user writes them for all the labels of a table. A neighbourhood may lack some classes, and may show the others under
new names. `adapt` rewrites the settings so that each stays with its class.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import BaggingClassifier, HistGradientBoostingClassifier, StackingClassifier, VotingClassifier
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier, OutputCodeClassifier
from sklearn.pipeline import Pipeline

from pfnviz.errors import InputError

_KEYED_BY_LABEL = ("class_weight", "sampling_strategy")
_ORDERED_BY_LABEL = ("priors", "class_prior")
_GRIDS = ("param_grid", "param_distributions")
_NUMBERING = (BaggingClassifier, StackingClassifier, VotingClassifier)  # their members see the labels 0, 1, ...
_BINARIZING = (OneVsOneClassifier, OneVsRestClassifier, OutputCodeClassifier)  # theirs see problems with two classes


@dataclass(frozen=True)
class Renaming:
    """What becomes of a table's labels in one fit."""

    labels: list[Any]  # all of them, sorted
    names: dict[Any, Any]  # for each label that is present, what the classifier is shown in its place

    def numbered(self) -> "Renaming":
        """The same, for a member of an ensemble that numbers the classes by itself."""
        places = [place for place, label in enumerate(self.labels) if label in self.names]
        return Renaming(list(range(len(self.labels))), {place: number for number, place in enumerate(places)})


def adapt(model: Any, renaming: Renaming) -> None:
    """Rewrite the settings of `model` in place, with those of its steps and members and of its search's grid."""
    for path, value, holders in _settings(model):
        if path[-1] in _GRIDS:
            adapted = _adapted_grid(value, holders, renaming)
        else:
            adapted = _adapted(path[-1], value, holders, renaming)
        if adapted is not value:
            model.set_params(**{"__".join(path): adapted})


def check(model: Any, labels: Sequence[Any]) -> None:
    """Raise an `InputError` if a setting of `model` does not fit a table with these sorted `labels`."""
    unchanged = Renaming(list(labels), {label: label for label in labels})
    for path, value, holders in _settings(model):
        renaming = _renaming_inside(holders, unchanged)
        if renaming and not _fits(path[-1], value, holders[-1], renaming.labels):
            raise InputError(
                f"{type(holders[-1]).__name__} has {path[-1]}={value!r}, but the labels that it is given are "
                f"{renaming.labels}. Write the setting for those labels."
            )


def constant_label(model: Any) -> Any:
    """The label that `model` predicts whatever the data are, or None if it learns from them."""
    while isinstance(model, Pipeline):
        model = model[-1]
    return np.ravel(model.constant).tolist()[0] if _is_constant(model) else None


def weighs_by_place(model: Any) -> bool:
    """Whether `model` has class weights that are right only for the labels 0, 1, ...

    `HistGradientBoostingClassifier` reads the keys of its `class_weight` as places among the sorted labels.
    """
    settings = list(_settings(model))
    has_booster = any(isinstance(holders[-1], HistGradientBoostingClassifier) for _, _, holders in settings)
    return has_booster and any(_holds_weights(path[-1], value) for path, value, _ in settings)


def _holds_weights(name: str, value: Any) -> bool:
    if name in _GRIDS:
        grids = [value] if isinstance(value, Mapping) else value
        return any(key.endswith("class_weight") for grid in grids for key in grid)
    return name == "class_weight" and isinstance(value, dict)


def _is_constant(model: Any) -> bool:
    return isinstance(model, DummyClassifier) and model.strategy == "constant"


def _settings(model: Any) -> Iterator[tuple[list[str], Any, list[Any]]]:
    """Each setting's path, its value, and the estimators that hold it, from `model` inwards."""
    parameters = model.get_params() if hasattr(model, "get_params") else {}
    for name, value in parameters.items():
        path = name.split("__")
        yield path, value, [model, *_steps_along(path, parameters)]


def _steps_along(path: list[str], parameters: Mapping[str, Any]) -> list[Any]:
    return [parameters.get("__".join(path[:depth])) for depth in range(1, len(path))]


def _renaming_inside(holders: list[Any], renaming: Renaming) -> Renaming | None:
    """The renaming as the last of the `holders` sees it, or None if it never sees the table's classes."""
    for holder in holders[:-1]:
        if isinstance(holder, _BINARIZING):
            return None
        if isinstance(holder, _NUMBERING):
            renaming = renaming.numbered()
    return renaming


def _fits(name: str, value: Any, holder: Any, labels: list[Any]) -> bool:
    if name in _KEYED_BY_LABEL and isinstance(value, dict):
        return set(value) <= set(labels) or set(labels) <= set(value)  # scikit-learn's own rule
    if name in _ORDERED_BY_LABEL and np.ndim(value) == 1:
        return len(value) == len(labels)
    if name == "constant" and _is_constant(holder):
        return constant_label(holder) in labels
    return True


def _adapted(name: str, value: Any, holders: list[Any], outer: Renaming) -> Any:
    """The `value` of one setting after the renaming. A setting that refers to no label is returned as it is."""
    renaming = _renaming_inside(holders, outer)
    if renaming is None:
        return value
    if name in _KEYED_BY_LABEL and isinstance(value, dict):
        return {new: value[label] for label, new in renaming.names.items() if label in value}
    if name in _ORDERED_BY_LABEL and np.ndim(value) == 1:
        return _priors_of_present(value, renaming)
    if name == "constant" and _is_constant(holders[-1]) and np.isscalar(value):
        if value not in renaming.names:
            raise ValueError(f"its constant label {value!r} is not among these rows")
        return renaming.names[value]
    return value


def _priors_of_present(priors: Any, renaming: Renaming) -> Any:
    """The prior probabilities of the classes, given that the class is one of those present."""
    is_present = [label in renaming.names for label in renaming.labels]
    if all(is_present) or len(priors) != len(is_present):
        return priors
    kept = np.asarray(priors, dtype=float)[is_present]
    return kept / kept.sum() if kept.any() else np.full(len(kept), 1 / len(kept))


def _adapted_grid(grid: Any, holders: list[Any], renaming: Renaming) -> Any:
    """The grid of the search that is the last of the `holders`, with every candidate value adapted."""
    if not isinstance(grid, Mapping):
        return [_adapted_grid(each, holders, renaming) for each in grid]
    searched = holders[-1].estimator
    parameters = searched.get_params()
    adapted = dict(grid)
    for name, candidates in grid.items():
        if isinstance(candidates, list | tuple | np.ndarray):  # and not a distribution
            path = name.split("__")
            inner_holders = [*holders, searched, *_steps_along(path, parameters)]
            adapted[name] = [_adapted_candidate(path[-1], each, inner_holders, renaming) for each in candidates]
    return adapted


def _adapted_candidate(name: str, candidate: Any, holders: list[Any], renaming: Renaming) -> Any:
    """A candidate is a setting's value, or a whole estimator with settings of its own."""
    if not hasattr(candidate, "get_params"):
        return _adapted(name, candidate, holders, renaming)
    estimator = clone(candidate)
    inside = _renaming_inside([*holders, estimator], renaming)
    if inside:
        adapt(estimator, inside)
    return estimator
