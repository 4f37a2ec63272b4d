"""Reading an address. Each method of a `Form` reads one parameter, notes the control that edits it, and returns it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pfnviz.errors import InputError, one_of, real_number, whole_number
from pfnviz.lessons import controls
from pfnviz.lessons.address import Address, Changes, as_text, to_number
from pfnviz.lessons.controls import Change, Control
from pfnviz.specs import split
from pfnviz.studies.base import Study

T = TypeVar("T")
Values = Mapping[str, Any]  # what a form has read, by the parameter's name

LARGEST_SIZE = 100_000
LARGEST_SEED = 2**53 - 1  # a browser's largest exact whole number
_REPEAT_MARK = " · copy "


@dataclass(frozen=True)
class Upload:
    """A reader's own table. It is the one thing that a page takes from outside its address."""

    settings: Mapping[str, Any] | None  # the table and its columns; None until the reader has chosen what is needed
    build: Callable[..., Study]  # build(make, **settings) is make(**settings), done where a large table does no harm


class Form:
    """One reading of an address. A value that cannot be used is noted, and the default takes its place."""

    def __init__(self, address: Address, upload: Upload | None = None) -> None:
        self.address = address
        self.upload = upload
        self.controls: list[Control] = []
        self.values: dict[str, Any] = {}
        self.defaults: dict[str, str] = {}  # as an address would write them
        self.problems: dict[str, str] = {}  # why each refused parameter was refused
        self.warnings: list[str] = []  # any others for the top of the page, in plain text

    def read(self, name: str, default: T, parse: Callable[[str], T]) -> T:
        """Read a parameter, and give it no control. `parse` raises an `InputError` if the text is no use."""
        value = default
        text = self.address.get(name)
        if text is not None:
            try:
                value = parse(text)
            except InputError as error:
                self.problems[name] = str(error)
        self.values[name] = value
        self.defaults[name] = as_text(default)
        return value

    def add(self, control: Control) -> None:
        self.controls.append(control)

    def slider(self, label: str, name: str, default: float, ends: tuple[float, float, float], **more: Any) -> float:
        """A real number. `ends` holds the lowest, the highest and the step. `more` holds fields of `Control`."""
        low, high, step = ends
        value = self.read(name, default, lambda text: real_number(name, to_number(text), low, high))
        self.add(controls.Slider(low=low, high=high, step=step, **_usual(label, name, value, more)))
        return value

    def stepped(self, label: str, name: str, default: int, steps: Iterable[int], **more: Any) -> int:
        """A slider over `steps` and the default. A link may hold any whole number between the ends."""
        offered = {*steps, default}
        value = self.read(name, default, whole(name, min(offered), max(offered)))
        self.add(controls.Steps(options=tuple(sorted({*offered, value})), **_usual(label, name, value, more)))
        return value

    def seed(self, label: str = "Seed", name: str = "seed", **more: Any) -> int:
        value = self.read(name, 0, whole(name, 0, LARGEST_SEED))
        self.add(controls.NumberBox(low=0, high=LARGEST_SEED, **_usual(label, name, value, more)))
        return value

    def switch(self, label: str, name: str, default: bool, **more: Any) -> bool:
        value = self.read(name, default, lambda text: one_of(name, text, ("0", "1")) == "1")
        self.add(controls.Toggle(**_usual(label, name, value, more)))
        return value

    def choice(self, label: str, name: str, default: str, options: Mapping[str, str], **more: Any) -> str:
        """One of `options`, which maps each text to its label."""
        value = self.read(name, default, lambda text: one_of(name, text, options))
        self.add(controls.Select(options=options, **_usual(label, name, value, more)))
        return value

    def open_choice(
        self,
        label: str,
        name: str,
        default: T,
        options: Iterable[T],
        parse: Callable[[str], T],
        *,
        words: Callable[[str], str] = str,
        **more: Any,
    ) -> T:
        """One of `options`, or whatever else `parse` accepts. `words` gives the label of an option's text."""
        value = self.read(name, default, parse)
        labelled = _labelled([*options, value], words)
        self.add(controls.Select(options=labelled, takes_others=True, **_usual(label, name, as_text(value), more)))
        return value

    def several(
        self,
        label: str,
        name: str,
        default: Sequence[T],
        options: Iterable[T],
        parse: Callable[[str], T],
        *,
        fewest: int = 1,
        most: int = 12,
        repeats: bool = False,
        words: Callable[[str], str] = str,
        change: Change | None = None,
        **more: Any,
    ) -> tuple[T, ...]:
        """Some of `options`, and whatever else `parse` accepts. With `repeats`, a value counts each time it is given.

        `change`, if given, gets the list of texts that the reader has entered.
        """

        def parse_all(text: str) -> tuple[T, ...]:
            parsed = [parse(part) for part in split(text)]
            values = parsed if repeats else dict.fromkeys(parsed)
            if not fewest <= len(values) <= most:
                raise InputError(f"{name} takes {fewest} to {most} values, not {len(values)}.")
            return tuple(values)

        def change_chips(address: Address, chips: list[str]) -> Changes:
            texts = [chip.partition(_REPEAT_MARK)[0] for chip in chips]
            return (change or setting(name))(address, texts)

        values = self.read(name, tuple(default), parse_all)
        once_more = dict.fromkeys(values) if repeats else {}
        labelled = _labelled([*options, *_chips([*values, *once_more])], words)
        self.add(
            controls.Several(options=labelled, **_usual(label, name, _chips(values), more | {"change": change_chips}))
        )
        return values

    def button(self, label: str, name: str, changes: Callable[[], Changes], **more: Any) -> None:
        """A button that makes these changes. Its `name` is no parameter."""
        self.add(controls.Button(name=name, label=label, value=None, change=lambda *_: changes(), **more))


def whole(name: str, low: int, high: int) -> Callable[[str], int]:
    """Return a parser of whole numbers from `low` to `high`, whose messages call the number `name`."""
    return lambda text: whole_number(name, to_number(text), low, high)


def setting(name: str) -> Change:
    """Return the usual `Change`: the parameter `name` takes what was entered."""
    return lambda _, entered: {name: entered}


def _usual(label: str, name: str, value: object, more: Mapping[str, Any]) -> dict[str, Any]:
    return {"label": label, "name": name, "value": value, "change": setting(name), **more}


def _labelled(values: Iterable[object], words: Callable[[str], str]) -> dict[str, str]:
    """Return each value's text with its label. Values with the same `words` are told apart by their texts."""
    labels: dict[str, str] = {}
    for text in dict.fromkeys(map(as_text, values)):
        label = words(text)
        labels[text] = f"{label}: {text}" if label in labels.values() else label
    return labels


def _chips(values: Iterable[object]) -> list[str]:
    """Return a different text for each value. Repeats are numbered, as the control holds each text only once."""
    counts: Counter[str] = Counter()
    chips = []
    for text in map(as_text, values):
        counts[text] += 1
        chips.append(text if counts[text] == 1 else f"{text}{_REPEAT_MARK}{counts[text]}")
    return chips
