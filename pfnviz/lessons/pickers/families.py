"""Controls for the post's families, each of which is a truth, a Bayesian model and a prior."""

from collections.abc import Sequence

from pfnviz.bayes import FAMILIES
from pfnviz.lessons import labels
from pfnviz.lessons.form import Form
from pfnviz.lessons.pickers.predictors import MOST_SERIES

_OFFERED = (*FAMILIES.entries, "line(variance=2)", "square(variance=2)", "product(variance=2)")
_HELP = (
    "A truth, a model and a prior. A Gaussian family is named by its model's mean μ, and by its truth's variance σ² "
    "if that is not 1. Choose, or type a spec such as `product(variance=3)` or `beta_bernoulli(p=0.1, a=2)`."
)


def family(form: Form, default: str) -> str:
    return form.open_choice("Family", "family", default, _OFFERED, _checked, words=labels.family, help=_HELP)


def families(form: Form, default: Sequence[str]) -> tuple[str, ...]:
    return form.several(
        "Families", "families", default, _OFFERED, _checked, most=MOST_SERIES, words=labels.family, help=_HELP
    )


def leading(family: str, others: Sequence[str]) -> tuple[str, ...]:
    """Return `family` and then the `others`, for a link from a page with one family to a page with several."""
    return tuple(dict.fromkeys([family, *others]))


def _checked(text: str) -> str:
    return FAMILIES.spec(FAMILIES.build(text, trusted=False))
