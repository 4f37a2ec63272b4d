"""Pre-train a small network, and watch it approach the PPD (objective (4) in section 2.3)."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.errors import InputError
from pfnviz.predictors.base import Context
from pfnviz.predictors.ppd import Ppd, tractable
from pfnviz.pretraining.recipe import SMALL, Recipe
from pfnviz.priors import PRIORS
from pfnviz.stats import estimates, rules
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.verdicts import DISAGREES, INCONCLUSIVE
from pfnviz.studies import fields, wording
from pfnviz.studies.base import Study, StudyResult
from pfnviz.studies.grids import feature_frame, grid
from pfnviz.studies.setting_types import PriorSetting, given_settings
from pfnviz.studies.training.approximation import first_dataset
from pfnviz.studies.training.snapshots import HELD_OUT_DATASETS, HELD_OUT_SIZE, STEPS_PER_SNAPSHOT, Snapshots

_LEARNING_RATE = 0.012
_LISTED_SNAPSHOTS = 6


@dataclass(frozen=True)
class AllSnapshots:
    """The label of the study's only piece of work."""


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
        return {AllSnapshots(): Work(task, snapshots)}

    def summarize(self, done: Done) -> "LiveTrainingResult | None":
        snapshots = done[AllSnapshots()]
        if not snapshots:
            return None
        return LiveTrainingResult(self, snapshots)


@dataclass(frozen=True)
class LiveTrainingResult(StudyResult):
    """The network's divergence from the PPD, and its picture, at each snapshot so far."""

    study: LiveTraining
    snapshots: Arrays  # what `Snapshots` returns

    tables = ("table", "curves", "rows")

    @property
    def steps(self) -> list[int]:
        """The steps of training before each snapshot."""
        return [index * STEPS_PER_SNAPSHOT for index in range(len(self.snapshots["divergence"]))]

    def divergence(self, snapshot: int) -> Estimate:
        """The mean of KL(PPD || network) over the held-out data sets, in nats."""
        return estimates.mean(self.snapshots["divergence"][snapshot])

    @cached_property
    def _pictured_dataset(self) -> Context:
        return first_dataset(self.study.prior, HELD_OUT_SIZE, self.study.seed)

    @cached_property
    def table(self) -> pd.DataFrame:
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
    def answer(self) -> str:
        before = self.divergence(0)
        after = self.divergence(-1)
        steps = wording.counted(self.steps[-1], "step")
        verdict = rules.is_clearly_smaller("the divergence", estimates.ratio(after, before)).verdict
        if self.steps[-1] == 0 or verdict == INCONCLUSIVE:
            return f"{wording.CANNOT_TELL} yet. After {steps}, the network is not clearly nearer to the PPD."
        change = f"from {wording.number(before.value)} to {wording.number(after.value)}"
        if verdict == DISAGREES:
            return f"Not in {steps}. The network's log loss above that of the PPD has gone {change}."
        return (
            f"Yes. In {steps} the network's log loss above that of the PPD fell {change}, "
            "although it saw only simulated labels and never a posterior."
        )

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
            "The intervals are over those data sets, for this one run of training.",
        ]


STUDY = LiveTraining
