"""Controls for a prior."""

from collections.abc import Sequence
from typing import Any

from pfnviz.errors import one_of
from pfnviz.lessons import labels
from pfnviz.lessons.form import Form
from pfnviz.lessons.pickers.truths import refuse_noise
from pfnviz.predictors.small_pfn import SMALL_PRIORS
from pfnviz.priors import PRIORS

_HELP = "Choose one, or type a spec such as `gp(length=0.4)`, `histogram(a=2, b=3)` or `logistic(sd=1)`."


def prior(form: Form, default: str, offered: Sequence[str], label: str = "Prior") -> str:
    """One of these families of priors, with any parameters."""

    def parse(text: str) -> str:
        built = PRIORS.build(text, trusted=False)
        one_of("The prior", PRIORS.name(built), offered)
        refuse_noise(built.response_noise)
        return PRIORS.spec(built)

    return form.open_choice(label, "prior", default, offered, parse, words=labels.prior, help=_HELP)


def small_prior(form: Form, default: str, **more: Any) -> str:
    """One of the priors on which the small networks were pre-trained. `more` holds fields of `Control`."""
    return form.choice("Prior", "prior", default, {name: labels.prior(name) for name in SMALL_PRIORS}, **more)
