"""Controls for truths, predictors and neighbour rules. They return specs that are safe to build."""

from dataclasses import fields, replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pfnviz.errors import InputError
from pfnviz.predictors import PREDICTORS
from pfnviz.predictors.rules import DEFAULT_PREFACTOR, RULES, NeighbourRule
from pfnviz.specs import NESTED
from pfnviz.truths import TRUTHS
from pfnviz.truths.base import FEATURES, TruthModel
from pfnviz.ui import address, controls

_SLIDER_END = 10.0  # of a truth's parameter, unless its range ends sooner or a link asks for more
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

    usual = parse(default)
    chosen = address.read("truth", usual, parse)
    families = [name for name in TRUTHS.entries if TRUTHS.load(name).min_d <= max_d]
    controls.widget(
        st.selectbox, "Truth", "family", TRUTHS.name(chosen), set_family, options=families, help=chosen.__doc__
    )
    dimensions = list(range(chosen.min_d, max_d + 1))
    draw = st.select_slider if len(dimensions) > 2 else partial(st.radio, horizontal=True)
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


def predictor_names() -> list[str]:
    """The registered predictors that wrap no other."""
    classes: dict[str, Any] = {name: PREDICTORS.load(name) for name in PREDICTORS.entries}
    return [name for name, cls in classes.items() if all(field.metadata != NESTED for field in fields(cls))]


def predictor(default: str = "pfn") -> str:
    hint = "Choose one, or type a spec such as `window(bandwidth=0.5)` or `knn(k=25)`."
    return controls.open_choice("Predictor", "predictor", default, predictor_names(), predictor_spec, hint)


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
