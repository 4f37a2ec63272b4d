"""Store keys. A key is a hash of everything that decides a task's result.

A task is a frozen dataclass, and so are the predictors, truths and priors in its fields. Each such class
says how it enters a key:

`stored_name`
    A text that no other class has. It never changes, even if the class is renamed or moved, so some
    stored names read like a path that no longer exists. A subclass does not inherit it: a class without
    its own name, such as a user's subclass, has no key, and its results are never stored.
`stored_version`
    A number to raise whenever the results change, so that stored ones are not reused.
`identity`
    Optional. By default the values of the fields enter the key, in their order and without their names.
    `identity` stands in for fields that say too little (a path) or cannot be read (a function). If it is
    None, the object has no key. A field that was added after a release is marked `ADDED`, and has the default None.
    It enters the key only if it is set, so that the keys of that release stay.
`former_identity`
    Optional. What `identity` was in earlier releases, where it said too little. An entry under the key that this
    gives is moved to today's key, if it passes the check below.
`cache_key`
    Only a user's object has one. It is the user's word that the object is unchanged, which `recheck.py` tests.
"""

import hashlib
import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

Fallback = Callable[[object], object]  # describes an object that has no key
Identify = Callable[[Any], object]  # gives what stands for an object that has a `stored_name`, or None

ADDED = {"added": True}  # the metadata of a field that is left out of keys and pickles while it is None


class Keys(NamedTuple):
    """Where a task's results are stored, and whose word that rests on."""

    current: str | None
    former: str | None = None  # where earlier releases stored them; only for a task with `own_objects`
    own_objects: frozenset[int] = frozenset()  # the `id` of each user's object that has a `cache_key`


class _HasNoKey(Exception):
    """The value holds an object that cannot be recognized in another process."""


def key(task: object) -> str | None:
    """The task's key, or None if it holds a user's object that has no `cache_key`."""
    return _key(task, _identity)


def keys_of(task: object) -> Keys:
    """The task's keys, with the user's objects in it, however deeply they are wrapped."""
    own_objects = set()

    def noting_identity(value: Any) -> object:
        if _has_cache_key(value):
            own_objects.add(id(value))
        return _identity(value)

    current = _key(task, noting_identity)
    if current is None or not own_objects:
        return Keys(current)
    return Keys(current, _key(task, _former_identity), frozenset(own_objects))


def temporary_key(task: object) -> str:
    """A key in which a user's object stands for itself, whatever its `cache_key`. It is good only while that lives."""
    return _digest(task, id, lambda value: None if _has_cache_key(value) else _identity(value))


def outline(model: Any) -> list[object]:
    """What can be read off a user's model or function. It keeps different ones apart under one `cache_key`."""
    name = getattr(model, "__qualname__", type(model).__qualname__)
    code = getattr(model, "__code__", None)
    parts: list[object] = []
    if hasattr(model, "get_params"):
        for parameter, value in sorted(model.get_params().items()):
            parts += [parameter, value]
    elif code:
        parts = [*code.co_consts, *code.co_names]
    bytecode = code.co_code.hex() if code else None
    return [name, bytecode, [_text_or_type(part) for part in parts]]


def unset_fields(value: object) -> set[str]:
    """The names of the object's `ADDED` fields that are None."""
    added = [field.name for field in fields(value) if field.metadata == ADDED] if is_dataclass(value) else []
    return {name for name in added if getattr(value, name) is None}


def _text_or_type(part: object) -> str:
    """Simple values are written out. Other objects give their type alone, as their text may hold an address."""
    return str(part) if isinstance(part, str | Real | None) else type(part).__name__


def _refuse(_: object) -> object:
    raise _HasNoKey


def _has_cache_key(value: object) -> bool:
    return getattr(value, "cache_key", None) is not None


def _identity(value: Any) -> object:
    if hasattr(value, "identity"):
        return value.identity
    unset = unset_fields(value)
    return [getattr(value, field.name) for field in fields(value) if field.name not in unset]


def _former_identity(value: Any) -> object:
    return value.former_identity if hasattr(value, "former_identity") else _identity(value)


def _key(task: object, identify: Identify) -> str | None:
    try:
        return _digest(task, _refuse, identify)
    except _HasNoKey:
        return None


def _digest(task: object, fallback: Fallback, identify: Identify) -> str:
    text = json.dumps(_describe(task, fallback, identify), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _describe(value: object, fallback: Fallback, identify: Identify) -> object:
    """`value` as numbers, texts and lists. Any change to this form would orphan every stored result."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        number = float(value)
        return int(number) if number.is_integer() else number  # 2 and 2.0 are the same setting
    if isinstance(value, tuple | list):
        return [_describe(item, fallback, identify) for item in value]
    if isinstance(value, np.ndarray):
        return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    return _describe_object(value, fallback, identify)


def _describe_object(value: Any, fallback: Fallback, identify: Identify) -> object:
    stored_name = vars(type(value)).get("stored_name")
    if stored_name is None:
        return fallback(value)
    identity = identify(value)
    if identity is None:
        return fallback(value)
    family, _, name = f"pfnviz.{stored_name}".rpartition(".")
    version = getattr(value, "stored_version", 0)
    return [family, name, version, _describe(identity, fallback, identify)]
