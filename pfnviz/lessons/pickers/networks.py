"""Controls for the paper's one-layer network."""

from dataclasses import replace
from itertools import product

from pfnviz.arrays import Floats
from pfnviz.lessons.form import Form
from pfnviz.lessons.pickers.truths import FEATURE_NAMES, feature_count
from pfnviz.networks.one_layer import PRETRAINED_HEADS
from pfnviz.predictors import PREDICTORS
from pfnviz.predictors.attention import Attention

_WEIGHT_SLIDER = (-8, 8, 0.05)  # of an entry of W_q
_WEIGHT_HELP = "Head 1 scores a row by a sum of products. This is the factor of one, an entry of its matrix $W_q$."


def network(form: Form) -> str:
    """The parameters heads, weights, and w10 to w22, which edit the first head's W_q."""
    head_options = {str(heads): str(heads) for heads in PRETRAINED_HEADS}
    heads = int(form.choice("Heads of attention, H", "heads", "4", head_options))
    weights = form.choice("Weights", "weights", "pretrained", {"pretrained": "Pre-trained", "random": "Random"})
    predictor = Attention(heads=heads, weights=weights)
    original = predictor.network(feature_count(form)).w_q[0]
    edited = _edited_w_q(form, original)
    if (edited != original).any():
        rows = tuple(tuple(row) for row in edited.tolist())
        predictor = replace(predictor, w_q=rows)
    return PREDICTORS.spec(predictor)


def _edited_w_q(form: Form, original: Floats) -> Floats:
    """Give a slider to each entry of W_q [d + 1, d + 1] that has an effect, and return the edited matrix."""
    names = ("y", *FEATURE_NAMES)
    width = len(original)
    edited = original.copy()
    for row, column in product(range(1, width), range(width)):
        label = f"Query's {names[row]} times row's {names[column]}"
        start = round(float(original[row, column]), 2)
        value = form.slider(label, f"w{row}{column}", start, _WEIGHT_SLIDER, help=_WEIGHT_HELP)
        if value != start:  # an entry that is left alone keeps all its digits
            edited[row, column] = value
    return edited
