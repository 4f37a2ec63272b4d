"""Theorem 5.4, tested over a panel of predictors: none both loses its bias and keeps a fixed reach."""

from pfnviz.stats import trends
from pfnviz.stats.verdicts import AGREES, DISAGREES, INCONCLUSIVE, Judgement
from pfnviz.studies.claims.claim import Claim, link
from pfnviz.studies.error.trade_off import Properties, TradeOff, TradeOffResult

_CRITERION = (
    "Agrees if some predictor loses its bias, has α above 1/2 and is local, and each of the others is local, keeps a "
    "bias or has α below 1/2. Disagrees if one loses its bias and has α above 1/2, while its reach stays fixed. "
    "Bias, α and reach are judged by the audit's rules."
)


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
    panel = result.properties
    tested = {name: properties for name, properties in panel.items() if _meets_hypotheses(properties)}
    confirming = [name for name in tested if tested[name].is_local.verdict == AGREES]
    refuting = [name for name in tested if tested[name].is_local.verdict == DISAGREES]
    undecided = [name for name in panel if name not in refuting and not _cannot_refute(panel[name])]
    fixed = [name for name in panel if panel[name].is_local.verdict == DISAGREES]
    biased = [name for name in fixed if panel[name].loses_bias.verdict == DISAGREES]

    verdict = INCONCLUSIVE
    if refuting:
        verdict = DISAGREES
    elif confirming and not undecided:
        verdict = AGREES

    def count(names: list[str]) -> str:
        titles = "; ".join(result.study.title(name) for name in names)
        return f"{len(names)} ({titles})" if names else "0"

    measured = (
        f"{len(panel)} predictors, {trends.in_words(result.study.sizes)}. Counterexamples: {count(refuting)}. "
        f"Losing the bias with α above 1/2, and local: {count(confirming)}. "
        f"With a fixed reach and a lasting bias: {count(biased)}. Undecided: {count(undecided)}."
    )
    return Judgement(verdict, measured, _CRITERION)


def _meets_hypotheses(properties: Properties) -> bool:
    return properties.loses_bias.verdict == properties.is_insensitive.verdict == AGREES


def _cannot_refute(properties: Properties) -> bool:
    """Whether the predictor is clearly local, or clearly breaks a hypothesis."""
    hypotheses = (properties.loses_bias.verdict, properties.is_insensitive.verdict)
    return properties.is_local.verdict == AGREES or DISAGREES in hypotheses
