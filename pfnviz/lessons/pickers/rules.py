"""Controls for the rules that say how many neighbours a localized predictor keeps."""

from pfnviz.lessons import labels
from pfnviz.lessons.address import to_number
from pfnviz.lessons.form import Form
from pfnviz.predictors.rules import DEFAULT_PREFACTOR, RULES, NeighbourRule

HELP = (
    "How many of the n rows to keep, with d features. **Printed:** min(500, ⌈n^(4/(d+4))⌉). **Scaled:** that power "
    "times a prefactor. **Script:** n up to 500, then 500 (n/500)^(4/(d+4)). **LoCalPFN:** min(10 √n, 1000). "
    "**Square root:** min(n/2, 10 √n), the default of `localized`. Or type a number."
)


def checked(text: str) -> int | str:
    return NeighbourRule(k=to_number(text)).k


def rule(form: Form, default: int | str) -> int | str:
    """A number of neighbours, or the name of a rule that gives one."""
    options: list[int | str] = [*RULES, 10, 30, 100, 300]
    return form.open_choice("Neighbour rule", "k", default, options, checked, words=labels.rule, help=HELP)


def prefactor(form: Form) -> float:
    return form.slider("Prefactor of the scaled rule", "prefactor", DEFAULT_PREFACTOR, (0.5, 40, 0.5))


def localized(base: str, k: int | str, prefactor: float) -> str:
    """The spec of `base`, localized. The prefactor applies to the scaled rule alone."""
    if k == "scaled" and prefactor != DEFAULT_PREFACTOR:
        return f"localized({base}, k={k}, prefactor={prefactor:.12g})"
    return f"localized({base}, k={k})"
