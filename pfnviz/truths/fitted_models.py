"""Finding out whether a user's function uses a model that was fitted to a table."""

import dis
import inspect
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import FrameType

from pfnviz.arrays import Floats

_SIGNS_OF_A_FIT = ("n_features_in_", "fittedvalues")  # attributes in scikit-learn and in statsmodels


def fitted_model_in(function: Callable[[Floats], object], x: Floats) -> object | None:
    """A fitted model whose methods `function(x)` calls, or that the function names, as in `x @ model.coef_`."""
    with ThreadPoolExecutor(1) as thread:  # so that a user's own profiler stays in place
        called = thread.submit(_owners_of_called_methods, function, x).result()
    return next(filter(_is_fitted, [*called, *_named_by(function)]), None)


def _owners_of_called_methods(function: Callable[[Floats], object], x: Floats) -> list[object]:
    owners = {}

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_code.co_varnames[:1] == ("self",):
            owner = frame.f_locals.get("self")
            owners[id(owner)] = owner

    sys.setprofile(note)
    with suppress(Exception):  # the truth's other checks say why a function fails
        function(x)
    sys.setprofile(None)
    return list(owners.values())


def _named_by(function: object) -> list[object]:
    """The variables that a plain function closes over, and the global ones that it reads."""
    if not inspect.isfunction(function):
        return []
    cells = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # the variable has no value yet
            cells.append(cell.cell_contents)
    names = [step.argval for step in dis.get_instructions(function) if step.opname == "LOAD_GLOBAL"]
    return [*cells, *map(function.__globals__.get, names)]


def _is_fitted(value: object) -> bool:
    """`dir` leaves out an object that answers to any name, and `hasattr` a pipeline that has not been fitted."""
    if inspect.isclass(value):
        return False
    names = dir(value)
    return any(sign in names and hasattr(value, sign) for sign in _SIGNS_OF_A_FIT)
