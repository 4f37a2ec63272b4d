"""The claims about the posterior predictive distribution, or PPD (sections 2 and 3)."""

from pfnviz.stats.estimates import Estimate
from pfnviz.stats.verdicts import Judgement, all_of, within
from pfnviz.studies.bayes.convergence import Convergence, ConvergenceResult
from pfnviz.studies.bayes.optimality import Optimality, OptimalityResult
from pfnviz.studies.claims.claim import Claim, link
from pfnviz.studies.claims.paper.subjects import first_name, first_subject, subject


def claims(seed: int) -> list[Claim]:
    return [
        Claim(
            name="Theorem 2.2",
            predicts="On data from the prior, no predictor has a lower log loss than the PPD.",
            study=Optimality(seed=seed),
            judge=_is_optimal,
            link=link("optimality", seed=seed),
        ),
        Claim(
            name="Theorem 3.1, inside the support",
            predicts="The PPD converges to the truth.",
            study=Convergence(truth="linear(d=1)", seed=seed),
            judge=_converges,
            link=link("convergence", truth="linear(d=1)", seed=seed),
        ),
        Claim(
            name="Theorem 3.1, outside the support",
            predicts="The PPD converges to the KL-optimal p*.",
            study=Convergence(seed=seed),
            judge=_converges,
            link=link("convergence", seed=seed),
        ),
    ]


def _is_optimal(result: OptimalityResult) -> Judgement:
    """Even the most threatening rival's log loss, less the PPD's, is at least zero."""
    study = result.study
    excess_losses = [result.excess(name, study.sizes) for name in study.predictors]
    closest = min(excess_losses, key=_safety)
    what = f"the excess log loss of the closest of {len(excess_losses)} rivals"
    return all_of(subject(study.champion.title, study.sizes), within(what, closest, low=0))


def _safety(excess_loss: Estimate) -> float:
    """Orders the rivals: first those that surely beat the PPD, and then the others by their interval's lower end."""
    if excess_loss.high < 0:
        return excess_loss.high
    return 1 + excess_loss.low


def _converges(result: ConvergenceResult) -> Judgement:
    """The squared distance to p* falls over the three largest sizes, with a slope on log-log axes."""
    study = result.study
    return all_of(first_subject(study, study.sizes[-3:]), result.converges(first_name(study)))
