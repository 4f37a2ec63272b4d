"""Watanabe's basic theory, for a triple of truth q(x), model p(x | w) and prior φ(w). Here a triple is a *family*.

"The post" is the source of this package, *Basic Bayesian Theory*.

- `family` says what a family offers. `gaussian` and `conjugate` hold the built-in ones, and `custom` a user's own.
- `quadrature` integrates over the posterior, and `expectation` over the truth.
- `landscape` finds the optimal parameters. `diagnosis` judges the post's four definitions, from the evidence
  of `curvature` and `variance_ratio`.
- `recipe` computes the observables of a family. `draws` computes them from a sampler's draws, with
  the smoothed weights of `leave_one_out`.
"""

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


def as_family(family: object) -> Family:
    """The family that a spec names. A `Family` passes through."""
    if isinstance(family, str):
        return FAMILIES.build(family)
    if isinstance(family, Family):
        return family
    raise InputError(f"A family is a spec such as {FAMILIES.example!r}, or a pfnviz.Triple; not {family!r}.")
