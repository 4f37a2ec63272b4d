"""Store keys. A key covers every field of a task, at every depth, and each part's `version`."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np


class _Unidentifiable(Exception):
    """The value holds a user's object that has no `cache_key`."""


def _refuse(_: object) -> object:
    raise _Unidentifiable


def _digest(task: object, unknown: Callable[[object], object]) -> str:
    return hashlib.sha256(json.dumps(_identity(task, unknown), sort_keys=True).encode()).hexdigest()[:32]


def key(task: object) -> str | None:
    """The task's key, or None if it holds a user's object that has no `cache_key`."""
    try:
        return _digest(task, _refuse)
    except _Unidentifiable:
        return None


def passing_key(task: object) -> str:
    """A key in which such an object stands for itself. It is good only while that object lives."""
    return _digest(task, id)


def outline(model: Any) -> list[object]:
    """What can be read off a user's model or function. It keeps different ones apart under one `cache_key`."""
    code = getattr(model, "__code__", None)
    parts = code.co_consts + code.co_names if code else ()
    if hasattr(model, "get_params"):
        parts = tuple(part for item in sorted(model.get_params().items()) for part in item)
    simple = [str(part) if isinstance(part, str | Real | None) else type(part).__name__ for part in parts]
    return [getattr(model, "__qualname__", type(model).__qualname__), code and code.co_code.hex(), simple]


def _identity(value: object, unknown: Callable[[object], object]) -> object:
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):  # 2 and 2.0 are the same setting
        return int(float(value)) if float(value).is_integer() else float(value)
    if isinstance(value, tuple | list):
        return [_identity(item, unknown) for item in value]
    if isinstance(value, np.ndarray):
        return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    cls = type(value)
    if not (is_dataclass(value) and cls.__module__.startswith("pfnviz.")):
        return unknown(value)
    # `identity` stands in for fields that say too little (a path) or cannot be read (a function).
    parts = value.identity if hasattr(value, "identity") else [getattr(value, field.name) for field in fields(value)]
    if parts is None:
        return unknown(value)
    return [cls.__module__, cls.__name__, getattr(value, "version", 0), _identity(parts, unknown)]
