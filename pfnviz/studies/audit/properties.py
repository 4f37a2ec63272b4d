"""What is measured for each property, and which rule judges it. Below, q is the predicted P(Y=1) and p0 the true one.

The rules that the claims share are in `stats.floors` and `stats.rules`. `benchmarks/audit_panel.py` measures how often
they are right.
"""

import math

from pfnviz.stats import estimates, floors, rules, trends, units
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.verdicts import AGREES, DISAGREES, INCONCLUSIVE, VERDICTS, Judgement, within
from pfnviz.studies.audit.controls import (
    AUDITED,
    BIAS,
    LEARNING,
    LOCALITY,
    LOCALIZATION,
    SENSITIVITY,
    SYMMETRY,
    VARIANCE,
)
from pfnviz.studies.audit.evidence import Evidence
from pfnviz.studies.audit.experiments import CHANGES, ERRORS, EVERYWHERE, FAR_LABELS, LOCALIZED, ORDER, REVERSED

_RESEEDING_ALLOWANCE = 1.5  # shuffling may change a random predictor this many times as much as reseeding does
_LIMITS = (SENSITIVITY, VARIANCE, BIAS, LOCALITY)  # these speak of what happens as n grows


def judge_properties(evidence: Evidence) -> dict[str, Judgement]:
    """A judgement of each property, for one predictor on one truth. The controls are not localized."""
    judgements = {
        SYMMETRY: _is_symmetric(evidence),
        SENSITIVITY: rules.exponent_within(evidence.study.sizes, _exponent(evidence)),
        VARIANCE: floor_of(evidence, "variance").judgement,
        BIAS: floor_of(evidence, "bias2").judgement,
        LOCALITY: _is_local(evidence),
    }
    if _seems_to_subsample(evidence):
        for name in _LIMITS:
            if judgements[name].verdict == AGREES:
                judgements[name] = _withheld(judgements[name], "it seems to subsample, so its gains may have ended")
    if evidence.predictor_name == AUDITED:
        judgements[LOCALIZATION] = _localization_helps(evidence)
    judgements[LEARNING] = _learns(evidence)
    return judgements


def floor_of(evidence: Evidence, quantity: str) -> floors.Floor:
    """Whether the "variance" of q, or the squared bias "bias2" = (E q − p0)², vanishes (section 5.1)."""
    sizes = evidence.study.sizes
    unit = evidence.truth.scale.unit
    errors = evidence.errors(quantity, ERRORS)
    errors_everywhere = evidence.errors(quantity, EVERYWHERE)
    if quantity == "variance":
        changes = evidence.by_size("change", CHANGES, sizes)
        alpha = _exponent(evidence)
        is_deterministic = _own_noise(evidence) ** 2 <= evidence.margins.negligible_squared_change
        everywhere = units.vanishes(sizes, errors_everywhere, floors.VARIANCE, unit)
        shared = units.vanishes(
            sizes,
            errors,
            floors.VARIANCE,
            unit,
            exponent=alpha,
            exponent_drops=changes is not None and rules.exponent_drops(sizes, changes),
            is_insensitive=is_deterministic and rules.exponent_within(sizes, alpha).verdict == AGREES,
        )
    else:
        locality = _is_local(evidence).verdict
        everywhere = units.vanishes(sizes, errors_everywhere, floors.SQUARED_BIAS, unit, locality=locality)
        shared = units.vanishes(sizes, errors, floors.SQUARED_BIAS, unit, locality=locality)
    return floors.with_levels_of(everywhere, shared)


def _is_symmetric(evidence: Evidence) -> Judgement:
    """The order of the rows matters neither at the smallest size nor at the largest, where a model may subsample."""
    negligible = evidence.margins.negligible_squared_change
    unit = evidence.truth.scale.unit
    bound = f"{negligible / unit**2:g}" + (" times the square of the truth's unit" if evidence.truth.is_real else "")
    smallest = _is_symmetric_at(evidence, evidence.study.sizes[0])
    largest = _is_symmetric_at(evidence, evidence.study.sizes[-1])
    return Judgement(
        verdict=max(smallest.verdict, largest.verdict, key=VERDICTS.index),
        measured=f"{smallest.measured}; {largest.measured}",
        criterion=(
            f"at the smallest and the largest size, the squared change from shuffling exceeds {_RESEEDING_ALLOWANCE} "
            f"times that from reseeding by at most {bound}"
        ),
    )


def _is_symmetric_at(evidence: Evidence, n: int) -> Judgement:
    """Shuffling the rows changes q by no more than the predictor's own randomness explains (section 5.2)."""
    negligible = evidence.margins.negligible_squared_change
    experiment = evidence.experiment(ORDER, n)
    shuffled = evidence.values("shuffled", experiment)
    reseeded = evidence.values("reseeded", experiment)
    excess: Estimate | float | None = None
    what = "the squared change from shuffling"
    if shuffled is not None and reseeded is not None:
        is_random = reseeded.max() > negligible
        if is_random and shuffled.max() > negligible:
            excess = estimates.mean(shuffled - _RESEEDING_ALLOWANCE * reseeded)
            what = f"{what} less {_RESEEDING_ALLOWANCE} times that from reseeding"
        else:
            excess = float(shuffled.max())  # with no noise to blame, or no change at all, this settles it
            what = "the largest squared change from shuffling"
    return within(f"at n = {n:,}, {what}", excess, high=negligible)


def _seems_to_subsample(evidence: Evidence) -> bool:
    """Whether shuffling the rows changes q at the largest size, though it never does at the smallest."""
    sizes = evidence.study.sizes
    at_smallest = evidence.values("shuffled", evidence.experiment(ORDER, sizes[0]))
    at_largest = evidence.values("shuffled", evidence.experiment(ORDER, sizes[-1]))
    if at_smallest is None or at_largest is None:
        return False
    negligible = evidence.margins.negligible_squared_change
    return bool(at_smallest.max() <= negligible < at_largest.min())


def _own_noise(evidence: Evidence) -> float:
    """The root mean square change of q under another seed, at the largest size. It is NaN if too many fits failed."""
    reseeded = evidence.values("reseeded", evidence.experiment(ORDER, evidence.study.sizes[-1]))
    return math.nan if reseeded is None else math.sqrt(reseeded.mean())


def _withheld(judgement: Judgement, reason: str) -> Judgement:
    """The same measurement, with no verdict and with the `reason` for that."""
    return judgement._replace(verdict=INCONCLUSIVE, measured=f"{judgement.measured}; but {reason}")


def _exponent(evidence: Evidence) -> Estimate | None:
    """α, where replacing one row changes q by about L n^(−α) (section 5.3)."""
    sizes = trends.last_stretch(evidence.study.sizes)
    changes = evidence.by_size("change", CHANGES, sizes)
    return None if changes is None else rules.exponent(sizes, changes)


def _is_local(evidence: Evidence) -> Judgement:
    """The radius beyond which reversing labels no longer matters shrinks as n grows (section 5.4)."""
    sizes = trends.last_stretch(evidence.study.sizes)
    radii = evidence.by_size("radius", FAR_LABELS, sizes)
    shares = evidence.by_size("share", FAR_LABELS, sizes)
    judgement = rules.is_local(sizes, radii, shares, evidence.study.responses)
    if _own_noise(evidence) > evidence.margins.loudest_noise and judgement.verdict == DISAGREES:
        reason = f"its own randomness moves it enough to pass for an effect of far {evidence.study.responses}"
        return _withheld(judgement, reason)
    return judgement


def _localization_helps(evidence: Evidence) -> Judgement:
    """E[(q − p0)²] is clearly smaller when the predictor sees only the k nearest rows (section 6.4)."""
    study = evidence.study
    what = f"at n = {study.sizes[-1]:,} with k = {study.k}, mean squared error at the shared points over the plain one"
    judgement = rules.is_clearly_smaller(what, _ratio(evidence, "mse", LOCALIZED, ERRORS))
    bias_ratio = _ratio(evidence, "bias2", LOCALIZED, ERRORS)
    if bias_ratio is None:
        return judgement
    return judgement._replace(measured=f"{judgement.measured}; for squared bias, {bias_ratio:.3g}")


def _learns(evidence: Evidence) -> Judgement:
    """E[(q − p0)²] is clearly smaller with the real labels than with reversed ones."""
    n = evidence.study.sizes[-1]
    what = (
        f"at n = {n:,}, mean squared error at the shared points over that with all {evidence.study.responses} reversed"
    )
    experiments = [evidence.experiment(kind, n) for kind in (ERRORS, REVERSED)]
    predictions = evidence.paired_values("p1", experiments)
    if predictions is not None and (predictions[0] == predictions[1]).all():
        return rules.is_clearly_smaller(what, 1.0)  # also if both errors are zero, as for a copy of the truth
    return rules.is_clearly_smaller(what, _ratio(evidence, "mse", ERRORS, REVERSED))


def _ratio(evidence: Evidence, quantity: str, top_kind: str, bottom_kind: str) -> Estimate | None:
    """The ratio of an error between two kinds of experiment, at the largest size."""
    n = evidence.study.sizes[-1]
    errors = evidence.paired_errors(quantity, [evidence.experiment(top_kind, n), evidence.experiment(bottom_kind, n)])
    return None if errors is None else estimates.ratio(*errors)
