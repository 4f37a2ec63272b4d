"""The claims about the transformer with one layer (section 6.3 and appendix A)."""

from pfnviz.stats.verdicts import Judgement, all_of, within
from pfnviz.studies.claims.claim import Claim, link
from pfnviz.studies.claims.paper.conditions import exponent_within
from pfnviz.studies.claims.paper.subjects import first_subject
from pfnviz.studies.learners.attention_limit import AttentionLimit, AttentionLimitResult


def claims(seed: int) -> list[Claim]:
    study = AttentionLimit(seed=seed)
    study_link = link("attention-limit", seed=seed)
    return [
        Claim(
            name="Theorem 6.2",
            predicts="A one-layer transformer's variance falls like 1/n.",
            study=study,
            judge=_variance_vanishes,
            link=study_link,
        ),
        Claim(
            name="Theorem 6.3",
            predicts="Its mean output tends to that under the tilted laws.",
            study=study,
            judge=_reaches_limit,
            link=study_link,
        ),
        Claim(
            name="Theorem A.1",
            predicts="It satisfies (5) with α = 1.",
            study=study,
            judge=_bound_holds,
            link=study_link,
        ),
        Claim(
            name="Lemma A.2",
            predicts="LayerNorm stretches distances by at most 4 |γ₁/γ₂|.",
            study=study,
            judge=_norm_is_lipschitz,
            link=study_link,
        ),
    ]


def _variance_vanishes(result: AttentionLimitResult) -> Judgement:
    """Over the three largest sizes, the variance falls on log-log axes with a slope near −1 or steeper."""
    subject = first_subject(result.sensitivities.study, result.study.sizes[-3:])
    return all_of(subject, within("the slope of the variance", result.variance_slope, high=-0.75))


def _reaches_limit(result: AttentionLimitResult) -> Judgement:
    """At the largest size, the mean output is close to the limit that the theorem names."""
    subject = first_subject(result.sensitivities.study, result.study.sizes[-1:])
    return all_of(subject, result.reaches_limit)


def _bound_holds(result: AttentionLimitResult) -> Judgement:
    """The fitted α is near 1 or larger, and no replaced row moved the output by more than the theorem's bound."""
    share_of_bound = result.largest_change / result.bound if result.bound else None
    return all_of(
        first_subject(result.sensitivities.study, result.study.sizes),
        exponent_within(result.sensitivities, low=0.75),
        within("the largest change seen, over the bound", share_of_bound, high=1),
    )


def _norm_is_lipschitz(result: AttentionLimitResult) -> Judgement:
    """No pair of vectors is moved further apart than the lemma allows."""
    return all_of("LayerNorm, 10,000 pairs", within("the largest stretch over |γ₁/γ₂|", result.stretch, high=4))
