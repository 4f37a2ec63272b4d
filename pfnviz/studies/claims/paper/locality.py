"""Theorem 5.4, tested over a panel of predictors: none both loses its bias and keeps a fixed reach."""

from enum import Enum

from pfnviz.stats import trends
from pfnviz.stats.verdicts import AGREES, DISAGREES, INCONCLUSIVE, Judgement
from pfnviz.studies.claims.claim import Claim, link
from pfnviz.studies.error.trade_off import Properties, TradeOff, TradeOffResult
from pfnviz.studies.wording import counted

_CRITERION = (
    "Agrees if some predictor loses its bias, has α above 1/2 and is local, and each of the others is local, keeps a "
    "bias or has α below 1/2. Disagrees if one loses its bias and has α above 1/2, while its reach stays fixed. "
    "Bias, α and reach are judged by the audit's rules."
)


class _Role(Enum):
    """What one predictor means for the theorem. Each has exactly one role, so the counts add up to the panel."""

    REFUTES = "Counterexamples"
    CONFIRMS = "Losing the bias with α above 1/2, and local"
    LOCAL_ANYWAY = "Local, but not shown to meet both hypotheses"
    EXEMPT = "Not shown to be local, but keeping a bias or with α below 1/2"
    UNDECIDED = "Undecided"


def claim(seed: int) -> Claim:
    return Claim(
        name="Theorem 5.4",
        predicts="A predictor whose bias vanishes everywhere comes to ignore far labels.",
        study=TradeOff(seed=seed),
        judge=_only_the_local_lose_their_bias,
        link=link("locality", seed=seed),
    )


def _only_the_local_lose_their_bias(result: TradeOffResult) -> Judgement:
    """Look for a counterexample. A panel in which no predictor meets the theorem's hypotheses tests nothing."""
    titles: dict[_Role, list[str]] = {role: [] for role in _Role}
    for name, properties in result.properties.items():
        titles[_role(properties)].append(result.study.title(name))

    verdict = INCONCLUSIVE
    if titles[_Role.REFUTES]:
        verdict = DISAGREES
    elif titles[_Role.CONFIRMS] and not titles[_Role.UNDECIDED]:
        verdict = AGREES

    counts = [f"{role.value}: {_count(own)}." for role, own in titles.items()]
    panel = f"{counted(len(result.properties), 'predictor')}, {trends.in_words(result.study.sizes)}."
    return Judgement(verdict, " ".join([panel, *counts]), _CRITERION)


def _count(titles: list[str]) -> str:
    return f"{len(titles)} ({'; '.join(titles)})" if titles else "0"


def _role(properties: Properties) -> _Role:
    loses_bias, is_insensitive, is_local = (judgement.verdict for judgement in properties)
    meets_hypotheses = loses_bias == is_insensitive == AGREES
    if meets_hypotheses and is_local == DISAGREES:
        return _Role.REFUTES
    if is_local == AGREES:
        return _Role.CONFIRMS if meets_hypotheses else _Role.LOCAL_ANYWAY
    if DISAGREES in (loses_bias, is_insensitive):
        return _Role.EXEMPT
    return _Role.UNDECIDED
