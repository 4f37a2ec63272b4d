"""Widgets whose values live in the page's address.

Each control reads the parameter `name` from the address, draws its widget, and returns the value.
When the visitor moves the widget, the new value is written to the address, and the page runs again.

The server never sets the value of a widget that the browser already shows. A browser that is behind would send the
old value back, and that cannot be told from a move. When the address changes a value, a new widget takes its place.
"""

import inspect
import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import streamlit as st

from pfnviz.errors import InputError, one_of, real_number, whole_number
from pfnviz.specs import split
from pfnviz.ui import address

T = TypeVar("T")

LARGEST_SIZE = 100_000
_LARGEST_SEED = 2**53 - 1  # a browser's largest exact whole number
_REPEAT_MARK = " · copy "
_DATASET_STEPS = (3, 10, 20, 50, 100, 250, 500, 1000, 2000)


@dataclass
class _Control:
    """A widget that the browser shows."""

    name: str  # with its page
    replacements: int  # how many widgets of that name came before it
    value: Any  # the last that the address has heard of
    on_change: Callable[[Any], object]

    @property
    def key(self) -> str:
        return f"{self.name}#{self.replacements}" if self.replacements else self.name

    @property
    def in_browser(self) -> Any:
        return st.session_state.get(self.key, self.value)


def _controls() -> dict[str, _Control]:
    """Return the controls of the page that is running, by name."""
    page = address.page()
    if page not in st.session_state.get("controls", {}):
        st.session_state["controls"] = {page: {}}
    return st.session_state["controls"][page]


def widget(
    draw: Callable[..., Any], label: str, name: str, value: Any, on_change: Callable[[Any], object], **options: Any
) -> None:
    """Show `value` in the Streamlit widget `draw`, and hand what the visitor enters to `on_change`."""
    controls = _controls()
    last = controls.get(name) or _Control(f"{address.page()}/{name}", 0, value, on_change)
    is_outdated = as_text(last.in_browser) != as_text(value)
    control = _Control(last.name, last.replacements + is_outdated, value, on_change)
    controls[name] = control

    argument = _value_argument(draw)
    options[argument] = list(options["options"]).index(value) if argument == "index" else value
    draw(label, key=control.key, on_change=take_moves, **options)


@lru_cache(maxsize=32)
def _value_argument(draw: Callable[..., Any]) -> str:
    """Return the name of the argument that gives a Streamlit widget its first value."""
    arguments = inspect.signature(draw).parameters
    return next((name for name in ("index", "default") if name in arguments), "value")


def take_moves() -> None:
    """Hand on every move that the address has not heard of.

    Streamlit calls a widget's callback once, and not at all if a newer request ends the run first. So every run
    of the page begins with this too.
    """
    for control in list(_controls().values()):
        entered = control.in_browser
        if as_text(entered) != as_text(control.value):
            control.on_change(entered)
            control.value = entered


def drop_moves() -> None:
    """Forget the moves that the address has not heard of. A link that came after them overrules them."""
    for control in _controls().values():
        control.value = control.in_browser


def _writer(name: str, default: object, parse: Callable[[str], object] = str) -> Callable[[object], None]:
    """Return a callback that writes a value to the address. The default is left out, to keep links short."""

    def write(value: object) -> None:
        text = as_text(value)
        if _accepts(name, parse, text):
            address.write(name, None if text == as_text(default) else text)

    return write


def _accepts(name: str, parse: Callable[[str], object], text: str) -> bool:
    """Check what the visitor has entered, and say why if it is refused."""
    try:
        parse(text)
    except InputError as error:
        address.refuse(f"That edit was refused, so {name} stays as it was. {error}")
        return False
    return True


def as_text(value: object) -> str:
    """Write `value` as it appears in an address."""
    if isinstance(value, list | tuple):
        return ",".join(map(as_text, value))
    if isinstance(value, float):
        return f"{value:.12g}"
    return str(value)


def _distinct_texts(values: Iterable[object]) -> list[str]:
    texts = map(as_text, values)
    return list(dict.fromkeys(texts))


def to_number(text: str) -> Any:
    """Return `text` as an int or a float if it is one. Other text is returned unchanged, for a check to refuse."""
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text


def whole(name: str, low: int, high: int) -> Callable[[str], int]:
    """Return a parser of whole numbers from `low` to `high`, whose messages call the number `name`."""
    return lambda text: whole_number(name, to_number(text), low, high)


def slider(
    label: str, name: str, default: float, low: float, high: float, step: float, help: str | None = None
) -> float:
    """A slider over real numbers. A link may hold any between the ends. An earlier choice stops at the nearer end."""

    def nearest(text: str) -> str:
        number = real_number(name, to_number(text), -math.inf, math.inf)
        return text if low <= number <= high else as_text(min(max(number, low), high))

    value = address.read(name, default, lambda text: real_number(name, to_number(text), low, high), fit=nearest)
    bounds = {"min_value": float(low), "max_value": float(high), "step": float(step)}
    widget(st.slider, label, name, float(value), _writer(name, default), help=help, **bounds)
    return value


def stepped(label: str, name: str, default: int, steps: Sequence[int], help: str | None = None) -> int:
    """A slider over `steps`. A link may hold any whole number between the ends."""
    value = address.read(name, default, whole(name, min(steps), max(steps)))
    options = sorted({*steps, value})
    widget(st.select_slider, label, name, value, _writer(name, default), options=options, help=help)
    return value


def seed(name: str = "seed", label: str = "Seed") -> int:
    """A field for a seed, which is 0 by default."""
    value = address.read(name, 0, whole(name, 0, _LARGEST_SEED))
    widget(st.number_input, label, name, value, _writer(name, 0), min_value=0, max_value=_LARGEST_SEED, step=1)
    return value


def choice(label: str, name: str, default: str, options: Mapping[str, str], help: str | None = None) -> str:
    """One of `options`, which maps each value to its label."""
    value = address.read(name, default, lambda text: one_of(name, text, options))
    widget(
        st.selectbox,
        label,
        name,
        value,
        _writer(name, default),
        options=list(options),
        format_func=lambda option: options.get(option, option),
        help=help,
    )
    return value


def view(label: str, name: str, default: str, options: Mapping[str, str]) -> str:
    """A choice among `options` that other controls decide. It resets when they withdraw the chosen one."""
    offered = st.session_state.setdefault(f"{address.page()}/{name}/offered", set())
    withdrawn = offered - set(options)
    if address.text(name) in withdrawn:
        address.write(name, None)
    offered.update(options)
    return choice(label, name, default, options)


def open_choice(
    label: str,
    name: str,
    default: T,
    options: Iterable[T],
    parse: Callable[[str], T],
    help: str | None = None,
    *,
    words: Callable[[str], str] = str,
) -> T:
    """One of `options`, or whatever else the visitor types that `parse` accepts. `words` labels an option's text."""
    value = address.read(name, default, parse)
    listed = _distinct_texts([*options, value])
    widget(
        st.selectbox,
        label,
        name,
        as_text(value),
        _writer(name, default, parse),
        options=listed,
        format_func=_labeller(listed, words),
        accept_new_options=True,
        help=help,
    )
    return value


def _labeller(texts: Sequence[str], words: Callable[[str], str]) -> Callable[[str], str]:
    """Return the function that labels these options. Options with the same `words` are told apart by their texts."""
    labels: dict[str, str] = {}
    for text in texts:
        label = words(text)
        labels[text] = f"{label}: {text}" if label in labels.values() else label
    return lambda text: labels.get(text, text)


def several(
    label: str,
    name: str,
    default: Sequence[T],
    options: Iterable[T],
    parse: Callable[[str], T],
    *,
    fewest: int = 1,
    most: int = 12,
    repeats: bool = False,
    on_change: Callable[[list[str]], None] | None = None,
    help: str | None = None,
    words: Callable[[str], str] = str,
) -> list[T]:
    """Some of `options`, and whatever else the visitor types that `parse` accepts. `words` labels an option's text.

    With `repeats`, a value counts as often as it is given. Without, the values are a set.
    `on_change` gets the texts of an accepted edit, and writes the address itself.
    """

    def parse_all(text: str) -> list[T]:
        parsed = [parse(part) for part in split(text)]
        values = parsed if repeats else list(dict.fromkeys(parsed))
        if not fewest <= len(values) <= most:
            raise InputError(f"{name} takes {fewest} to {most} values, not {len(values)}.")
        return values

    def take(chips: list[str]) -> None:
        texts = [chip.partition(_REPEAT_MARK)[0] for chip in chips]
        if _accepts(name, parse_all, as_text(texts)):
            write = on_change or _writer(name, default)
            write(texts)

    values = address.read(name, list(default), parse_all)
    once_more = _distinct_texts(values) if repeats else []
    listed = _distinct_texts([*options, *_chips([*values, *once_more])])
    widget(
        st.multiselect,
        label,
        name,
        _chips(values),
        take,
        options=listed,
        format_func=_labeller(listed, words),
        accept_new_options=True,
        select_all=False,
        help=help,
    )
    return values


def _chips(values: Iterable[object]) -> list[str]:
    """Return a different text for each value. Repeats are numbered, as a multiselect holds each text only once."""
    counts: Counter[str] = Counter()
    chips = []
    for text in map(as_text, values):
        counts[text] += 1
        chips.append(text if counts[text] == 1 else f"{text}{_REPEAT_MARK}{counts[text]}")
    return chips


def sizes(
    default: Sequence[int], *, smallest: int = 1, fewest: int = 1, label: str = "Numbers of rows, n"
) -> tuple[int, ...]:
    """The sizes of a study, in rising order. One smaller and two larger sizes are offered beside the default."""
    smaller = max(smallest, default[0] // 2)
    larger = (2 * default[-1], 4 * default[-1])
    options = sorted({smaller, *default, *larger})
    parse = whole("Each size", smallest, LARGEST_SIZE)
    chosen = several(label, "sizes", default, options, parse, fewest=fewest, help="Choose, or type a number.")
    return tuple(sorted(chosen))


def datasets(default: int, label: str = "Simulated data sets") -> int:
    """A slider for the number of data sets that a study draws."""
    return stepped(label, "datasets", default, sorted({default, *_DATASET_STEPS}))


def shared_points() -> bool:
    """A choice between the average over all x and the paper's protocol."""
    options = {"0": "all x", "1": "shared test points, as in the paper"}
    help = "For all x, each pair of data sets gets new test points. Shared points can miss a bias that lies far out."
    return choice("Average the error over", "shared_points", "0", options, help) == "1"
