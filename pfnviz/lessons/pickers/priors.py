"""A control for a prior."""

from collections.abc import Sequence

from pfnviz.errors import one_of
from pfnviz.lessons import labels
from pfnviz.lessons.form import Form
from pfnviz.priors import PRIORS

_HELP = "Choose one, or type a spec such as `gp(length=0.4)`, `histogram(a=2, b=3)` or `logistic(sd=1)`."


def prior(form: Form, default: str, offered: Sequence[str], label: str = "Prior") -> str:
    """One of these families of priors, with any parameters."""

    def parse(text: str) -> str:
        built = PRIORS.build(text, trusted=False)
        one_of("The prior", PRIORS.name(built), offered)
        return PRIORS.spec(built)

    return form.open_choice(label, "prior", default, offered, parse, words=labels.prior, help=_HELP)
