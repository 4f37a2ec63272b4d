"""Every verdict could have gone the other way: each claim has a control that breaks its conclusion."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy.special import expit

import pfnviz
from pfnviz.api.studies import complete
from pfnviz.bayes import diagnosis
from pfnviz.bayes.landscape import Landscape
from pfnviz.bayes.quadrature import OnNodes
from pfnviz.engine.seeds import stream
from pfnviz.networks import one_layer
from pfnviz.predictors.base import Context
from pfnviz.predictors.order import Symmetrized
from pfnviz.predictors.window import Window
from pfnviz.priors.logistic import Logistic
from pfnviz.stats.estimates import Interval
from pfnviz.stats.verdicts import Judgement, within
from pfnviz.studies.claims import claims
from pfnviz.studies.claims.paper import paper_claims
from pfnviz.studies.claims.watanabe import post_claims
from pfnviz.studies.learners import attention_limit
from pfnviz.studies.training import monte_carlo

CLAIMS = {claim.name: claim for claim in paper_claims(0) + post_claims(0)}


@dataclass(frozen=True)
class Jittery(Window):
    """No single row matters much, yet it never settles, as it adds noise of its own."""

    def predict(self, context, query):
        noise = np.array([stream(seed).uniform(-0.3, 0.3) for seed in context.seeds])
        return 0.2 + 0.6 * super().predict(context, query) + noise[:, None, None] * [-0.6, 0.6]


def shrunk_truth(share):
    """The sine model's truth, pulled towards 1/2 by `share(n)`."""

    def predict(x, y, query):
        return 0.5 + (1 - share(len(x))) * np.sin(query.sum(1)) / 2

    return predict


def truth_plus_mean_label(x, y, query):
    """Unbiased on the sine, whose mean label is 1/2, and yet it listens to every row. It knows that one truth."""
    return np.clip(0.5 + np.sin(3 * query.sum(1)) / 2 + 0.3 * (y.mean() - 0.5), 0, 1)


def settings(**changes):
    """A control that changes the study's settings."""

    def apply(study, monkeypatch):
        return study.with_settings(**changes)

    return apply


def formula(owner, name, wrong, **changes):
    """A control that puts a `wrong` formula in the place of the `owner`'s function of that `name`."""

    def apply(study, monkeypatch):
        monkeypatch.setattr(owner, name, wrong)
        return study.with_settings(seed=1, **changes)  # the stored results of seed 0 came from the right formula

    return apply


def sort_by_label(self, context, query):
    """Symmetric, but no average over orders."""
    order = np.argsort(context.y, axis=1)
    x = np.take_along_axis(context.x, order[..., None], axis=1)
    y = np.take_along_axis(context.y, order, axis=1)
    return self.base.predict(Context(x, y, 2, context.seeds), query)


def over_penalized(design, ones, totals, fit=monte_carlo.fit_logistic, **options):
    """A ridge that grows with m, except for the exact optimum."""
    if not options:
        options = {"precision": totals.sum(-1).mean() / 20}
    return fit(design, ones, totals, **options)


def twice_the_variance(self, x, right=OnNodes.moments):
    return right(self, x) * [[1], [2]]


def ratio_ignores_the_optimal_set(study, monkeypatch, right=diagnosis.measure):
    monkeypatch.setattr(diagnosis, "measure", lambda family: right(family) | {"growth": np.array(1.0)})
    return study.with_settings(family="circle(variance=2)")


def first_moment_for_second(family, right=Landscape.ratio_moments):
    """With the root of E f² in its place, the ratio has no bound."""

    def wrong(self, w):
        moments = right(self, w)
        return np.array([moments[0], moments[1] ** 0.5])

    return formula(Landscape, "ratio_moments", wrong, family=family)


def layer_norm_without_its_guard(v, gamma, right=one_layer.layer_norm):
    """With γ₂ = 0, the stretch has no bound."""
    return right(v, gamma * [1, 0, 1])


REVERSE_KL = formula(Logistic, "closest", lambda self, truth: lambda x: expit(2.53 * x[:, 0]), datasets=30)
STUCK = shrunk_truth(lambda n: 0.3)
VANISHING = shrunk_truth(lambda n: 3 / n**0.5)
CONTROLS = {
    "Theorem 2.2": settings(champion="constant", predictors=("ppd",)),
    "Theorem 3.1, inside the support": settings(predictors="ppd(histogram)"),
    "Theorem 3.1, outside the support": REVERSE_KL,
    "Lemma 5.1": formula(Symmetrized, "predict", sort_by_label, datasets=200),
    "Theorem 5.2": settings(predictors=Jittery(3.0)),
    "Lemma 5.3": settings(predictors=Jittery(3.0)),
    "Theorem 5.4": settings(predictors=["knn(k=15)", truth_plus_mean_label], datasets=12),
    "Lemma 6.1": settings(predictors="knn(k=1)"),
    "Theorem 6.2": settings(predictor="knn(k=5)"),
    "Theorem 6.3": settings(predictor="attention(weights=random)"),
    "Theorem A.1": settings(predictor="knn(k=1)"),
    "Lemma A.2": formula(attention_limit, "layer_norm", layer_norm_without_its_guard),
    "Theorem B.1": formula(monte_carlo, "fit_logistic", over_penalized, datasets=100),
    "Theorem B.2": formula(monte_carlo, "fit_logistic", over_penalized, datasets=100),
    "Section 6.5, variance": settings(predictors="knn(k=3)", test_points=30),
    "Section 6.5, bias falls": settings(predictors=STUCK),
    "Section 6.5, bias stays": settings(predictors=VANISHING),
    "Section 6.5, localized bias": settings(predictors=(VANISHING, STUCK)),
    "Section 6.5, localizing helps": settings(predictors=(VANISHING, STUCK)),
    "Section 6.5, localized variance": settings(predictors=("knn(k=100)", "knn(k=5)"), test_points=30),
    "Section 6.5, localized bias, printed rule": settings(predictors=(VANISHING, STUCK)),
    "Section 6.5, localizing helps, printed rule": settings(predictors=(VANISHING, STUCK)),
    "Section 6.5, localized variance, printed rule": settings(predictors=("knn(k=100)", "knn(k=5)"), test_points=30),
    "Post, uniqueness lemma": ratio_ignores_the_optimal_set,
    "Post, realizable lemma": first_moment_for_second("normal_mean"),
    "Post, regular lemma": first_moment_for_second("line(variance=3)"),
    "Post, normalized losses": settings(families="circle", datasets=40, seed=1),
    "Post, basic theorem": formula(OnNodes, "moments", twice_the_variance, datasets=20),
    "Post, WAIC": formula(OnNodes, "moments", twice_the_variance, datasets=20),
}


def judge(claim, study):
    return claim.judge(complete(study)._study_result)


@pytest.mark.parametrize("name", CLAIMS)
def test_a_control_turns_the_verdict_to_disagrees(name, monkeypatch):
    claim = CLAIMS[name]
    control = CONTROLS[name](claim.study, monkeypatch)
    judgement = judge(claim, control)
    assert judgement.verdict == "disagrees", judgement


def test_the_theorems_agree():
    table = pfnviz.run("claims").table  # stored
    assert list(table.claim) == list(CLAIMS)
    assert set(table[~table.claim.str.startswith("Section")].verdict) == {"agrees"}


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("localized bias", {"predictors": (STUCK, VANISHING)}),
        ("localizing helps", {"predictors": (STUCK, VANISHING)}),
        ("localized variance", {"predictors": ("knn(k=12)", "knn(k=10)"), "test_points": 30}),
        ("localizing helps, printed rule", {"predictors": (STUCK, VANISHING), "test_points": 30}),
        ("localized variance, printed rule", {"predictors": ("knn(k=12)", "knn(k=10)"), "test_points": 30}),
    ],
)
def test_a_claim_on_localizing_can_agree(name, changes):
    claim = CLAIMS[f"Section 6.5, {name}"]
    assert judge(claim, claim.study.with_settings(**changes)).verdict == "agrees"


def test_a_panel_in_which_every_bias_stays_does_not_test_theorem_5_4():
    claim = CLAIMS["Theorem 5.4"]
    judgement = judge(claim, claim.study.with_settings(predictors=["window", "attention"]))  # stored
    assert judgement.verdict == "inconclusive"
    assert "Counterexamples: 0" in judgement.measured


def test_a_constant_that_is_too_small_breaks_theorem_a1_alone(monkeypatch):
    monkeypatch.setattr(one_layer.OneLayer, "lipschitz_constant", lambda *_: 1.0)
    assert judge(CLAIMS["Theorem A.1"], CLAIMS["Theorem A.1"].study).verdict == "disagrees"


@pytest.mark.parametrize("name", ["Theorem 5.2", "Lemma 5.3"])
def test_an_unmet_hypothesis_refutes_nothing(name):
    judgement = judge(CLAIMS[name], CLAIMS[name].study.with_settings(predictors="knn(k=1)", datasets=30))
    assert judgement.verdict == "inconclusive"
    assert "hypothesis is not met" in judgement.measured


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.2, 0.8, "agrees"),
        (0.8, 1.2, "inconclusive"),
        (-1, 2, "inconclusive"),
        (1.1, 2, "disagrees"),
        (np.nan, np.nan, "inconclusive"),
    ],
)
def test_the_rule(low, high, expected):
    assert within("it", Interval((low + high) / 2, 0, low, high), 0, 1).verdict == expected


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        (["agrees", "agrees"], "Yes. Of 2 claims tested, all agree with the experiments."),
        (["agrees", "agrees", "disagrees"], "Of 3 claims tested, the experiments support 2 and contradict 1."),
        (["agrees", "inconclusive"], "support 1 and contradict none. This run cannot tell for the rest."),
        (["inconclusive"], "This run cannot tell, as no claim has a clear verdict."),
        ([], "This run cannot tell, as no claim has a clear verdict."),
    ],
)
def test_the_answer_counts_the_verdicts(verdicts, expected, monkeypatch):
    claim = CLAIMS["Lemma 5.1"]
    decided = [replace(claim, judge=lambda _, verdict=verdict: Judgement(verdict, "", "")) for verdict in verdicts]
    monkeypatch.setattr(claims, "all_claims", lambda seed: decided)
    assert claims.ClaimsResult(claims.Claims(), {claim.study: None}).answer.endswith(expected)
