"""The claims about symmetry, sensitivity and locality (section 5), and a window's sensitivity (section 6.1).

The paper's condition (5) says that replacing one of n rows moves a prediction by at most L n^(−α).
"""

import numpy as np

from pfnviz.stats import rules
from pfnviz.stats.estimates import Interval
from pfnviz.stats.verdicts import Judgement, all_of, given, within
from pfnviz.studies.claims.claim import Claim, link
from pfnviz.studies.claims.paper import locality
from pfnviz.studies.claims.paper.subjects import first_name, first_subject, subject
from pfnviz.studies.error.sensitivity import Sensitivity, SensitivityResult
from pfnviz.studies.error.symmetry import Symmetry, SymmetryResult

_DATASETS = 300
_FIXED_WINDOW = "window(bandwidth=0.5)"
_SHRINKING_BANDWIDTH = 1.5
_SHRINKING_WINDOW = f"window(bandwidth={_SHRINKING_BANDWIDTH}, scaling=shrinking)"
_SHRINKING_ALPHA = 0.8  # 1 − η, where η = 1/5 in one dimension


def claims(seed: int) -> list[Claim]:
    fixed_window = Sensitivity(predictors=(_FIXED_WINDOW,), datasets=_DATASETS, seed=seed)
    fixed_window_link = link("sensitivity", predictors=_FIXED_WINDOW, datasets=_DATASETS, seed=seed)
    return [
        Claim(
            name="Lemma 5.1",
            predicts="Symmetrizing keeps the mean, and does not raise the variance.",
            study=Symmetry(seed=seed),
            judge=_symmetrizing_helps,
            link=link("symmetry", seed=seed),
        ),
        Claim(
            name="Theorem 5.2",
            predicts="Under (5), the deviation is at most of order n^(1/2 − α).",
            study=fixed_window,
            judge=_band_holds,
            link=fixed_window_link,
        ),
        Claim(
            name="Lemma 5.3",
            predicts="If α > 1/2, the deviation vanishes along a growing data set.",
            study=fixed_window,
            judge=_paths_settle,
            link=fixed_window_link,
        ),
        locality.claim(seed),
        Claim(
            name="Lemma 6.1",
            predicts="A window of probability c n^(−η) has α = 1 − η and L = 4K/c. Here η = 1/5.",
            study=Sensitivity(predictors=(_SHRINKING_WINDOW,), datasets=_DATASETS, seed=seed),
            judge=_window_has_its_rate,
            link=link("sensitivity", predictors=_SHRINKING_WINDOW, datasets=_DATASETS, seed=seed),
        ),
    ]


def exponent_within(result: SensitivityResult, low: float, high: float = np.inf) -> Judgement:
    """By the audit's rule, α of condition (5) lies between `low` and `high`."""
    alpha = result.last_exponent(first_name(result.study))
    return rules.exponent_within(result.study.sizes, alpha, low, high)


def _symmetrizing_helps(result: SymmetryResult) -> Judgement:
    """Averaging over orders leaves the mean where it was, and the variance at most what it was, up to rounding."""
    study = result.study
    return all_of(
        subject(study.predictor.title, [study.n]),
        within("the change of the mean", result.shift, -0.02, 0.02),
        within("the ratio of variances", result.variance_ratio, high=1 + 1e-6),
    )


def _band_holds(result: SensitivityResult) -> Judgement:
    """If α is positive, the spread over data sets stays inside the band from McDiarmid's inequality."""
    study = result.study
    law = result.laws.get(first_name(study))
    share_of_band = law.band_use if law else None
    hypothesis = exponent_within(result, low=0.05)
    conclusion = within("the largest ratio of spread to McDiarmid's band", share_of_band, high=1)
    return given(hypothesis, first_subject(study, study.sizes), conclusion)


def _paths_settle(result: SensitivityResult) -> Judgement:
    """If α is above 1/2, the prediction on one growing data set comes closer to its mean."""
    study = result.study
    late_over_early = result.settling(first_name(study))
    hypothesis = exponent_within(result, low=0.5)
    conclusion = within("a growing data set's late deviation over its early one", late_over_early, high=0.6)
    return given(hypothesis, first_subject(study, study.sizes), conclusion)


def _window_has_its_rate(result: SensitivityResult) -> Judgement:
    """A shrinking window has α near 4/5, and at the largest size its sensitivity is at most L n^(−α).

    Here L = 4K/c with K = 1. The constant c is the window's width times the features' density at the query.
    """
    study = result.study
    density = np.exp(study.truth.log_density(study.query_point)[0])
    c = 2 * _SHRINKING_BANDWIDTH * density
    bound = 4 / c * study.sizes[-1] ** -_SHRINKING_ALPHA
    table = result.table
    sensitivities = table[(table.predictor == first_name(study)) & (table.quantity == "sensitivity")]
    last_sensitivity = sensitivities.iloc[-1][list(Interval._fields)]
    share_of_bound = Interval(*(last_sensitivity / bound))
    return all_of(
        first_subject(study, study.sizes),
        exponent_within(result, low=0.65, high=0.95),
        within("the last sensitivity over L n^(−α)", share_of_bound, high=1),
    )
