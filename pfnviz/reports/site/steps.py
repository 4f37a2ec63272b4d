"""A control in the static site: a few of its values, each of which leads to a page that was computed beforehand."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.errors import InputError
from pfnviz.lessons import controls
from pfnviz.lessons.address import Address, as_text
from pfnviz.lessons.controls import Control
from pfnviz.lessons.editing import edited
from pfnviz.lessons.page import Page
from pfnviz.lessons.parts import walk
from pfnviz.lessons.settings import read_settings

_MOST_OTHERS = 4  # values of one control, beside the one that the page opens on
_ENOUGH_OTHERS = 2  # a main control with fewer gives way to a later one that has more
_MOST_SECONDS = 8  # of estimated work, for all the values of one control
_MOST_CANDIDATES = 12
_ONLY_SHIPPED = Store(Path(os.devnull), read_only=True)  # so that what a user has stored changes no choice


class Step(NamedTuple):
    label: str  # in plain text
    address: Address


@dataclass(frozen=True)
class Stepper:
    """The control of that `name`. Its steps include the value that the page opens on."""

    name: str
    label: str
    steps: tuple[Step, ...]


def of_main_control(page: Page) -> Stepper | None:
    """Return the first main control that has enough values which are stored or cheap, or else the first with any.

    If no main control has any, the page's other controls take their place.
    """
    return _first_stepper(page.main_controls, page.address) or _first_stepper(page.more_controls, page.address)


def in_the_text(page: Page) -> list[Stepper]:
    """Return the controls among the page's parts that have a value which is stored or cheap."""
    steppers = [_stepper(part, page.address) for part in walk(page.parts) if isinstance(part, Control)]
    return list(filter(None, steppers))


def seconds(address: Address) -> float:
    """Return a rough time, on one core, of the page's work that does not ship with the package."""
    setups = read_settings(address).setups.values()
    return sum(Run(setup.study.plan(), _ONLY_SHIPPED).seconds_left for setup in setups)


def value_in_words(control: Control) -> str:
    """Return the value that the control shows, in plain text."""
    return _words(control, control.value)


def _first_stepper(candidates: Sequence[Control], opening: Address) -> Stepper | None:
    found = []
    for control in candidates:
        stepper = _stepper(control, opening)
        if stepper and len(stepper.steps) > _ENOUGH_OTHERS:
            return stepper
        found.append(stepper)
    return next(filter(None, found), None)


def _stepper(control: Control, opening: Address) -> Stepper | None:
    values = _candidates(control)
    others = {place: _changed(opening, control, value) for place, value in enumerate(values) if value != control.value}
    chosen = _affordable({place: address for place, address in others.items() if address and address != opening})
    if not chosen:
        return None
    chosen[values.index(control.value)] = opening
    steps = [Step(_words(control, values[place]), chosen[place]) for place in sorted(chosen)]
    return Stepper(control.name, control.label, tuple(steps))


def _candidates(control: Control) -> list[Any]:
    """Return the values that are worth showing, in their order. The control's own value is among them."""
    match control:
        case controls.Slider(low=low, high=high, step=step):
            spread = [low + step * round(share * (high - low) / step) for share in np.linspace(0, 1, _MOST_OTHERS)]
            return sorted({control.value, *(round(value, 10) for value in spread)})
        case controls.Steps(options=options):
            # Such numbers mostly count rows, so they are spread on a logarithmic scale.
            logarithms = np.log1p(options)
            aims = np.linspace(logarithms[0], logarithms[-1], _MOST_OTHERS)
            return sorted({control.value, *(options[np.abs(logarithms - aim).argmin()] for aim in aims)})
        case controls.NumberBox():
            return [control.value + more for more in range(_MOST_OTHERS)]
        case controls.Select(options=options):
            return list(dict.fromkeys([*list(options)[:_MOST_CANDIDATES], control.value]))
        case controls.Several(options=options) if all(map(str.isdigit, options)):  # sizes, which grow along a curve
            return [*(control.value[:count] for count in range(2, len(control.value))), control.value]
        case controls.Several(options=options):
            alone = [[text] for text in list(options)[:_MOST_CANDIDATES] if [text] != control.value]
            return [control.value, *alone]
        case controls.Toggle():
            return [False, True]
    return [control.value]


def _changed(opening: Address, control: Control, value: Any) -> Address | None:
    """Return the address after the reader has entered `value`, or None if that page would have no clean result."""
    try:
        address, remarks = edited(opening, control.change(opening, value))
    except InputError:
        return None
    settings = read_settings(address)
    has_result = 0 in settings.setups and not settings.failures
    return address if has_result and not remarks and not settings.form.warnings else None


def _affordable(addresses: Mapping[int, Address]) -> dict[int, Address]:
    """Take those whose results ship with the package, and then the others in their order while the time lasts."""
    costs = {place: seconds(address) for place, address in addresses.items()}
    chosen: dict[int, Address] = {}
    spent = 0.0
    for place in sorted(costs, key=lambda place: costs[place] > 0):
        if len(chosen) < _MOST_OTHERS and spent + costs[place] <= _MOST_SECONDS:
            chosen[place] = addresses[place]
            spent += costs[place]
    return chosen


def _words(control: Control, value: Any) -> str:
    match control:
        case controls.Select(options=options):
            return options.get(value, value)
        case controls.Several(options=options):
            return " · ".join(options.get(text, text) for text in value)
        case controls.Toggle():
            return "Yes" if value else "No"
        case controls.Steps():
            return f"{value:,}"
        case controls.Slider():
            return f"{value:g}".replace("-", "−")
    return "" if value is None else as_text(value)
