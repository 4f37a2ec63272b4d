"""Finding out whether a user's function uses a model that was fitted to a table."""

import dis
import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from types import CodeType, FunctionType
from typing import Any

_DEPTH = 5  # references that are followed from the function
_MOST_ITEMS = 100  # of one list or dictionary
_SIGNS_OF_A_FIT = ("n_features_in_", "fittedvalues")  # attributes in scikit-learn and in statsmodels


def fitted_model_in(function: object) -> object | None:
    """A fitted model that `function` belongs to or refers to, directly or through other functions and objects."""
    seen = {id(function): function}
    nearest = [function]
    for _ in range(_DEPTH):
        further = []
        for each in nearest:
            if inspect.isclass(each) or inspect.ismodule(each):
                continue
            if _is_fitted(each):
                return each
            for held in _held_by(each):
                if id(held) not in seen:
                    seen[id(held)] = held
                    further.append(held)
        nearest = further
    return None


def _is_fitted(value: object) -> bool:
    """`dir` leaves out an object that answers to any name, and `hasattr` a pipeline that has not been fitted."""
    names = dir(value)
    return any(sign in names and hasattr(value, sign) for sign in _SIGNS_OF_A_FIT)


def _held_by(value: Any) -> list[object]:
    if inspect.ismethod(value):
        return [value.__self__, value.__func__]
    if inspect.isfunction(value):
        return list(_used_by(value))
    if isinstance(value, partial):
        return [value.func, *value.args, *value.keywords.values()]
    if isinstance(value, list | tuple):
        return list(value[:_MOST_ITEMS])
    if isinstance(value, dict):
        return list(islice(value.values(), _MOST_ITEMS))
    own_call = inspect.getattr_static(type(value), "__call__", None)
    return [own_call, *getattr(value, "__dict__", {}).values()]


def _used_by(function: FunctionType) -> Iterator[object]:
    """The function's default arguments, the variables that it closes over, and the global ones that it reads."""
    yield from function.__defaults__ or ()
    yield from (function.__kwdefaults__ or {}).values()
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # the variable has no value yet
            yield cell.cell_contents
    for name in _global_names(function.__code__):
        yield function.__globals__.get(name)


def _global_names(code: CodeType) -> Iterator[str]:
    """Unlike `co_names`, this leaves out the names of attributes, and includes those in comprehensions."""
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):
            yield from _global_names(instruction.argval)
