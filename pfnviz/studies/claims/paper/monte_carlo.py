"""The claims about pre-training on a finite number m of data sets (appendix B)."""

from pfnviz.stats.verdicts import Judgement, all_of, within
from pfnviz.studies.claims.claim import Claim, link
from pfnviz.studies.claims.paper.subjects import subject
from pfnviz.studies.training.monte_carlo import MonteCarlo, MonteCarloResult

_TITLE = "Two-parameter model"
_LOWEST_RATIO = 0.8  # the margins for a measured squared error over the one that theory predicts
_HIGHEST_RATIO = 1.25


def claims(seed: int) -> list[Claim]:
    study = MonteCarlo(seed=seed)
    study_link = link("monte-carlo", seed=seed)
    return [
        Claim(
            name="Theorem B.1",
            predicts="θ has error of order m^(−1/2), with sandwich covariance.",
            study=study,
            judge=_parameters_are_normal,
            link=study_link,
        ),
        Claim(
            name="Theorem B.2",
            predicts="So have the predictions, by the delta method.",
            study=study,
            judge=_predictions_are_normal,
            link=study_link,
        ),
    ]


def _parameters_are_normal(result: MonteCarloResult) -> Judgement:
    """The error of θ has a log-log slope near −1/2, and at the largest m the size that the sandwich predicts."""
    return all_of(
        subject(_TITLE, result.study.sizes, letter="m"),
        result.has_root_rate,
        within("the last squared error over the sandwich's", result.sandwich_ratio, _LOWEST_RATIO, _HIGHEST_RATIO),
    )


def _predictions_are_normal(result: MonteCarloResult) -> Judgement:
    """At the largest m, the predictions' squared error has the size that the delta method predicts."""
    return all_of(
        subject(_TITLE, result.study.sizes[-1:], letter="m"),
        within("the squared error over the delta method's", result.prediction_ratio, _LOWEST_RATIO, _HIGHEST_RATIO),
    )
