"""What the controls call the things that specs name. Each function takes a spec that is safe to build."""

from functools import lru_cache

from pfnviz.bayes import FAMILIES
from pfnviz.predictors import PREDICTORS
from pfnviz.priors import PRIORS

_TRUTHS = {"sine": "Waves (a sine)", "linear": "A slope", "step": "A step", "rings": "Rings", "xor": "Quadrants"}
_RULES = {
    "paper": "The paper's printed rule",
    "scaled": "The scaled rule",
    "script": "The rule of the paper's script",
    "localpfn": "LoCalPFN's rule",
    "root": "The square-root rule",
}


def truth(name: str) -> str:
    """Return the words for a kind of truth, such as "xor"."""
    return _TRUTHS.get(name, name.capitalize())


@lru_cache(maxsize=512)
def predictor(spec: str) -> str:
    """Return the predictor's title, as in the legends."""
    return PREDICTORS.build(spec, trusted=False).title


def prior(spec: str) -> str:
    """Return the prior's title, with the parameters that the spec sets, such as "Gaussian process (length 0.25)"."""
    name, bracket, parameters = spec.partition("(")
    title = PRIORS.load(name).title
    return f"{title} ({parameters.replace('=', ' ')}" if bracket else title


@lru_cache(maxsize=512)
def family(spec: str) -> str:
    """Return the family's title as in the legends. A Gaussian family's name comes first, as in "Square: μ = w²"."""
    built = FAMILIES.build(spec, trusted=False)
    if built.title.startswith("μ"):
        return f"{spec.partition('(')[0].capitalize()}: {built.title}"
    return built.title


def rule(k: str) -> str:
    """Return the words for a neighbour rule, or for a number of neighbours."""
    if k in _RULES:
        return _RULES[k]
    return "The nearest row" if k == "1" else f"{int(k):,} nearest rows"
