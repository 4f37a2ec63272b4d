"""The loss curve of a finished pre-training, in the form of a study, so that it can be drawn and saved like any."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.engine.work import Done, Plan
from pfnviz.predictors.base import Predictor
from pfnviz.pretraining.measurement import Measurement, describe
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.studies.base import MIN_DATASETS, Study, StudyResult
from pfnviz.studies.wording import CANNOT_TELL, counted, number, readable

_STRETCHES = 10  # the answer rests on the last of this many equal stretches of the run
_SAME_LOSS = 0.005  # nats; a loss this near to that of guessing is about equal to it
_FEWEST_STEPS = 10  # in that stretch


@dataclass(frozen=True, kw_only=True)
class LossCurve(Study):
    """A pre-training run (section 2.3) that is over, so nothing is left to compute.

    Each step draws new data sets, so its loss, the mean of -log q(Y | X, D) over its queries, is a held-out one.
    """

    predictor: Predictor
    recipe: dict[str, object]  # its settings, for a report
    losses: Floats  # of the last steps; as a rule, of all
    steps: int
    guessing: float = math.log(2)  # the loss of ignoring the data

    def plan(self) -> Plan:
        return {}

    def summarize(self, done: Done) -> "LossCurveResult":
        return LossCurveResult(self)


@dataclass(frozen=True)
class LossCurveResult(StudyResult):
    """The loss of each step, and the `measurements` on draws from the prior that are always the same."""

    study: LossCurve
    measurements: tuple[Measurement, ...] = ()

    tables = ("table", "held_out")

    @property
    def held_out(self) -> pd.DataFrame:
        """One row for each measurement, with the `loss` and, if the posterior is known, the `gap` to Bayes."""
        return pd.DataFrame(list(self.measurements))

    @cached_property
    def table(self) -> pd.DataFrame:
        """The loss of each step, and its mean over the `window` of steps that ends there."""
        losses = pd.Series(self.study.losses, dtype=float)
        first_step = self.study.steps - len(losses) + 1
        mean_loss = losses.rolling(self.window, min_periods=1).mean()
        return pd.DataFrame({"step": first_step + np.arange(len(losses)), "loss": losses, "mean_loss": mean_loss})

    @property
    def window(self) -> int:
        return max(_FEWEST_STEPS, len(self.study.losses) // _STRETCHES)

    @cached_property
    def last_loss(self) -> Estimate | None:
        """The mean loss over the last `window` steps, with its error over those steps."""
        recent = self.study.losses[-self.window :]
        return estimates.mean(recent) if len(recent) >= MIN_DATASETS else None

    @property
    def conclusion(self) -> Comparison:
        """The `last_loss` against that of guessing."""
        return decisions.against(self.last_loss, self.study.guessing, margin=_SAME_LOSS)

    @property
    def answer(self) -> str:
        steps = counted(self.study.steps, "step")
        match self.conclusion:
            case Comparison.LOWER:
                relation = "below"
            case Comparison.HIGHER:
                relation = "above"
            case Comparison.ABOUT_EQUAL:
                relation = "about equal to"
            case Comparison.UNCLEAR:
                return f"{CANNOT_TELL} whether the network does better than guessing after {steps}."
        loss = number(self.table.mean_loss.iloc[-1], 3)
        return f"After {steps}, the loss is {loss}, which is {relation} the {self.study.guessing:.3f} of guessing."

    @property
    def findings(self) -> list[str]:
        caveat = "The data sets grow over the first half of a new run, which lowers the loss by itself."
        if not self.measurements:
            return [self.answer, caveat]
        last = describe(self.measurements[-1])
        return [self.answer, caveat, f"On fixed draws from the prior, with 95% intervals, the run ends at {last}."]

    @property
    def numbers(self) -> pd.DataFrame:
        return readable(self.table.iloc[:: -self.window].iloc[::-1][["step", "mean_loss"]])
