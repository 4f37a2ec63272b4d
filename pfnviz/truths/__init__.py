"""Truths: distributions p0 of (X, Y) whose P(Y=1 | x) is known."""

from pfnviz.errors import InputError
from pfnviz.specs import Registry
from pfnviz.truths.base import TruthModel
from pfnviz.truths.custom import Truth

TRUTHS: Registry[TruthModel] = Registry(
    "truth",
    "sine(d=5)",
    {
        "sine": "pfnviz.truths.named:Sine",
        "linear": "pfnviz.truths.named:Linear",
        "step": "pfnviz.truths.named:Step",
        "rings": "pfnviz.truths.named:Rings",
        "xor": "pfnviz.truths.named:Xor",
    },
)


def as_truth(truth: object) -> TruthModel:
    """Return the truth for a spec, or the user's `Truth` once it has passed its check."""
    if isinstance(truth, str):
        return TRUTHS.build(truth)
    if isinstance(truth, Truth):
        truth.check()
    if isinstance(truth, TruthModel):
        return truth
    raise InputError(f"A truth is a spec such as 'sine(d=5)' or a pfnviz.Truth(function, d=...), not {truth!r}.")
