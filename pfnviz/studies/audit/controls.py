"""The properties by name, and the controls: predictors of which theory says which properties they have.

The controls are audited beside the user's predictor. If one misses its known answer, the sizes or the
number of data sets are too small to trust the other verdicts.
"""

from dataclasses import dataclass

from pfnviz.stats.verdicts import AGREES, DISAGREES

AUDITED = "audited"  # the name of the user's predictor in the tables

SYMMETRY = "symmetric"
SENSITIVITY = "sensitivity exponent above 1/2"
VARIANCE = "variance vanishes"
BIAS = "bias vanishes"
LOCALITY = "local"
LOCALIZATION = "localization helps"
LEARNING = "learns from the labels"
PROPERTIES = (SYMMETRY, SENSITIVITY, VARIANCE, BIAS, LOCALITY, LOCALIZATION, LEARNING)
ON_SOME_TRUTH = (LOCALIZATION, LEARNING)  # one truth is enough for these; the others must hold on every truth


@dataclass(frozen=True)
class Control:
    """A predictor's spec, and the verdict that it should get on each property where that is known."""

    spec: str
    known_answers: dict[str, str]


CONTROLS = {
    "1 neighbour": Control(
        "knn(k=1)",
        {SYMMETRY: AGREES, SENSITIVITY: DISAGREES, VARIANCE: DISAGREES, LOCALITY: AGREES, LEARNING: AGREES},
    ),
    "growing k": Control(
        "knn(k=scaled, prefactor=0.5)",
        {VARIANCE: AGREES, BIAS: AGREES, LOCALITY: AGREES, LEARNING: AGREES},
    ),
    "wide window on late rows": Control(
        "latest(window(bandwidth=3), share=0.5)",
        {SYMMETRY: DISAGREES, VARIANCE: AGREES, BIAS: DISAGREES, LOCALITY: DISAGREES},
    ),
}
CONTROL_TITLES = {name: f"Control: {name}" for name in CONTROLS}
