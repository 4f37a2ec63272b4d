"""Controls for truths, predictors and neighbour rules. They return specs that are safe to build."""

from collections.abc import Sequence
from dataclasses import fields, replace
from functools import partial
from itertools import product
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pfnviz.bayes import FAMILIES
from pfnviz.errors import InputError, one_of
from pfnviz.networks.one_layer import PRETRAINED_HEADS
from pfnviz.predictors import PREDICTORS
from pfnviz.predictors.attention import Attention
from pfnviz.predictors.base import Wrapper
from pfnviz.predictors.plugins import Plugin, available
from pfnviz.predictors.rules import DEFAULT_PREFACTOR, RULES, NeighbourRule
from pfnviz.priors import PRIORS
from pfnviz.truths import TRUTHS
from pfnviz.truths.base import FEATURES, TruthModel
from pfnviz.ui import address, controls

_SLIDER_END = 10.0  # of a truth's parameter, unless its range ends sooner or a link asks for more
_SPEC_HELP = "Choose, or type a spec such as `window(bandwidth=0.5)` or `localized(pfn, k=100)`."
_FAMILIES = (*FAMILIES.entries, *(f"{name}(variance=2)" for name in ("line", "square", "product")))
_FAMILY_HELP = (
    "A truth, a model and a prior. The model's mean is w (**line**), w² (**square**), ab (**product**), or a point on "
    "a **curve** or a **circle**. Choose, or type a spec such as `beta_bernoulli(p=0.1, a=2)`."
)
RULES_HELP = (
    "How many neighbours k to keep. **paper**: min(500, ⌈n^(4/(d+4))⌉). **scaled**: that power times a prefactor. "
    "**script**: n up to 500, then 500 (n/500)^(4/(d+4)). **localpfn**: min(10 √n, 1000). Or type a number."
)


def truth(default: str, more: DeltaGenerator, *, max_d: int) -> TruthModel:
    """The truth's family and dimension here, and its other parameters in the container `more`."""

    def parse(text: str) -> TruthModel:
        model = TRUTHS.build(text, trusted=False)
        if model.d > max_d:
            raise InputError(f"This page takes a truth with d up to {max_d}, not {model.d}.")
        return model

    def write(model: TruthModel) -> None:
        address.write("truth", None if model == usual else TRUTHS.spec(model))

    def set_family(name: str) -> None:
        write(TRUTHS.create(name, d=max(chosen.d, TRUTHS.load(name).min_d), features=chosen.features))

    def set_field(name: str, value: Any) -> None:
        write(replace(chosen, **{name: value}))

    def fit(text: str) -> str:
        model = TRUTHS.build(text, trusted=False)
        return TRUTHS.spec(replace(model, d=max_d)) if model.min_d <= max_d < model.d else text

    usual = parse(default)
    chosen = address.read("truth", usual, parse, fit=fit)
    families = [name for name in TRUTHS.entries if TRUTHS.load(name).min_d <= max_d]
    controls.widget(
        st.selectbox, "Truth", "family", TRUTHS.name(chosen), set_family, options=families, help=chosen.__doc__
    )
    dimensions = list(range(chosen.min_d, max_d + 1))
    draw = st.select_slider if len(dimensions) > 2 else partial(st.radio, horizontal=True)
    if max_d > 1:
        controls.widget(draw, "Features d", "d", chosen.d, partial(set_field, "d"), options=dimensions)
    with more:
        for parameter in fields(chosen):
            if "range" in parameter.metadata:
                (low, high), value = parameter.metadata["range"], float(getattr(chosen, parameter.name))
                controls.widget(
                    st.slider, f"Truth's {parameter.name}", parameter.name, value, partial(set_field, parameter.name),
                    min_value=low, max_value=max(value, min(high, _SLIDER_END)), step=0.1,
                )  # fmt: skip
        controls.widget(
            st.radio, "Feature law", "features", chosen.features, partial(set_field, "features"), options=FEATURES,
            horizontal=True, help="Standard normal, or uniform on a cube with the same variance.",
        )  # fmt: skip
    return chosen


def predictor_spec(text: str) -> str:
    return PREDICTORS.spec(PREDICTORS.build(text, trusted=False))


def _offered(d: int) -> list[str]:
    """The registered predictors that wrap no other, and take d features."""
    plain = [name for name in PREDICTORS.entries if not issubclass(PREDICTORS.load(name), Wrapper | Plugin)]
    plain[:0] = (f"plugin({name!r})" for name in available())
    models = map(PREDICTORS.build, sorted([*plain, "tabpfn(mode=plain)"], key=lambda spec: "tabpfn" in spec))
    return [PREDICTORS.spec(model) for model in models if d <= (model.limits.features or d)]


def predictor(d: int, default: str = "pfn", *, label: str = "Predictor", name: str = "predictor") -> str:
    return controls.open_choice(label, name, default, [default, *_offered(d)], predictor_spec, _SPEC_HELP)


def predictors(d: int, default: Sequence[str], label: str = "Predictors") -> tuple[str, ...]:
    options = [*default, *_offered(d)]
    return tuple(controls.several(label, "predictors", default, options, predictor_spec, most=5, help=_SPEC_HELP))


def prior(default: str, options: Sequence[str]) -> str:
    """One of these families of priors, with any parameters."""

    def parse(text: str) -> str:
        built = PRIORS.build(text, trusted=False)
        one_of("The prior", PRIORS.name(built), options)
        return PRIORS.spec(built)

    hint = "Choose one, or type a spec such as `gp(length=0.4)`, `histogram(a=2, b=3)` or `logistic(sd=1)`."
    return controls.open_choice("Prior", "prior", default, options, parse, hint)


def _family_spec(text: str) -> str:
    return FAMILIES.spec(FAMILIES.build(text, trusted=False))


def family(default: str) -> str:
    return controls.open_choice("Family", "family", default, _FAMILIES, _family_spec, _FAMILY_HELP)


def families(default: Sequence[str]) -> tuple[str, ...]:
    return tuple(controls.several("Families", "families", default, _FAMILIES, _family_spec, most=5, help=_FAMILY_HELP))


def query(model: TruthModel, default: float) -> tuple[float, ...]:
    """A slider for each of up to two features, over the range where they lie."""
    reach = round(model.reach, 1)
    return tuple(
        controls.slider(f"Query x{'₁₂'[i]}", f"x{i + 1}", default, -reach, reach, 0.05) for i in range(model.d)
    )


def network(d: int, more: DeltaGenerator) -> str:
    """The spec of a one-layer network. The first head's W_q can be edited, in the container `more`."""
    heads = int(controls.choice("Heads H", "heads", "4", {str(count): str(count) for count in PRETRAINED_HEADS}))
    weights = controls.choice("Weights", "weights", "pretrained", {"pretrained": "pre-trained", "random": "random"})
    model = Attention(heads=heads, weights=weights)
    own = model.network(d).w_q[0]
    edited = own.copy()
    with more:
        st.caption("W_q of head 1. The query's label is 0, so the matrix's first row has no effect.")
        for row, column in product(range(1, d + 1), range(d + 1)):
            label = f"Query's x{'₁₂'[row - 1]} times row's {('y', 'x₁', 'x₂')[column]}"
            start = round(float(own[row, column]), 2)
            if (value := controls.slider(label, f"w{row}{column}", start, -8, 8, 0.05)) != start:
                edited[row, column] = value
    return PREDICTORS.spec(model if (edited == own).all() else replace(model, w_q=tuple(map(tuple, edited.tolist()))))


def _rule(text: str) -> int | str:
    return NeighbourRule(k=controls.to_number(text)).k


def rule(default: int | str) -> int | str:
    options: list[int | str] = [*RULES, 10, 30, 100, 300]
    return controls.open_choice("Neighbour rule", "k", default, options, _rule, RULES_HELP)


def rules(default: list[int | str]) -> list[int | str]:
    return controls.several("Neighbour rules", "k", default, RULES, _rule, fewest=0, most=5, help=RULES_HELP)


def prefactor() -> float:
    return controls.slider("Prefactor of the scaled rule", "prefactor", DEFAULT_PREFACTOR, 0.5, 40, 0.5)


def localized(base: str, k: int | str, prefactor: float) -> str:
    """The spec of `base`, localized. The prefactor applies to the scaled rule alone."""
    extra = f", prefactor={prefactor:.12g}" if k == "scaled" and prefactor != DEFAULT_PREFACTOR else ""
    return f"localized({base}, k={k}{extra})"
