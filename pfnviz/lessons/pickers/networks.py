"""Controls for the paper's one-layer network."""

from dataclasses import replace
from itertools import product
from typing import TypeVar

from pfnviz.arrays import Floats
from pfnviz.lessons.address import Changes
from pfnviz.lessons.declared import from_field, from_fields
from pfnviz.lessons.form import Form, Values
from pfnviz.lessons.pickers.truths import FEATURE_NAMES
from pfnviz.networks.one_layer import PRETRAINED_HEADS
from pfnviz.predictors import PREDICTORS
from pfnviz.predictors.attention import Attention
from pfnviz.studies.learners.one_layer_settings import OnOneLayer
from pfnviz.truths import TRUTHS

OneLayerStudy = TypeVar("OneLayerStudy", bound=OnOneLayer)

_USUAL = {"heads": "4", "weights": "pretrained"}
_WEIGHTS = {"pretrained": "Pre-trained", "random": "Random"}
_WEIGHT_SLIDER = (-8, 8, 0.05)  # of an entry of W_q
_WEIGHT_HELP = "Head 1 scores a row by a sum of products. This is the factor of one, an entry of its matrix $W_q$."


def on_one_layer(form: Form, opening: OneLayerStudy) -> OneLayerStudy:
    """Return the study that the address asks for. The truth is read first, as it decides the size of W_q."""
    truth = from_field(form, opening, "truth")
    return from_fields(form, opening, truth=truth, network=network(form))


def network(form: Form) -> str:
    """The parameters heads, weights, and w10 to w22, which edit the first head's W_q."""
    head_options = {str(heads): str(heads) for heads in PRETRAINED_HEADS}
    form.choice("Heads of attention, H", "heads", _USUAL["heads"], head_options)
    form.choice("Weights", "weights", _USUAL["weights"], _WEIGHTS)
    predictor, original = _unedited(form.values)

    names = ("y", *FEATURE_NAMES)
    edited = original.copy()
    for (row, column), start in _slider_starts(original).items():
        label = f"Query's {names[row]} times row's {names[column]}"
        value = form.slider(label, f"w{row}{column}", start, _WEIGHT_SLIDER, help=_WEIGHT_HELP)
        if value != start:  # an entry that is left alone keeps all its digits
            edited[row, column] = value
    if (edited != original).any():
        rows = tuple(tuple(row) for row in edited.tolist())
        predictor = replace(predictor, w_q=rows)
    return PREDICTORS.spec(predictor)


def example(values: Values) -> Changes:
    """Return the parameters with which another page shows the same truth, query and network.

    Pages open on different truths and queries, so those are always written. They open on the same network.
    """
    _, original = _unedited(values)
    usual = _USUAL | {f"w{row}{column}": start for (row, column), start in _slider_starts(original).items()}
    truth_and_query = {name: values[name] for name in ("truth", "x1", "x2") if name in values}
    return truth_and_query | {name: values[name] for name in usual if values[name] != usual[name]}


def _unedited(values: Values) -> tuple[Attention, Floats]:
    """Return the network that a form's heads and weights name, and its first head's W_q [d + 1, d + 1]."""
    predictor = Attention(heads=int(values["heads"]), weights=values["weights"])
    d = TRUTHS.build(values["truth"]).d
    return predictor, predictor.network(d).w_q[0]


def _slider_starts(w_q: Floats) -> dict[tuple[int, int], float]:
    """Return each entry that has an effect, rounded, by its row and column. Row 0 meets the query's blank label."""
    width = len(w_q)
    return {(row, column): round(float(w_q[row, column]), 2) for row, column in product(range(1, width), range(width))}
