"""A stand-in for an object whose properties and methods may be too dear for the server's own process."""

import inspect
from collections.abc import Callable
from functools import cached_property, partial
from operator import attrgetter, methodcaller
from types import NoneType
from typing import Any, TypeVar

from pfnviz.engine import memory, pool
from pfnviz.engine.parcels import Parcel

T = TypeVar("T")
_Cached = dict[str, Any]  # the values of an object's cached properties, by name


class Remote:
    """The object that `make()` gives. Reading an attribute or calling a method has a worker do that.

    Workers keep nothing, so each question makes the object anew from input of `size` bytes, and `make` should be
    quick. Its small cached properties travel with the questions, so they are computed once. Answers are kept.
    """

    def __init__(self, make: Callable[[], Any], size: int) -> None:
        self._make = make
        self._size = size
        self._cached: _Cached = {}
        self._answers: dict[object, Any] = {}
        self._kind = self.apply(type)

    @property
    def is_none(self) -> bool:
        return self._kind is NoneType

    def apply(self, function: Callable[[Any], T]) -> T:
        """Return `function` of the object. This answer is not kept."""
        question = partial(_answer, self._make, self._cached, function)
        answer, self._cached = pool.shared.ask(question, size=self._size)
        return answer

    def fetch(self) -> Any:
        """The object itself, made in this process; None if its input is large."""
        return self._make() if self._size <= memory.LARGE_BYTES else None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if inspect.isfunction(getattr(self._kind, name, None)):
            return partial(self._call, name)
        return self._kept(name, attrgetter(name))

    def _call(self, name: str, /, *arguments: Any, **options: Any) -> Any:
        return self._kept((name, arguments, *options.items()), methodcaller(name, *arguments, **options))

    def _kept(self, key: object, function: Callable[[Any], Any]) -> Any:
        if key not in self._answers:
            self._answers[key] = self.apply(function)
        return self._answers[key]


def _answer(make: Callable[[], Any], cached: _Cached, function: Callable[[Any], T]) -> tuple[T, _Cached]:
    """What a worker does with one question."""
    made = make()
    attributes = getattr(made, "__dict__", {})
    attributes.update(cached)
    answer = function(made)
    names = [name for name in attributes if isinstance(getattr(type(made), name, None), cached_property)]
    return answer, {name: attributes[name] for name in names if Parcel.of(attributes[name]).size <= memory.LARGE_BYTES}
