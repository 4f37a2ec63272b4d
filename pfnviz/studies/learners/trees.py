"""One tree with pre-trained splits, and a BIC-weighted ensemble of them (section 6.2)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, partial
from typing import ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.work import Done, Plan, Prerequisite, Task, Work
from pfnviz.errors import InputError, real_number
from pfnviz.predictors.base import Context
from pfnviz.predictors.tree import Ensemble, Tree
from pfnviz.pretraining.classical import SPLITS, LeafLosses, best_splits
from pfnviz.stats import estimates
from pfnviz.studies import fields, wording
from pfnviz.studies.averaging.fresh import FreshPoints
from pfnviz.studies.base import Cell, StudyResult, common_datasets
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult
from pfnviz.studies.grids import quantiles
from pfnviz.studies.setting_types import PriorSetting, Setting, SizesSetting, TruthSetting
from pfnviz.studies.settings import OnSizes, OnTruth
from pfnviz.studies.tasks.predictions import Predictions, drawing_seconds
from pfnviz.truths import integrals
from pfnviz.truths.base import TruthModel

MEMBER_SPLITS = (1, 2, 4, 8, 16)  # how many splits each tree of the ensemble has
MOST_SPLITS = 32
SPLIT_COUNTS = (1, 2, 4, 8, 16, MOST_SPLITS)  # that a page offers for the single tree
FARTHEST_SPLIT = 6
_PRETRAINING = "pre-training"  # a label in the plan; the others are Cells, which `Trees._work` names
_TEST_POINTS = 100
_WEIGHTINGS = {"half": "The usual exp(−BIC/2)", "printed": "exp(−BIC), as in the paper"}
_NO_BIAS = 1e-10  # a smaller squared bias is the rounding of the integrals


@dataclass(frozen=True)
class Weights:
    """Index r -> `weights` [members]: the ensemble's w_k ∝ exp(-BIC_k / 2), on the first n rows of data set r."""

    ensemble: Ensemble
    truth: TruthModel
    n: int
    seed: int

    stored_name = "studies.trees.Weights"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        context = Context.draw(self.truth, self.seed, indices, self.n)
        return {"weights": self.ensemble.weights(context)}

    def seconds(self, count: int) -> float:
        return count * (drawing_seconds(self.n, 1) + self.ensemble.seconds(self.n, 0, 1))


class PlacesSetting(Setting[float | Sequence[float], tuple[float, ...]]):
    """Different values of the feature, which are put in rising order."""

    takes = f"up to {MOST_SPLITS} different numbers from −{FARTHEST_SPLIT} to {FARTHEST_SPLIT}"

    def convert(self, given: float | Sequence[float], study: object) -> tuple[float, ...]:
        numbers = np.ravel(np.array(given, dtype=object))
        places = sorted(float(real_number("Each split", x, -FARTHEST_SPLIT, FARTHEST_SPLIT)) for x in numbers)
        if len(set(places)) < len(places) or len(places) > MOST_SPLITS:
            raise InputError(f"{self.name} takes up to {MOST_SPLITS} different numbers, not {given!r}.")
        return tuple(places)


class Rivals(NamedTuple):
    """The two predictors that the study compares."""

    tree: Tree
    ensemble: Ensemble


@dataclass(frozen=True, kw_only=True)
class Trees(OnTruth, OnSizes):
    """A tree's bias is fixed by its splits, while an ensemble can move its weight to finer trees (section 6.2).

    A tree predicts the label frequency in the query's leaf. The ensemble averages trees with S_k = 1, ..., 16 splits:

        q = Σ w_k q_k,   w_k ∝ exp(-BIC_k / 2),   BIC_k = -2 log likelihood_k + S_k log n.

    That is the `weighting` "half". With "printed" the weights are exp(-BIC_k), as the paper prints them.
    The single tree has `splits` splits. All splits are pre-trained on the `prior` by objective (4), unless `split_at`
    places those of the single tree by hand. The errors are averages over all x.
    """

    prior: PriorSetting = PriorSetting(
        "gp", "Prior for pre-training", offered=("gp", "histogram", "logistic", "general")
    )
    splits: int = fields.whole(2, "Splits of the single tree, S", 1, MOST_SPLITS, steps=SPLIT_COUNTS)
    weighting: str = fields.choice("half", "The ensemble's weights", _WEIGHTINGS)
    truth: TruthSetting = TruthSetting("sine(d=1, frequency=2)")
    sizes: SizesSetting = SizesSetting((16, 64, 256, 1024, 4096, 16384))
    datasets: int = 100
    split_at: PlacesSetting = PlacesSetting((), "Places of the single tree's splits, if you set them by hand")

    max_d = 1

    @cached_property
    def points(self) -> Floats:
        """The points [100, 1] at which the mean predictions are drawn. They are quantiles of the feature."""
        return quantiles(self.truth)

    def untrained(self) -> Rivals:
        """Predictors of the right sizes, with arbitrary splits."""
        members = tuple(tuple(SPLITS[:count]) for count in MEMBER_SPLITS)
        return Rivals(Tree(self.split_at or tuple(SPLITS[: self.splits])), Ensemble(members, self.weighting))

    def trained(self, pretraining: Arrays) -> Rivals:
        leaf_losses = pretraining["loss"][0]
        members = tuple(best_splits(leaf_losses, count) for count in MEMBER_SPLITS)
        tree = Tree(self.split_at or best_splits(leaf_losses, self.splits))
        return Rivals(tree, Ensemble(members, self.weighting))

    def plan(self) -> Plan:
        pretraining = Work(LeafLosses(self.prior, self.seed))
        plan: dict[str | Cell, Work] = {_PRETRAINING: pretraining}
        for cell, stand_in in self._work(self.untrained()).items():
            needs = Prerequisite(pretraining, partial(self._trained_task, cell))
            is_placed = cell.name.endswith("tree") and self.split_at
            plan[cell] = stand_in if is_placed else replace(stand_in, needs=needs)
        return plan

    def _work(self, rivals: Rivals) -> dict[Cell, Work]:
        """Each predictor's errors at every size, its mean prediction at the largest, and the ensemble's weights."""
        averaging = FreshPoints(self.truth, self.datasets, self.seed, _TEST_POINTS)
        datasets = 2 * averaging.pair_count
        largest = self.sizes[-1]
        work = {}
        for name, predictor in zip(Rivals._fields, rivals, strict=True):
            for n in self.sizes:
                work[Cell(name, n)] = averaging.work(Predictions(predictor, self.truth, n, _TEST_POINTS, self.seed))
            drawn = Predictions(predictor, self.truth, largest, self.points, self.seed)
            work[Cell(f"mean of the {name}", largest)] = Work(drawn, datasets)
        for n in self.sizes:
            work[Cell("weights", n)] = Work(Weights(rivals.ensemble, self.truth, n, self.seed), datasets)
        return work

    def _trained_task(self, cell: Cell, pretraining: Arrays) -> Task:
        return self._work(self.trained(pretraining))[cell].task

    def summarize(self, done: Done) -> "TreesResult | None":
        ready = common_datasets({label: arrays for label, arrays in done.items() if label != _PRETRAINING})
        if ready is None:
            return None
        rivals = self.trained(done[_PRETRAINING])
        comparison = BiasVariance(
            predictors=list(rivals),
            truth=self.truth,
            sizes=self.sizes,
            datasets=self.datasets,
            test_points=_TEST_POINTS,
            seed=self.seed,
        )
        predictions = {}
        for name, spec in zip(("tree", "ensemble"), comparison.predictors, strict=True):
            for n in self.sizes:
                predictions[Cell(spec, n)] = ready[Cell(name, n)]
        bias_variance = comparison.summarize(predictions)
        assert bias_variance is not None, "every cell has enough data sets"
        weights = {n: ready[Cell("weights", n)]["weights"] for n in self.sizes}
        largest = self.sizes[-1]
        means = [ready[Cell(f"mean of the {name}", largest)]["p1"].mean(axis=0) for name in Rivals._fields]
        return TreesResult(self, rivals.tree, rivals.ensemble, bias_variance, weights, means)


class BiasLeft(Enum):
    """Whose bias stays with endless data. Integrals decide that, so it is never unclear."""

    OF_BOTH = "the single tree's, and that of every tree of the ensemble"
    OF_THE_TREE = "the single tree's, while one tree of the ensemble fits the truth exactly"
    NOT_OF_THE_TREE = "not the single tree's"


@dataclass(frozen=True)
class TreesResult(StudyResult):
    study: Trees
    tree: Tree
    ensemble: Ensemble
    bias_variance: BiasVarianceResult
    weights_by_size: dict[int, Floats]  # [data sets, members]
    mean_predictions: list[Floats]  # of the tree and of the ensemble, at the largest size and the study's `points`

    tables = ("table", "weights")

    @property
    def table(self) -> pd.DataFrame:
        """The errors of the tree and of the ensemble, in the columns of `bias_variance`."""
        return self.bias_variance.table

    @cached_property
    def weights(self) -> pd.DataFrame:
        """Each member's mean weight."""
        rows = []
        for n, weights in self.weights_by_size.items():
            for splits, of_member in zip(MEMBER_SPLITS, weights.T, strict=True):
                rows.append((n, splits, estimates.mean(of_member)))
        return estimates.table(rows, "n", "splits")

    def sketch(self, study: Trees, compute: Callable[[Plan], Done | None]) -> Self:
        """This result with the splits of `study`, for use during a drag. Only the tree's exact limit is known then."""
        return replace(self, study=study, tree=Tree(study.split_at))

    def limit(self, tree: Tree, x: Floats) -> Floats:
        """P(Y=1 | leaf of x) at the features `x` [m]: the tree's prediction with endless data."""
        _, leaf_rates = integrals.cells(self.study.truth, tree.splits)
        return leaf_rates[np.searchsorted(tree.splits, x)]

    def limiting_bias2(self, tree: Tree) -> float:
        """The mean of (P(Y=1 | leaf of x) - p0(1 | x))² over all x: the tree's error with endless data."""
        x, mass = integrals.measure(self.study.truth, tree.splits)
        return float(mass @ (self.limit(tree, x[:, 0]) - self.study.truth.p1(x)) ** 2)

    @cached_property
    def _floors(self) -> tuple[float, float]:
        """The `limiting_bias2` of the single tree, and the least among the trees of the ensemble."""
        return self.limiting_bias2(self.tree), min(map(self.limiting_bias2, self.ensemble.trees))

    @property
    def conclusion(self) -> BiasLeft:
        tree_floor, ensemble_floor = self._floors
        if tree_floor < _NO_BIAS:
            return BiasLeft.NOT_OF_THE_TREE
        return BiasLeft.OF_THE_TREE if ensemble_floor < _NO_BIAS else BiasLeft.OF_BOTH

    @property
    def answer(self) -> str:
        tree_floor, ensemble_floor = map(wording.number, self._floors)
        of_the_tree = f"Even with endless data, the single tree keeps a squared bias of {tree_floor}"
        match self.conclusion:
            case BiasLeft.OF_BOTH:
                return f"These trees cannot. {of_the_tree}, and the ensemble's best tree keeps {ensemble_floor}."
            case BiasLeft.OF_THE_TREE:
                return f"Only by luck. {of_the_tree}, but one tree of the ensemble happens to fit this truth exactly."
            case BiasLeft.NOT_OF_THE_TREE:
                return "Only by luck, as here: the truth is flat between the tree's splits, so no bias will be left."

    @property
    def numbers(self) -> pd.DataFrame:
        return self.bias_variance.numbers

    @property
    def findings(self) -> list[str]:
        bias_variance = self.bias_variance
        splits = ", ".join(f"{split:g}" for split in self.tree.splits)
        heaviest = self.weights.loc[self.weights.groupby("n").value.idxmax()]
        first_and_last = heaviest.iloc[[0, -1]].drop_duplicates()
        leaders = [f"S = {row.splits} at n = {row.n:,} ({row.value:.0%})" for row in first_and_last.itertuples()]
        placer = "You" if self.study.split_at else "Pre-training"
        return [
            f"{placer} put the single tree's splits at {splits}. "
            f"Averaged over all x, its squared bias tends to {self.limiting_bias2(self.tree):.2g}.",
            *(
                f"{bias_variance.study.title(name)}: {bias_variance.trend(name)}"
                for name in bias_variance.study.predictors
            ),
            f"The heaviest member has {' and '.join(leaders)}.",
            *bias_variance.averaging.caveats,
        ]


STUDY = Trees
