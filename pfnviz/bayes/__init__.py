"""Watanabe's basic theory, for a triple of truth q(x), model p(x | w) and prior φ(w). Here a triple is a *family*."""

from typing import Any

from pfnviz.bayes.family import Family
from pfnviz.errors import InputError
from pfnviz.specs import Registry

FAMILIES: Registry[Family] = Registry(
    "family",
    "square(variance=2)",
    {
        "line": "pfnviz.bayes.gaussian:Line",
        "square": "pfnviz.bayes.gaussian:Square",
        "product": "pfnviz.bayes.gaussian:Product",
        "curve": "pfnviz.bayes.gaussian:Curve",
        "circle": "pfnviz.bayes.gaussian:Circle",
        "beta_bernoulli": "pfnviz.bayes.conjugate:BetaBernoulli",
        "normal_mean": "pfnviz.bayes.conjugate:NormalMean",
    },
)


def as_family(family: Any) -> Family:
    if isinstance(family, str):
        return FAMILIES.build(family)
    if isinstance(family, Family):
        return family
    raise InputError(f"A family is a spec such as {FAMILIES.example!r}, or a pfnviz.Triple; not {family!r}.")
