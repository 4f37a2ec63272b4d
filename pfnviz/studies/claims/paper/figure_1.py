"""What the paper reads from its Figure 1 (section 6.5), tested on the bundled network over all x.

The claims on localizing are judged twice. The rule of the author's script, which is known only from a public port,
keeps 1,260 of 4,000 rows. The rule printed in the paper keeps 40 rows, and has claims of its own.
"""

from functools import partial

from pfnviz.stats import estimates, rules
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.verdicts import AGREES, DISAGREES, INCONCLUSIVE, Judgement, all_of, within
from pfnviz.studies.base import Cell
from pfnviz.studies.claims.claim import Claim, link
from pfnviz.studies.claims.paper.subjects import first_name, first_subject, subject
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult

_PLAIN = 0  # these two are places in a study's predictors
_LOCALIZED = 1
_SIZES = (100, 500, 1000, 4000)
_LARGEST_SIZES = (1000, 4000)  # the script's rule is slow, and is judged on these alone
_FALLING_RATIO = 0.7  # a squared bias counts as falling if it shrinks to this share or less
_SLIGHTLY_MORE = 2  # the largest ratio of variances that counts as slight
_OPPOSITE = {AGREES: DISAGREES, INCONCLUSIVE: INCONCLUSIVE, DISAGREES: AGREES}


def _experiment(rule: str, sizes: tuple[int, ...], seed: int) -> tuple[BiasVariance, str]:
    """The plain network beside the one that this neighbour `rule` localizes, and the link to that study."""
    study = BiasVariance(predictors=("pfn", f"localized(pfn, k={rule})"), sizes=sizes, seed=seed)
    return study, link("figure-1", k=rule, sizes=",".join(map(str, sizes)), datasets=study.datasets, seed=seed)


def claims(seed: int) -> list[Claim]:
    study, study_link = _experiment("paper", _SIZES, seed)
    return [
        Claim(
            name="Section 6.5, variance",
            predicts="A deep PFN's variance falls like 1/n.",
            study=study,
            judge=_variance_has_its_rate,
            link=study_link,
        ),
        Claim(
            name="Section 6.5, bias falls",
            predicts="Its bias falls until n is about 1000.",
            study=study,
            judge=partial(_bias_falls, place=_PLAIN, sizes=(100, 1000)),
            link=study_link,
        ),
        Claim(
            name="Section 6.5, bias stays",
            predicts="Beyond that, its bias does not vanish.",
            study=study,
            judge=_bias_has_a_floor,
            link=study_link,
        ),
        *_on_localizing(*_experiment("script", _LARGEST_SIZES, seed)),
        *_on_localizing(study, study_link, suffix=", printed rule"),
    ]


def _on_localizing(study: BiasVariance, study_link: str, suffix: str = "") -> list[Claim]:
    """The three claims that compare the study's localized predictor with its plain one."""
    return [
        Claim(
            name=f"Section 6.5, localized bias{suffix}",
            predicts="Localized, its bias goes on falling beyond n = 1000.",
            study=study,
            judge=partial(_bias_falls, place=_LOCALIZED, sizes=_LARGEST_SIZES),
            link=study_link,
        ),
        Claim(
            name=f"Section 6.5, localizing helps{suffix}",
            predicts="At n = 4000, the localized network has less bias than the plain one.",
            study=study,
            judge=_localizing_lowers_the_bias,
            link=study_link,
        ),
        Claim(
            name=f"Section 6.5, localized variance{suffix}",
            predicts="Localizing costs only slightly more variance.",
            study=study,
            judge=_localizing_costs_little_variance,
            link=study_link,
        ),
    ]


def _variance_has_its_rate(result: BiasVarianceResult) -> Judgement:
    """Over the largest sizes, the variance has a slope near −1 on log-log axes."""
    name = first_name(result.study)
    sizes = result.tail(name) or result.study.sizes
    slope = result.slope(name, "variance")
    return all_of(first_subject(result.study, sizes), within("the slope of the variance", slope, -1.25, -0.75))


def _bias_has_a_floor(result: BiasVarianceResult) -> Judgement:
    """The audit's rule for whether a bias vanishes, with its verdict reversed."""
    vanishes = result.floor("bias2", first_name(result.study)).judgement
    return Judgement(
        _OPPOSITE[vanishes.verdict],
        f"{first_subject(result.study, result.study.sizes)}: {vanishes.measured}.",
        f"Agrees if the audit's rule finds a floor under the squared bias. Disagrees if {vanishes.criterion}.",
    )


def _bias_falls(result: BiasVarianceResult, *, place: int, sizes: tuple[int, int]) -> Judgement:
    """For the predictor at this `place`, the squared bias at the larger size is well below that at the smaller."""
    name = list(result.study.predictors)[place]
    smaller, larger = sizes
    ratio = _ratio(result, "bias2", Cell(name, larger), Cell(name, smaller))
    falls = within("the ratio of squared biases", ratio, high=_FALLING_RATIO)
    return all_of(subject(result.study.title(name), sizes), falls)


def _localizing_lowers_the_bias(result: BiasVarianceResult) -> Judgement:
    """At the largest size, by the audit's rule for whether a change helps."""
    localized, plain = _largest_cells(result)
    ratio = _ratio(result, "bias2", localized, plain)
    helps = rules.is_clearly_smaller("its squared bias over the plain one's", ratio)
    return all_of(subject(result.study.title(localized.name), [localized.n]), helps)


def _localizing_costs_little_variance(result: BiasVarianceResult) -> Judgement:
    """At the largest size."""
    localized, plain = _largest_cells(result)
    ratio = _ratio(result, "variance", localized, plain)
    is_slight = within("its variance over the plain one's", ratio, high=_SLIGHTLY_MORE)
    return all_of(subject(result.study.title(localized.name), [localized.n]), is_slight)


def _largest_cells(result: BiasVarianceResult) -> tuple[Cell, Cell]:
    """The localized predictor and the plain one, at the largest size."""
    plain, localized = result.study.predictors
    n = result.study.sizes[-1]
    return Cell(localized, n), Cell(plain, n)


def _ratio(result: BiasVarianceResult, quantity: str, top: Cell, bottom: Cell) -> Estimate | None:
    """One cell's average over another's, on the same data sets and points."""
    return estimates.ratio(*result.paired(quantity, [top, bottom]))
