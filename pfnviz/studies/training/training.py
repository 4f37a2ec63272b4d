"""Pre-train a small network, and watch it approach the PPD (objective (4) in section 2.3)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.errors import InputError
from pfnviz.predictors.base import Context
from pfnviz.predictors.ppd import Ppd, tractable
from pfnviz.pretraining.recipe import SMALL, Recipe
from pfnviz.priors import PRIORS
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.losses import divergence
from pfnviz.studies import fields, wording
from pfnviz.studies.base import Study, StudyResult
from pfnviz.studies.grids import feature_frame, grid
from pfnviz.studies.setting_types import PriorSetting, given_settings
from pfnviz.studies.training.approximation import first_dataset
from pfnviz.studies.training.snapshots import (
    HELD_OUT_DATASETS,
    HELD_OUT_SIZE,
    STEPS_PER_SNAPSHOT,
    HeldOutPosterior,
    Snapshots,
)

_LEARNING_RATE = 0.012
_LISTED_SNAPSHOTS = 6
_CLOSE_SHARE = 0.1  # a network is close to the PPD if its divergence is below this share of that of guessing
_ALWAYS_CLOSE = 0.002  # nats; a smaller divergence is close even under a prior whose PPD is hardly more than a guess
_NO_GAIN_SHARE = 0.8  # above this share of the divergence of guessing, a network has gained next to nothing


@dataclass(frozen=True)
class AllSnapshots:
    """The label of the run of training."""


@dataclass(frozen=True)
class HeldOutPpd:
    """The label of the PPD's predictions on the data sets that judge the network."""


@dataclass(frozen=True, kw_only=True)
class LiveTraining(Study):
    """One run of pre-training, compared with the PPD as it goes (section 2.3).

    A transformer q of this `width` and number of `layers` takes `steps` steps on objective (4):

        maximize  sum over j of  log q(Y_j | X_j, D_j).

    Each data set D_j has up to `max_size` rows, and comes with its query (X_j, Y_j) from its own draw
    of the prior. At regular steps, the study measures KL(PPD || q) on held-out data sets.
    """

    prior: PriorSetting = PriorSetting("gp")
    steps: int = fields.whole(
        600,
        "Steps of training",
        STEPS_PER_SNAPSHOT,
        100_000,
        steps=(100, 200, 400, 600, 1000, 2000),
        help=f"A multiple of {STEPS_PER_SNAPSHOT}.",
    )
    width: int = fields.whole(32, "Width of the network", 2, 256, steps=(4, 8, 16, 32, 64))
    layers: int = fields.whole(2, "Layers", 1, 12, steps=(1, 2, 3, 4))
    max_size: int = fields.whole(64, "Largest size in pre-training", 1, 1024, steps=(2, 8, 32, 64, 128))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.steps % STEPS_PER_SNAPSHOT != 0:
            raise InputError(f"steps must be a multiple of {STEPS_PER_SNAPSHOT}, not {self.steps}.")

    @classmethod
    def presets(cls) -> Sequence[Self]:
        return [cls(), cls(width=4, layers=1), cls(max_size=2), cls(prior="histogram")]

    @cached_property
    def ppd(self) -> Ppd:
        return Ppd(self.prior)

    @property
    def recipe(self) -> Recipe:
        """The recipe of the bundled small networks, changed to these settings."""
        width = int(self.width)
        heads = 2 if width % 2 == 0 else 1  # the heads share the width equally
        architecture = replace(SMALL.architecture, width=width, layers=int(self.layers), hidden=2 * width, heads=heads)
        return replace(
            SMALL,
            architecture=architecture,
            prior=self._prior_spec,
            steps=self.steps,
            seed=self.seed,
            learning_rate=_LEARNING_RATE,
            max_size=int(self.max_size),
        )

    @property
    def _prior_spec(self) -> str:
        """The prior as text. A spec stays as the user typed it, because that text enters the store key."""
        given = given_settings(self)["prior"]
        return given if isinstance(given, str) else PRIORS.spec(self.prior)

    def plan(self) -> Plan:
        task = Snapshots(tractable(self.prior), self.recipe)
        snapshots = self.steps // STEPS_PER_SNAPSHOT + 1  # the first is taken before any training
        held_out = HeldOutPosterior(task.prior, self.seed)
        return {HeldOutPpd(): Work(held_out), AllSnapshots(): Work(task, snapshots)}

    def summarize(self, done: Done) -> "LiveTrainingResult | None":
        snapshots = done[AllSnapshots()]
        held_out = done[HeldOutPpd()]
        if not snapshots or not held_out:
            return None
        return LiveTrainingResult(self, snapshots, held_out["p1"][0])


class Progress(Enum):
    """How near the latest snapshot is to the PPD. The yardstick is guessing, which always predicts 1/2."""

    CLOSE = "close to Bayes"
    SHORT = "clearly short of Bayes"
    NO_GAIN = "far from Bayes, and hardly better than guessing or worse"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class LiveTrainingResult(StudyResult):
    """The network's divergence from the PPD, and its picture, at each snapshot so far."""

    study: LiveTraining
    snapshots: Arrays  # what `Snapshots` returns
    held_out_ppd: Floats  # [HELD_OUT_DATASETS, queries]

    tables = ("table", "curves", "rows")

    @property
    def steps(self) -> list[int]:
        """The steps of training before each snapshot."""
        return [index * STEPS_PER_SNAPSHOT for index in range(len(self.snapshots["divergence"]))]

    def divergence(self, snapshot: int) -> Estimate:
        """The mean of KL(PPD || network) over the held-out data sets, in nats."""
        return estimates.mean(self.snapshots["divergence"][snapshot])

    @cached_property
    def guessing(self) -> Estimate:
        """The same divergence for the prediction 1/2, on the same data sets."""
        halves = np.full(self.held_out_ppd.shape, 0.5)
        return estimates.mean(divergence(self.held_out_ppd, halves).mean(axis=1))

    @cached_property
    def _pictured_dataset(self) -> Context:
        return first_dataset(self.study.prior, HELD_OUT_SIZE, self.study.seed)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The divergence KL(PPD ‖ network) at each step at which a snapshot was taken."""
        rows = [(step, self.divergence(snapshot)) for snapshot, step in enumerate(self.steps)]
        return estimates.table(rows, "step")

    @property
    def curves(self) -> pd.DataFrame:
        """Each snapshot's P(Y=1) on the grid beside the PPD's, given the pictured data set."""
        points = grid()
        ppd = feature_frame(points).assign(ppd=self.study.ppd.p1(self._pictured_dataset, points)[0])
        frames = [ppd.assign(step=step, p1=p1) for step, p1 in zip(self.steps, self.snapshots["p1"], strict=True)]
        return pd.concat(frames, ignore_index=True)

    @property
    def rows(self) -> pd.DataFrame:
        """The pictured data set."""
        context = self._pictured_dataset
        return feature_frame(context.x[0]).assign(y=context.y[0])

    @property
    def conclusion(self) -> Progress:
        latest = self.divergence(-1)
        close = estimates.combine(lambda gap: np.maximum(_CLOSE_SHARE * gap, _ALWAYS_CLOSE), self.guessing)
        no_gain = estimates.combine(lambda gap: _NO_GAIN_SHARE * gap, self.guessing)
        match decisions.by_ratio(latest, close):
            case Comparison.LOWER:
                return Progress.CLOSE
            case Comparison.HIGHER if decisions.by_ratio(latest, no_gain) is Comparison.HIGHER:
                return Progress.NO_GAIN
            case Comparison.HIGHER:
                return Progress.SHORT
        return Progress.UNCLEAR

    @property
    def answer(self) -> str:
        steps = wording.counted(self.steps[-1], "step")
        gaps = (
            f"Its log loss is {wording.number(self.divergence(-1).value)} above that of Bayes, "
            f"while always guessing one half is {wording.number(self.guessing.value)} above."
        )
        match self.conclusion:
            case Progress.CLOSE:
                return (
                    f"Yes. After {steps} on simulated labels alone, this network predicts nearly as Bayes does. {gaps}"
                )
            case Progress.SHORT:
                return f"Not yet: after {steps}, this network still falls clearly short of Bayes. {gaps}"
            case Progress.NO_GAIN:
                lead = "with little or no lead over guessing"
                return f"Not yet: after {steps}, this network is far from Bayes, {lead}. {gaps}"
            case Progress.UNCLEAR:
                return f"{wording.CANNOT_TELL} whether this network counts as close to Bayes after {steps}. {gaps}"

    @property
    def numbers(self) -> pd.DataFrame:
        shown = np.unique(np.linspace(0, len(self.table) - 1, _LISTED_SNAPSHOTS).round().astype(int))
        return wording.readable(self.table.iloc[shown], "log loss above the PPD's")

    @property
    def findings(self) -> list[str]:
        before = self.divergence(0)
        after = self.divergence(-1)
        return [
            f"On {HELD_OUT_DATASETS} held-out data sets of {HELD_OUT_SIZE} rows, KL(PPD ‖ network) is "
            f"{before:.2g} before training and {after:.2g} after {self.steps[-1]:,} steps.",
            f"Always predicting 1/2 gives {self.guessing:.2g}.",
            "The intervals are over those data sets, for this one run of training.",
        ]


STUDY = LiveTraining
