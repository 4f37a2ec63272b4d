"""Controls for truths, predictors and neighbour rules. They return specs that are safe to build."""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import partial
from itertools import product
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pfnviz.arrays import Floats
from pfnviz.bayes import FAMILIES
from pfnviz.errors import InputError, one_of
from pfnviz.lessons import labels
from pfnviz.networks.one_layer import PRETRAINED_HEADS
from pfnviz.predictors import PREDICTORS
from pfnviz.predictors.attention import Attention
from pfnviz.predictors.base import Wrapper
from pfnviz.predictors.plugins import Plugin, available
from pfnviz.predictors.rules import DEFAULT_PREFACTOR, RULES, NeighbourRule
from pfnviz.predictors.small_pfn import SMALL_PRIORS
from pfnviz.priors import PRIORS
from pfnviz.specs import split
from pfnviz.truths import TRUTHS
from pfnviz.truths.base import FEATURES, TruthModel
from pfnviz.ui import address, controls

_SLIDER_END = 10.0  # of a truth's parameter, unless its range ends sooner or a link asks for more
_MOST_SERIES = 5  # predictors, families or rules in one figure
_LARGEST_WEIGHT = 8  # of an entry of W_q
_FEATURE_NAMES = ("x₁", "x₂")
_SPEC_HELP = "Choose, or type a spec such as `window(bandwidth=0.5)` or `localized(pfn, k=100)`."
_PRIOR_HELP = "Choose one, or type a spec such as `gp(length=0.4)`, `histogram(a=2, b=3)` or `logistic(sd=1)`."
_FAMILIES = (*FAMILIES.entries, "line(variance=2)", "square(variance=2)", "product(variance=2)")
_FAMILY_HELP = (
    "A truth, a model and a prior. A Gaussian family is named by its model's mean μ, and by its truth's variance σ² "
    "if that is not 1. Choose, or type a spec such as `product(variance=3)` or `beta_bernoulli(p=0.1, a=2)`."
)
RULES_HELP = (
    "How many of the n rows to keep, with d features. **Printed:** min(500, ⌈n^(4/(d+4))⌉). **Scaled:** that power "
    "times a prefactor. **Script:** n up to 500, then 500 (n/500)^(4/(d+4)). **LoCalPFN:** min(10 √n, 1000). "
    "**Square root:** min(n/2, 10 √n), the default of `localized`. Or type a number."
)


def truth(default: str, more: DeltaGenerator, *, max_d: int) -> TruthModel:
    """The truth's family and dimension here, and its other parameters in the container `more`.

    All these widgets edit one parameter of the address, which holds the truth's spec.
    """
    default_truth = _parse_truth(default, max_d)
    chosen = address.read(
        "truth", default_truth, partial(_parse_truth, max_d=max_d), fit=partial(_fit_truth, max_d=max_d)
    )

    def latest() -> TruthModel:
        """The truth in the address. It is no longer `chosen` if several widgets move before the page runs again."""
        try:
            return _parse_truth(address.text("truth") or default, max_d)
        except InputError:
            return default_truth

    def write(new_truth: TruthModel) -> None:
        address.write("truth", None if new_truth == default_truth else TRUTHS.spec(new_truth))

    def set_family(name: str) -> None:
        before = latest()
        d = max(before.d, TRUTHS.load(name).min_d)
        write(TRUTHS.create(name, d=d, features=before.features))

    def set_field(name: str, value: Any) -> None:
        before = latest()
        if not hasattr(before, name):  # the widget is that of the family before
            return
        try:
            write(replace(before, **{name: value}))
        except InputError as error:
            address.refuse(f"That edit was refused, so the truth stays as it was. {error}")

    families = [name for name in TRUTHS.entries if TRUTHS.load(name).min_d <= max_d]
    controls.widget(
        st.selectbox,
        "Truth",
        "family",
        TRUTHS.name(chosen),
        set_family,
        options=families,
        format_func=labels.truth,
        help=f"The true probability of class 1 at x is {chosen.__doc__}",
    )
    if max_d > 1:
        dimensions = list(range(chosen.min_d, max_d + 1))
        draw = st.select_slider if len(dimensions) > 2 else partial(st.radio, horizontal=True)
        controls.widget(draw, "Number of features, d", "d", chosen.d, partial(set_field, "d"), options=dimensions)
    with more:
        _truth_parameters(chosen, set_field)
    return chosen


def _parse_truth(spec: str, max_d: int) -> TruthModel:
    truth = TRUTHS.build(spec, trusted=False)
    if truth.d > max_d:
        raise InputError(f"This page takes a truth with d up to {max_d}, not {truth.d}.")
    return truth


def _fit_truth(spec: str, max_d: int) -> str:
    """Lower the dimension of a truth from another page to `max_d`, if its family allows that."""
    truth = TRUTHS.build(spec, trusted=False)
    if truth.min_d <= max_d < truth.d:
        return TRUTHS.spec(replace(truth, d=max_d))
    return spec


def _truth_parameters(truth: TruthModel, set_field: Callable[[str, Any], None]) -> None:
    """Show a slider for each of the truth's fields that declares a range, and the law of its features."""
    for parameter in fields(truth):
        if "range" not in parameter.metadata:
            continue
        low, high = parameter.metadata["range"]
        value = float(getattr(truth, parameter.name))
        controls.widget(
            st.slider,
            f"Truth's {parameter.name}",
            parameter.name,
            value,
            partial(set_field, parameter.name),
            min_value=low,
            max_value=max(value, min(high, _SLIDER_END)),
            step=0.1,
        )
    controls.widget(
        st.radio,
        "Distribution of the features",
        "features",
        truth.features,
        partial(set_field, "features"),
        options=FEATURES,
        format_func=str.capitalize,
        horizontal=True,
        help="Standard normal, or uniform on a cube with the same variance.",
    )


def predictor_spec(text: str) -> str:
    """Check a predictor's spec that a visitor has typed, and return it in its standard form."""
    return PREDICTORS.spec(PREDICTORS.build(text, trusted=False))


def _offered(d: int) -> list[str]:
    """Return the specs of the plugins, and of the registered predictors that wrap no other, that take d features."""
    plugins = [f"plugin({name!r})" for name in available()]
    registered = [name for name in PREDICTORS.entries if not issubclass(PREDICTORS.load(name), Wrapper | Plugin)]
    specs = [*plugins, *registered, "tabpfn(mode=plain)"]
    specs.sort(key=lambda spec: "tabpfn" in spec)  # TabPFN comes last

    offered = []
    for spec in specs:
        predictor = PREDICTORS.build(spec)
        most_features = predictor.limits.features
        if not most_features or d <= most_features:
            offered.append(PREDICTORS.spec(predictor))
    return offered


def predictor(d: int, default: str = "pfn", *, label: str = "Predictor", name: str = "predictor") -> str:
    """The spec of one predictor. Those that take d features are offered."""
    options = [default, *_offered(d)]
    return controls.open_choice(label, name, default, options, predictor_spec, _SPEC_HELP, words=labels.predictor)


def predictors(d: int, default: Sequence[str], label: str = "Predictors") -> tuple[str, ...]:
    """The specs of several predictors. Those that take d features are offered."""
    options = [*default, *_offered(d)]
    specs = controls.several(
        label,
        "predictors",
        default,
        options,
        predictor_spec,
        most=_MOST_SERIES,
        help=_SPEC_HELP,
        words=labels.predictor,
    )
    return tuple(specs)


def prior(default: str, options: Sequence[str]) -> str:
    """One of these families of priors, with any parameters."""

    def parse(text: str) -> str:
        built = PRIORS.build(text, trusted=False)
        one_of("The prior", PRIORS.name(built), options)
        return PRIORS.spec(built)

    return controls.open_choice("Prior", "prior", default, options, parse, _PRIOR_HELP, words=labels.prior)


def small_prior(default: str) -> str:
    """One of the priors on which the small PFNs were pre-trained."""
    return controls.choice("Prior", "prior", default, {name: labels.prior(name) for name in SMALL_PRIORS})


def _family_spec(text: str) -> str:
    return FAMILIES.spec(FAMILIES.build(text, trusted=False))


def family(default: str) -> str:
    """The spec of a family: a truth, a Bayesian model and a prior."""
    return controls.open_choice("Family", "family", default, _FAMILIES, _family_spec, _FAMILY_HELP, words=labels.family)


def families(default: Sequence[str]) -> tuple[str, ...]:
    """The specs of several families, as for `family`.

    A family from another page goes in front of the default ones. The first that is not among those goes on to the
    next page, or else the very first.
    """
    handed_over = address.inherited("family")
    own_list = address.inherited("families")
    if handed_over and not (own_list and _leading_family(split(own_list), default) == handed_over):
        specs = list(dict.fromkeys([_family_spec(handed_over), *default]))
        address.write("families", controls.as_text(specs[:_MOST_SERIES]))
    specs = controls.several(
        "Families",
        "families",
        default,
        _FAMILIES,
        _family_spec,
        most=_MOST_SERIES,
        help=_FAMILY_HELP,
        words=labels.family,
    )
    address.carry("family", _leading_family(specs, default) if address.text("families") else None)
    return tuple(specs)


def _leading_family(specs: Sequence[str], default: Sequence[str]) -> str:
    return next((spec for spec in specs if spec not in default), specs[0])


def query(truth: TruthModel, default: float) -> tuple[float, ...]:
    """A slider for each of up to two features, over the range where they lie."""
    reach = round(truth.reach, 1)
    coordinates = []
    for index in range(truth.d):
        label = f"Query {_FEATURE_NAMES[index]}"
        coordinates.append(controls.slider(label, f"x{index + 1}", default, -reach, reach, 0.05))
    return tuple(coordinates)


def network(d: int, more: DeltaGenerator) -> str:
    """The spec of a one-layer network. The first head's W_q can be edited, in the container `more`."""
    head_options = {str(heads): str(heads) for heads in PRETRAINED_HEADS}
    heads = int(controls.choice("Heads of attention, H", "heads", "4", head_options))
    weights = controls.choice("Weights", "weights", "pretrained", {"pretrained": "Pre-trained", "random": "Random"})
    predictor = Attention(heads=heads, weights=weights)
    original = predictor.network(d).w_q[0]
    with more:
        edited = _edited_w_q(original)
    if (edited != original).any():
        rows = tuple(tuple(row) for row in edited.tolist())
        predictor = replace(predictor, w_q=rows)
    return PREDICTORS.spec(predictor)


def _edited_w_q(original: Floats) -> Floats:
    """Show a slider for each entry of W_q [d + 1, d + 1] that has an effect, and return the edited matrix."""
    st.caption("Head 1 scores a row by a sum of products. These are their factors, the entries of its matrix $W_q$.")
    names = ("y", *_FEATURE_NAMES)
    width = len(original)
    edited = original.copy()
    for row, column in product(range(1, width), range(width)):
        label = f"Query's {names[row]} times row's {names[column]}"
        start = round(float(original[row, column]), 2)
        value = controls.slider(label, f"w{row}{column}", start, -_LARGEST_WEIGHT, _LARGEST_WEIGHT, 0.05)
        if value != start:  # an entry that is left alone keeps all its digits
            edited[row, column] = value
    return edited


def _parse_rule(text: str) -> int | str:
    return NeighbourRule(k=controls.to_number(text)).k


def rule(default: int | str) -> int | str:
    """A number of neighbours, or the name of a rule that gives one."""
    options: list[int | str] = [*RULES, 10, 30, 100, 300]
    return controls.open_choice("Neighbour rule", "k", default, options, _parse_rule, RULES_HELP, words=labels.rule)


def rules(default: list[int | str]) -> list[int | str]:
    return controls.several(
        "Neighbour rules",
        "k",
        default,
        RULES,
        _parse_rule,
        fewest=0,
        most=_MOST_SERIES,
        help=RULES_HELP,
        words=labels.rule,
    )


def prefactor() -> float:
    return controls.slider("Prefactor of the scaled rule", "prefactor", DEFAULT_PREFACTOR, 0.5, 40, 0.5)


def localized(base: str, k: int | str, prefactor: float) -> str:
    """The spec of `base`, localized. The prefactor applies to the scaled rule alone."""
    if k == "scaled" and prefactor != DEFAULT_PREFACTOR:
        return f"localized({base}, k={k}, prefactor={prefactor:.12g})"
    return f"localized({base}, k={k})"
