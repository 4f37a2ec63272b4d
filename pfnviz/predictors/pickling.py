"""What the pickle of a classifier holds. It is a stored format, and names none of our modules or private classes.

    {"pfnviz_format": 1, "attributes": {...}, "fitted": {...}}

`attributes` are the parameters and scikit-learn's own attributes, such as `classes_`. `fitted` has the encoder, the
predictor, the rows, the focus and the correction, as far as the classifier has them.

Each of our own objects in these is a record, such as {"pfnviz_kind": "localized", "base": {...}, "k": "root", ...}.
A predictor's record has the name and the arguments of its spec. Unlike the text of a spec, it also has the arguments
that were left at their defaults, and a network's weights. So a new default, a new bundled network or a moved file
changes no prediction. A user's own objects and our public classes are pickled as they are.

A record's keys are the names of the class's fields. To add, rename or remove one, raise `FORMAT`, and convert the
earlier format in `released_pickles.py`. Only a field that is marked `ADDED` needs neither, while it is not set.
"""

from dataclasses import fields, is_dataclass
from functools import cached_property
from typing import Any

from sklearn.base import BaseEstimator

from pfnviz.engine.keys import unset_fields
from pfnviz.errors import InputError
from pfnviz.predictors import PREDICTORS
from pfnviz.priors import PRIORS
from pfnviz.specs import Registry

FORMAT = 1
FORMAT_KEY = "pfnviz_format"
_KIND_KEY = "pfnviz_kind"

# The names never change. When a class moves, its entry follows it.
KINDS: Registry[Any] = Registry(
    "part of a pickled classifier",
    "encoder",
    {
        **PREDICTORS.entries,
        **PRIORS.entries,
        "function": "pfnviz.predictors.bridge:FunctionBridge",
        "classifier": "pfnviz.predictors.bridge:ClassifierBridge",
        "labelled_classifier": "pfnviz.predictors.bridge:LabelledBridge",
        "trained_pfn": "pfnviz.predictors.pfn_variants:TrainedPfn",
        "checkpoint": "pfnviz.networks.checkpoint:Checkpoint",
        "architecture": "pfnviz.networks.settings:Architecture",
        "encoder": "pfnviz.tables.encoding:Encoder",
        "numbers_as_given": "pfnviz.tables.encoding:NumbersAsGiven",
        "rows": "pfnviz.predictors.base:Context",
        "focus": "pfnviz.predictors.focused:Focus",
        "patches": "pfnviz.predictors.focusing.patches:Patches",
        "balls": "pfnviz.predictors.focusing.patches:Balls",
        "directions": "pfnviz.predictors.focusing.directions:Directions",
        "correction": "pfnviz.predictors.correcting.correction:Correction",
        "member": "pfnviz.predictors.correcting.members:Member",
        "regression": "pfnviz.predictors.correcting.regression:Regression",
        "basis": "pfnviz.predictors.correcting.basis:Basis",
        "bumps": "pfnviz.predictors.correcting.basis:Bumps",
    },
)

# What a record holds beside the fields: each key, with the attribute that it stands for.
_MORE_THAN_FIELDS = {
    "pfn": {"weights": "weights"},
    "small_pfn": {"weights": "weights"},
    "local_pfn": {"weights": "weights"},
    "sharpened_pfn": {"weights": "weights"},
    "tabpfn": {"provenance": "provenance"},
    "plugin": {"model": "model"},
    "focused": {"keeps_features": "_keeps_features"},
    "encoder": {
        "ranks": "_ranks",
        "is_numeric": "_is_numeric",
        "quantities": "_quantities",
        "known_values": "_known_values",
        "columns": "_columns",
        "kept": "_kept",
        "pairs": "_pairs",
        "crowded": "crowded",
    },
}
_LEARNED = {"focus": "_focus", "correction": "_correction"}  # their base and data are the classifier's, stored once
_FITTED = {"encoder": "_encoder", "predictor": "_predictor", "rows": "_context", **_LEARNED}


def to_state(attributes: dict[str, Any]) -> dict[str, Any]:
    """What is pickled for a classifier with these `attributes`."""
    others = {name: _to_plain(value) for name, value in attributes.items() if name not in _FITTED.values()}
    fitted = {key: _to_plain(attributes[name]) for key, name in _FITTED.items() if name in attributes}
    for key in _LEARNED.keys() & fitted.keys():
        del fitted[key]["base"]
        del fitted[key]["data"]
    return {FORMAT_KEY: FORMAT, "attributes": others, "fitted": fitted}


def from_state(state: dict[str, Any]) -> dict[str, Any]:
    """The attributes of the classifier that was pickled as `state`."""
    if state[FORMAT_KEY] != FORMAT:
        raise InputError(
            f"This classifier was pickled in format {state[FORMAT_KEY]}; this release reads {FORMAT}. Upgrade pfnviz."
        )
    fitted = dict(state["fitted"])
    for key in _LEARNED.keys() & fitted.keys():
        fitted[key] = fitted[key] | {"base": fitted["predictor"]["base"], "data": fitted["rows"]}
    attributes = {name: _from_plain(value) for name, value in state["attributes"].items()}
    return attributes | {_FITTED[key]: _from_plain(record) for key, record in fitted.items()}


def _attributes_by_key(kind: str) -> dict[str, str]:
    """The keys of a record of that kind, each with the attribute that it stands for."""
    cls = KINDS.load(kind)
    names = [field.name for field in fields(cls)] if is_dataclass(cls) else []
    return {name: name for name in names} | _MORE_THAN_FIELDS.get(kind, {})


def _to_plain(value: Any) -> Any:
    """The record for one of our private objects, also inside a tuple. Anything else is returned as it is."""
    if type(value) is tuple:
        return tuple(_to_plain(each) for each in value)
    if hasattr(type(value), "_as_predictor") and not isinstance(value, BaseEstimator):
        value = value._as_predictor()  # of the result of `pretrain`, a classifier uses only the network
    kind = KINDS.name(value)
    if kind is None:
        return value
    record = {_KIND_KEY: kind}
    for key, name in _attributes_by_key(kind).items():
        if name not in unset_fields(value) and not _is_yet_to_be_read(value, name):
            record[key] = _to_plain(getattr(value, name))
    return record


def _is_yet_to_be_read(value: object, name: str) -> bool:
    """Whether the attribute is one that is read on first use, as TabPFN's provenance is. That may need a file."""
    return isinstance(getattr(type(value), name, None), cached_property) and name not in vars(value)


def _from_plain(value: Any) -> Any:
    """The object for a record. Its class is not called, as that would look for files and plugins again."""
    if type(value) is tuple:
        return tuple(_from_plain(each) for each in value)
    if not (isinstance(value, dict) and _KIND_KEY in value):
        return value
    kind = value[_KIND_KEY]
    restored = object.__new__(KINDS.load(kind))
    for key, name in _attributes_by_key(kind).items():
        if key in value:
            vars(restored)[name] = _from_plain(value[key])
    return restored
