"""A lab's own predictors. The operator names them, and a browser can only choose among those names."""

import importlib
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import metadata
from typing import TYPE_CHECKING

from pfnviz.arrays import Floats, Integers
from pfnviz.errors import InputError
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Context, InputLimits, Predictor
from pfnviz.predictors.keeping import Allowance, Kept
from pfnviz.stats.normal import Normal

if TYPE_CHECKING:
    from pfnviz.networks.inside import Inside
    from pfnviz.predictors.correcting.correction import ErrorBars

VARIABLE = "PFNVIZ_PREDICTORS"  # it holds NAME=module:object, separated by commas
GROUP = "pfnviz.predictors"  # of the entry points through which installed packages offer predictors
_OBJECT = re.compile(r"[\w.]+:[\w.]+")


def names_object(text: str) -> bool:
    """Whether `text` has the form `module:object`."""
    return bool(_OBJECT.fullmatch(text))


def load_object(text: str) -> object:
    """Import `module:object`, with the current folder searched first. Never call this with a visitor's text."""
    module, _, path = text.partition(":")
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    try:
        found = importlib.import_module(module)
        for attribute in path.split("."):
            found = getattr(found, attribute)
    except Exception as error:  # whatever the user's module raises
        raise InputError(f"{text} cannot be imported: {error!r}") from error
    return found


@cache
def _entry_points() -> dict[str, str]:
    return {point.name: f"{point.module}:{point.attr}" for point in metadata.entry_points(group=GROUP)}


def available() -> dict[str, str]:
    """The name of every plugin, with its `module:object`. The environment overrides installed packages."""
    sources = dict(_entry_points())
    for item in os.environ.get(VARIABLE, "").split(","):
        if not item:
            continue
        name, _, source = item.strip().partition("=")
        if not (name.isidentifier() and names_object(source)):
            raise InputError(f"Write a predictor as NAME=module:object, such as mine=models:forest; not {item!r}.")
        sources[name] = source
    return sources


@cache
def _predictor(source: str) -> Predictor:
    return as_predictor(load_object(source))


@dataclass(frozen=True)
class Plugin(Predictor):
    """The predictor that the operator offers as `name`. It is called by that name, and all else is forwarded."""

    name: str

    stored_name = "predictors.plugins.Plugin"

    def __post_init__(self) -> None:
        _ = self.model  # an unknown or broken plugin is refused at once

    @cached_property
    def model(self) -> Predictor:
        """The operator's object, as a `Predictor`. A pickled classifier holds it, and opens without the plugin."""
        sources = available()
        if self.name not in sources:
            listed = ", ".join(sources) or "none"
            raise InputError(f"There is no plugin named {self.name!r}. This installation has: {listed}.")
        return _predictor(sources[self.name])

    def reduce_for_worker(self) -> tuple[type["Plugin"], tuple[str]]:
        """A server's worker imports the object itself, so it may hold what cannot be pickled, such as a connection."""
        return Plugin, (self.name,)

    @property
    def identity(self) -> Predictor:
        return self.model

    @property
    def title(self) -> str:
        return self.name

    def predict(self, context: Context, query: Floats) -> Floats:
        return self.model.predict(context, query)

    def keep(self, context: Context, allowance: Allowance | None = None) -> Kept:
        return self.model.keep(context, allowance=allowance)

    def p1(self, context: Context, points: Floats) -> Floats:
        return self.model.p1(context, points)

    def scored(self, context: Context, points: Floats) -> Floats:
        return self.model.scored(context, points)

    def p1_by_size(self, context: Context, points: Floats, sizes: Sequence[int]) -> Floats:
        return self.model.p1_by_size(context, points, sizes)

    @property
    def sizes_share_work(self) -> bool:
        return self.model.sizes_share_work

    @property
    def has_distribution(self) -> bool:
        return self.model.has_distribution

    def distribution(self, context: Context, query: Floats) -> Normal:
        return self.model.distribution(context, query)

    @property
    def has_error_bars(self) -> bool:
        return self.model.has_error_bars

    def error_bars(self, context: Context, points: Floats) -> "ErrorBars":
        return self.model.error_bars(context, points)

    @property
    def symmetric(self) -> bool:
        return self.model.symmetric

    @property
    def limits(self) -> InputLimits:
        return self.model.limits

    @property
    def pretrained_up_to(self) -> int | None:
        return self.model.pretrained_up_to

    @property
    def provenance(self) -> dict[str, str]:
        return self.model.provenance

    @property
    def attribution(self) -> str:
        return self.model.attribution

    def operations(self, n: int, m: int, d: int) -> float:
        return self.model.operations(n, m, d)

    def seconds(self, n: int, m: int, d: int) -> float:
        return self.model.seconds(n, m, d)

    def attention(self, context: Context, query: Floats) -> Floats | None:
        return self.model.attention(context, query)

    def inside(self, x: Floats, y: Integers, query: Floats) -> "Inside | None":
        return self.model.inside(x, y, query)

    def neighbourhood(self, x: Floats, y: Integers, query: Floats) -> Integers | None:
        return self.model.neighbourhood(x, y, query)

    @property
    def reader(self) -> Predictor:
        return self.model.reader

    @property
    def resolved(self) -> Predictor:
        return self.model.resolved

    @property
    def is_posterior(self) -> bool:
        return self.model.is_posterior

    @property
    def approximation(self) -> str | None:
        return self.model.approximation

    @property
    def is_bundled_network(self) -> bool:
        return self.model.is_bundled_network

    def retrained(self) -> Predictor | None:
        return self.model.retrained()

    def sharpened(self) -> Predictor | None:
        return self.model.sharpened()

    def check(self, *, d: int, classes: int = 2) -> None:
        super().check(d=d, classes=classes)  # first, so that a message about the limits uses the plugin's name
        self.model.check(d=d, classes=classes)
