"""Whether localization helps on a table: the decision, and then the answer that words it."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from pfnviz.stats import decisions
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.studies.wording import CANNOT_TELL, listed, number

SMALL_CHANGE = 0.01  # of the log loss. It changes the probability of a row's own label by 1% on average.


class Effect(Enum):
    """What one way to localize does to the plain network's log loss."""

    HELPS = "helps"
    DOUBTFUL_GAIN = "lowers it, but a method that ignores nearness may do as well"
    HURTS = "hurts"
    SMALL = "changes it little"
    NOT_CHOSEN = "every fold chose the plain network"
    UNCLEAR = "unclear"


class Conclusion(Enum):
    YES = "some way to localize helps"
    NO = "no way to localize helps"
    UNCLEAR = "none helps clearly, and one may"
    TOO_FEW_ROWS = "there are too few training rows to compare"
    ONE_GROUP = "the test rows are all of one group"
    UNFINISHED = "some folds are still to be done"


class Finding(NamedTuple):
    """The `effect` of one way to localize, with the `change` of the log loss behind it."""

    effect: Effect
    change: float


def effect_of(change: Estimate, *, beats_rivals: bool) -> Effect:
    """Judge a paired `change` of the log loss. A gain counts only if the method also `beats_rivals`."""
    if change.high < 0:
        return Effect.HELPS if beats_rivals else Effect.DOUBTFUL_GAIN
    if change.low > 0:
        return Effect.HURTS
    is_small = decisions.against(change, 0, margin=SMALL_CHANGE, exact=True) is Comparison.ABOUT_EQUAL
    return Effect.SMALL if is_small else Effect.UNCLEAR


def conclude(findings: Mapping[str, Finding]) -> Conclusion:
    effects = {finding.effect for finding in findings.values()}
    if Effect.HELPS in effects:
        return Conclusion.YES
    if effects <= {Effect.HURTS, Effect.SMALL, Effect.NOT_CHOSEN}:
        return Conclusion.NO
    return Conclusion.UNCLEAR


def in_words(conclusion: Conclusion, table: str, plain_loss: float, findings: Mapping[str, Finding]) -> str:
    """Word the conclusion. `table` is such as "your table", and `findings` go by the words for each way."""
    match conclusion:
        case Conclusion.UNFINISHED:
            return f"{CANNOT_TELL} yet, as some folds of the largest size are still to be done."
        case Conclusion.TOO_FEW_ROWS:
            return f"{CANNOT_TELL}: there are too few training rows to try localization on {table}."
        case Conclusion.ONE_GROUP:
            return f"{CANNOT_TELL}: the test rows are all of one group, so there is no standard error."
        case Conclusion.YES:
            opening = f"Yes, it helps on {table}."
        case Conclusion.NO:
            opening = f"No, not on {table}."
        case Conclusion.UNCLEAR:
            opening = f"{CANNOT_TELL} whether it helps on {table}."
    ways_by_effect: dict[str, list[str]] = {}
    for way, finding in findings.items():
        ways_by_effect.setdefault(_effect_in_words(finding), []).append(way)
    clauses = [f"{listed(ways)} {effect}" for effect, ways in ways_by_effect.items()]
    return f"{opening} The plain network's log loss on held-out rows is {number(plain_loss)}; {', and '.join(clauses)}."


def _effect_in_words(finding: Finding) -> str:
    """The verbs are in the past, which suits one way or two."""
    size = number(abs(finding.change))
    match finding.effect:
        case Effect.HELPS:
            return f"lowered it by {size}"
        case Effect.DOUBTFUL_GAIN:
            return f"lowered it by {size} without clearly beating methods that ignore nearness"
        case Effect.HURTS:
            return f"raised it by {size}"
        case Effect.SMALL:
            return f"changed it by less than {SMALL_CHANGE}"
        case Effect.NOT_CHOSEN:
            return "never beat it in tuning"
        case Effect.UNCLEAR:
            return "made no clear difference"
