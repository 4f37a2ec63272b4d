"""What the address of a board holds."""

from collections.abc import Mapping
from typing import Any

from pfnviz.errors import InputError, one_of, real_number
from pfnviz.lessons.address import Address, Changes, as_text, to_number
from pfnviz.lessons.boards import choices
from pfnviz.lessons.controls import Change, TextBox
from pfnviz.lessons.form import LARGEST_SEED, Form, Values, whole
from pfnviz.lessons.pickers.truths import refuse_noise
from pfnviz.specs import split
from pfnviz.studies.playground import inside, on_board
from pfnviz.studies.playground.inside import Inside
from pfnviz.studies.playground.on_board import OnBoard
from pfnviz.studies.playground.playground import Playground
from pfnviz.studies.playground.points import MOST_POINTS, REACH, decode
from pfnviz.truths import TRUTHS

MOST_DRAWS = 1_000_000
OF_A_NEW_SAMPLE = dict.fromkeys(("points", "draw", "experiment"))  # the changes that give way to a sample
DEFAULTS = {  # of the parameters that decide the points and the query
    "points": None,
    "truth": OnBoard.truth,
    "n": OnBoard.n,
    "seed": OnBoard.seed,
    "draw": OnBoard.draw,
    "query": OnBoard.query,
}
_SIZES = (0, 4, 8, 16, 32, 64, 120, 250, 500, MOST_POINTS)
_MOST_PANELS = 2
_MOST_LAYERS = 100  # or heads
_REPLACES = "A change here replaces the points on the board. Undo brings them back."


def playground(form: Form) -> Playground:
    """Read the playground's address. Beside the study it holds what the `lines` show, and a `layer` and a `head`."""
    form.stepped("Points in a sample", "n", OnBoard.n, _SIZES, change=_new_sample("n"), help=_REPLACES)
    form.seed(change=_new_sample("seed"), help=_REPLACES)
    settings = _points_and_query(form, on_board.EXPERIMENTS)
    specs = form.read("predictors", Playground.predictors, parse_predictors)
    truth_help = "Any truth with two features, such as `sine(d=2, frequency=3)`."
    form.add(
        TextBox(name="truth", label="Truth, as a spec", value=settings["truth"], change=sample_of, help=truth_help)
    )
    form.add(
        TextBox(
            name="predictors",
            label="Predictors, as specs",
            value=", ".join(specs),
            change=lambda _, text: {"predictors": parse_predictors(text)},
            help="One or two, such as `pfn, localized(pfn, k=10)`.",
        )
    )
    layer = form.read("layer", None, whole("layer", 1, _MOST_LAYERS))
    head = form.read("head", None, whole("head", 1, _MOST_LAYERS))
    usual_lines = "attention" if layer or head else "effect"
    form.read("lines", usual_lines, lambda text: one_of("lines", text, ("effect", "attention")))
    return Playground(predictors=specs, **settings)


def inside_the_network(form: Form) -> Inside:
    """Read the address of the look inside. Beside the study it holds the `layer` that is open, and its `head`."""
    form.read("n", OnBoard.n, whole("n", 0, MOST_POINTS))
    form.read("seed", OnBoard.seed, whole("seed", 0, LARGEST_SEED))
    study = Inside(**_points_and_query(form, inside.EXPERIMENTS))
    architecture = choices.architecture()
    form.read("layer", None, whole("layer", 1, architecture.layers))
    form.read("head", 1, whole("head", 1, architecture.heads))
    return study


def _points_and_query(form: Form, experiments: Mapping[str, str]) -> dict[str, Any]:
    """Return the settings that both boards share. The form must have read `n` and `seed`."""
    form.read("points", None, _parse_points)
    form.read("truth", OnBoard.truth, parse_truth)
    form.read("draw", 0, whole("draw", 0, MOST_DRAWS))
    form.read("query", OnBoard.query, parse_query)
    form.read("experiment", "none", lambda text: one_of("experiment", text, experiments))
    return {name: form.values[name] for name in (*DEFAULTS, "experiment")}


def carried(values: Values) -> Changes:
    """Return what a link from one board to the other holds: the points and the query, without any experiment."""
    return {name: values[name] for name, default in DEFAULTS.items() if as_text(values[name]) != as_text(default)}


def _new_sample(name: str) -> Change:
    return lambda _, value: OF_A_NEW_SAMPLE | {name: value}


def sample_of(address: Address, truth: str) -> Changes:
    """Return the changes that put a sample from `truth` on the board. After an empty one, it has the default size."""
    size = {"n": None} if address.get("n") == "0" else {}
    return {**OF_A_NEW_SAMPLE, **size, "truth": parse_truth(truth)}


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
    refuse_noise(truth.noise)
    if truth.d != 2:
        raise InputError(f"This page takes a truth with d = 2, not {truth.d}.")
    return TRUTHS.spec(truth)


def parse_query(text: str) -> tuple[float, ...]:
    parts = text.split(",")
    if len(parts) != 2:
        raise InputError(f"Write the query as two numbers, such as 0.5,-1; not {text!r}.")
    return tuple(real_number("Each coordinate", to_number(part), -REACH, REACH) for part in parts)
