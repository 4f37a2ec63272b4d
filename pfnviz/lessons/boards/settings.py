"""What the playground's address holds, and how it is changed and changed back."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace

import streamlit as st

from pfnviz.errors import InputError, one_of, real_number
from pfnviz.specs import split
from pfnviz.studies.playground.playground import EXPERIMENTS, Playground
from pfnviz.studies.playground.points import MOST_POINTS, REACH, decode
from pfnviz.truths import TRUTHS
from pfnviz.ui import address, controls
from pfnviz.ui.playground import choices

MOST_DRAWS = 1_000_000
LARGEST_SEED = 2**53 - 1  # a browser's largest exact whole number
OF_A_NEW_SAMPLE = dict.fromkeys(("points", "draw", "experiment"))  # the changes that give way to a sample
_MOST_PANELS = 2
_MOST_LAYERS = 100  # or heads
_ON_THE_BOARD = ("points", "truth", "n", "seed", "draw", "experiment", "query")  # Undo restores these
_UNDO_STEPS = 200


@dataclass(frozen=True)
class Settings:
    """The page's study, and the choices that change only how it is shown."""

    study: Playground
    specs: tuple[str, ...]  # of the study's predictors, in their order
    layer: int | None  # whose attention is drawn, counted from 1; None is the mean over all
    head: int | None


def read() -> Settings:
    """Return what the address asks for."""
    specs = address.read("predictors", Playground.predictors, parse_predictors)
    words = [choices.in_words(spec) for spec in specs]
    names = words if len(set(words)) == len(words) else specs
    study = Playground(
        predictors=dict(zip(names, specs, strict=True)),
        points=address.read("points", None, _parse_points),
        truth=address.read("truth", Playground.truth, parse_truth, fit=_in_two_dimensions),
        n=address.read("n", Playground.n, controls.whole("n", 0, MOST_POINTS)),
        seed=address.read("seed", 0, controls.whole("seed", 0, LARGEST_SEED)),
        draw=address.read("draw", 0, controls.whole("draw", 0, MOST_DRAWS)),
        query=address.read("query", Playground.query, parse_query),
        experiment=address.read("experiment", "none", lambda text: one_of("experiment", text, EXPERIMENTS)),
    )
    layer = address.read("layer", None, controls.whole("layer", 1, _MOST_LAYERS))
    head = address.read("head", None, controls.whole("head", 1, _MOST_LAYERS))
    return Settings(study, specs, layer, head)


def parse_predictors(text: str) -> tuple[str, ...]:
    parts = split(text)
    if not 1 <= len(parts) <= _MOST_PANELS:
        raise InputError(f"predictors takes one or two specs, not {len(parts)}.")
    return tuple(dict.fromkeys(map(choices.checked_predictor, parts)))


def _parse_points(text: str) -> str:
    decode(text)
    return text


def parse_truth(spec: str) -> str:
    truth = TRUTHS.build(spec, trusted=False)
    if truth.d != 2:
        raise InputError(f"This page takes a truth with d = 2, not {truth.d}.")
    return TRUTHS.spec(truth)


def _in_two_dimensions(spec: str) -> str:
    """Adapt a truth that comes from another page."""
    return TRUTHS.spec(replace(TRUTHS.build(spec, trusted=False), d=2))


def parse_query(text: str) -> tuple[float, ...]:
    parts = text.split(",")
    if len(parts) != 2:
        raise InputError(f"Write the query as two numbers, such as 0.5,-1; not {text!r}.")
    return tuple(real_number("Each coordinate", controls.to_number(part), -REACH, REACH) for part in parts)


def change(changes: Mapping[str, object]) -> None:
    """Set these parameters in one step, which Undo can take back. None removes a parameter."""
    before = {name: address.text(name) for name in _ON_THE_BOARD}
    address.update({name: None if value is None else controls.as_text(value) for name, value in changes.items()})
    if before != {name: address.text(name) for name in _ON_THE_BOARD}:
        _earlier_boards().append(before)


def can_undo() -> bool:
    return bool(_earlier_boards())


def undo() -> None:
    if can_undo():
        address.update(_earlier_boards().pop())


def _earlier_boards() -> deque[dict[str, str | None]]:
    return st.session_state.setdefault("playground/earlier boards", deque(maxlen=_UNDO_STEPS))
