"""The errors and warnings that pfnviz raises, and the checks behind most of them."""

import math
from collections.abc import Iterable
from numbers import Integral, Real


class InputError(ValueError):
    """Input that pfnviz cannot use. The message names the cause and the remedy."""


class Unavailable(InputError):
    """The input is sound, but needs weights or a package that this computer lacks."""


class StoreWarning(UserWarning):
    """The result store could not be used; results are still computed and returned."""


class ReliabilityWarning(UserWarning):
    """An estimate was computed, but its method is known to fail on part of the input."""


def whole_number(name: str, value: object, low: int, high: int | None = None) -> int:
    """`value` as an int, if it is a whole number in [low, high]."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= low and (high is None or number <= high):
            return number
    bounds = f"of at least {low:,}" if high is None else f"from {low:,} to {high:,}"
    raise InputError(f"{name} must be a whole number {bounds}, not {value!r}.")


def real_number(name: str, value: object, low: float, high: float = math.inf, *, strict: bool = False) -> float:
    """`value` as a float, if it is a finite number in [low, high]; `strict` excludes `low`."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value) if value < 1e308 and not value < -1e308 else math.nan  # a huge int would overflow
        if math.isfinite(number) and low <= number <= high and not (strict and number == low):
            return number
    bounds = f"above {low:g}" if strict else f"of at least {low:g}"
    if high < math.inf:
        bounds += f" and at most {high:g}"
    raise InputError(f"{name} must be a number {bounds}, not {value!r}.")


def one_of(name: str, value: object, options: Iterable[str]) -> str:
    """`value`, if it is among `options`."""
    if isinstance(value, str) and value in options:
        return value
    raise InputError(f"{name} must be one of {', '.join(options)}; not {value!r}.")


def ascending(name: str, values: object, most: int = 100) -> None:
    """Check that `values` is a tuple of numbers that rise strictly."""
    if not isinstance(values, tuple) or len(values) > most:
        raise InputError(f"{name} must be a list of at most {most} numbers, such as [-1, 0, 1]; not {values!r}.")
    numbers = [real_number(f"Each of {name}", value, -1e6, 1e6) for value in values]
    if numbers != sorted(set(numbers)):
        raise InputError(f"{name} must rise from left to right, not {list(values)}.")
