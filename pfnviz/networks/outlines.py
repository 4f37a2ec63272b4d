"""A user's function with all that it reads, as something to hash. Importing this loads torch.

Two functions of the scores may agree on any trial and differ beyond it, as when one changes at n = 500 and the other
at n = 1,000. Their code or their variables then differ, wherever the number is kept.
"""

import inspect
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from numbers import Number
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from torch import Tensor, nn

_LIBRARIES = sys.stdlib_module_names | {"numpy", "pandas", "pfnviz", "scipy", "torch"}  # their code is only named
_DEEPEST = 12


def outline(value: object) -> object:
    """The code of `value` and the variables, settings and helpers that it names, as texts, arrays and lists."""
    return _outline(value, seen={}, depth=0)


def _outline(value: object, seen: dict[int, object], depth: int) -> object:
    if value is None or isinstance(value, Number | str | bytes):
        return repr(value)
    if isinstance(value, Tensor):
        return repr(value.tolist())
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value
    if id(value) in seen:
        return f"part {list(seen).index(id(value))} again"
    if depth == _DEEPEST:
        return type(value).__qualname__
    seen[id(value)] = value  # kept, so that no other object gets its id
    return [type(value).__qualname__, *(_outline(part, seen, depth + 1) for part in _parts(value))]


def _parts(value: Any) -> list[object]:
    if isinstance(value, Mapping):
        return [part for item in value.items() for part in item]
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, set | frozenset):
        return [sorted(map(repr, value))]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if inspect.ismethod(value):
        return [value.__func__, value.__self__]
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, *value.co_consts]
    if isinstance(value, FunctionType) and not _is_of_a_library(value):
        return [value.__code__, value.__defaults__, value.__kwdefaults__, _variables(value)]
    if isinstance(value, type) and not _is_of_a_library(value):
        return [_of_class(value), *value.__bases__]
    if isinstance(value, type | ModuleType) or inspect.isroutine(value):
        return [getattr(value, "__name__", None)]
    if isinstance(value, nn.Module):
        settings = {name: each for name, each in vars(value).items() if name not in vars(nn.Module())}
        weights = dict([*value.named_parameters(recurse=False), *value.named_buffers(recurse=False)])
        return [type(value), settings, weights, dict(value.named_children())]
    return [type(value), getattr(value, "__dict__", None)]


def _is_of_a_library(value: Any) -> bool:
    module = value.__name__ if isinstance(value, ModuleType) else str(value.__module__)
    return module.partition(".")[0] in _LIBRARIES


def _of_class(cls: type) -> dict[str, object]:
    return {name: each for name, each in vars(cls).items() if name == "__call__" or not name.startswith("__")}


def _variables(function: FunctionType) -> dict[str, object]:
    """What the function reads from outside, by name. Of a user's Python module, that is the names that it uses."""
    names = sorted(set(_names_in(function.__code__)))
    variables = {name: function.__globals__[name] for name in names if name in function.__globals__}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # the variable has no value yet
            variables[name] = cell.cell_contents
    for name, module in variables.items():
        if isinstance(module, ModuleType) and not _is_of_a_library(module):
            variables[name] = {each: vars(module)[each] for each in names if each in vars(module)}
    return variables


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
