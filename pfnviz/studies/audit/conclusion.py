"""What an audit's answer may say. It is decided from the verdicts alone, so it is never firmer than they are."""

from collections.abc import Mapping
from enum import Enum

from pfnviz.stats.verdicts import AGREES, DISAGREES, INCONCLUSIVE
from pfnviz.studies.audit.controls import BIAS, LEARNING, LOCALITY


class Conclusion(Enum):
    VANISHES = "the bias vanishes"
    FLOOR = "the bias has a floor"
    NOT_LOCAL = "the bias vanishes on these truths, but the predictor is not local"
    UNCONFIRMED = "the bias vanishes on these truths, but the predictor is not shown to be local and to learn"
    DOES_NOT_LEARN = "the predictor does not learn from the labels"
    UNCLEAR = "the verdict on the bias is inconclusive"
    TOO_SMALL = "the run is so small that a control gets the wrong verdict on its bias"
    UNFINISHED = "there are no verdicts yet"


def conclude(verdicts: Mapping[str, str], *, misjudges_a_control: bool) -> Conclusion:
    """Decide from the `verdicts` by property, and from whether a control got the wrong verdict on its bias.

    A bias that is small on a few truths may be luck. It counts as vanishing only if the predictor also learns from
    the labels and is local, without which it cannot lose its bias on all truths (Theorem 5.4).
    """
    if verdicts[LEARNING] == DISAGREES:
        return Conclusion.DOES_NOT_LEARN
    if verdicts[BIAS] == INCONCLUSIVE:
        return Conclusion.UNCLEAR
    if misjudges_a_control:
        return Conclusion.TOO_SMALL
    if verdicts[BIAS] == DISAGREES:
        return Conclusion.FLOOR
    if verdicts[LOCALITY] == DISAGREES:
        return Conclusion.NOT_LOCAL
    if verdicts[LOCALITY] == verdicts[LEARNING] == AGREES:
        return Conclusion.VANISHES
    return Conclusion.UNCONFIRMED
