"""Controls for a truth and a query."""

from collections.abc import Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any

from pfnviz.errors import InputError
from pfnviz.lessons import controls, labels
from pfnviz.lessons.address import Address, Changes
from pfnviz.lessons.form import Form
from pfnviz.truths import TRUTHS
from pfnviz.truths.base import FEATURES, TruthModel

FEATURE_NAMES = ("x₁", "x₂")
_SLIDER_END = 10.0  # of a truth's parameter, unless its range ends sooner or a link asks for more
_QUERY_STEP = 0.05


def refuse_noise(noise: float | None) -> None:
    """The words and the axes of a page that takes a truth or a prior are about labels."""
    if noise is not None:
        raise InputError(
            "This page is about labels, so leave out the noise. For real responses, see the page “Real responses”, "
            "or run the study in Python."
        )


def truth(form: Form, default: str, most_features: int) -> str:
    """The parameter `truth`. Its family, its dimension and its other fields each have a control."""

    def parse(spec: str) -> str:
        built = TRUTHS.build(spec, trusted=False)
        refuse_noise(built.noise)
        if built.d > most_features:
            raise InputError(f"This page takes a truth with d up to {most_features}, not {built.d}.")
        return TRUTHS.spec(built)

    def latest(address: Address) -> TruthModel:
        """It is no longer the one that the controls show, if several of them move before the page is drawn again."""
        return TRUTHS.build(Form(address).read("truth", default, parse))

    def set_family(address: Address, name: str) -> Changes:
        before = latest(address)
        d = max(before.d, TRUTHS.load(name).min_d)
        return {"truth": TRUTHS.spec(TRUTHS.create(name, d=d, features=before.features))}

    def set_field(name: str, address: Address, value: Any) -> Changes:
        before = latest(address)
        if not hasattr(before, name):  # the control is that of the family before
            return {}
        return {"truth": TRUTHS.spec(replace(before, **{name: value}))}

    def of_field(name: str) -> dict[str, Any]:
        value = getattr(chosen, name)
        return {"name": f"truth/{name}", "setting": "truth", "value": value, "change": partial(set_field, name)}

    spec = form.read("truth", parse(default), parse)
    chosen = TRUTHS.build(spec)
    families = {name: labels.truth(name) for name in TRUTHS.entries if TRUTHS.load(name).min_d <= most_features}
    hint = f"The true probability of class 1 at x is {chosen.__doc__}"
    family = TRUTHS.name(chosen)
    form.add(controls.Select(name="truth", label="Truth", value=family, change=set_family, options=families, help=hint))
    if most_features > chosen.min_d:
        dimensions = tuple(range(chosen.min_d, most_features + 1))
        form.add(controls.Steps(label="Number of features, d", options=dimensions, **of_field("d")))
    for field in fields(chosen):
        if "range" in field.metadata:
            low, high = field.metadata["range"]
            high = max(getattr(chosen, field.name), min(high, _SLIDER_END))
            label = f"Truth's {field.name}"
            form.add(controls.Slider(label=label, low=low, high=high, step=0.1, is_minor=True, **of_field(field.name)))
    form.add(
        controls.Select(
            label="Distribution of the features",
            options={name: name.capitalize() for name in FEATURES},
            help="Standard normal, or uniform on a cube with the same variance.",
            is_minor=True,
            **of_field("features"),
        )
    )
    return spec


def feature_count(form: Form) -> int:
    """Return the dimension of the truth that the form has read, or 1 if it has none."""
    return TRUTHS.build(form.values["truth"]).d if "truth" in form.values else 1


def query(form: Form, default: Sequence[float]) -> tuple[float, ...]:
    """The parameters x1 and x2, over the range of the features of the truth that the form has read."""
    chosen = TRUTHS.build(form.values["truth"])
    reach = round(chosen.reach, 1)
    coordinates = []
    for index in range(chosen.d):
        start = default[min(index, len(default) - 1)]
        label = f"Query {FEATURE_NAMES[index]}"
        coordinates.append(form.slider(label, f"x{index + 1}", start, (-reach, reach, _QUERY_STEP), setting="query"))
    return tuple(coordinates)
