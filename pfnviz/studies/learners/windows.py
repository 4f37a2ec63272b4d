"""Window smoothers with a fixed, growing or shrinking bandwidth (section 6.1)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import pandas as pd

from pfnviz.arrays import Arrays
from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan, Prerequisite, Task, Work
from pfnviz.errors import whole_number
from pfnviz.predictors.window import SCALINGS, Window
from pfnviz.pretraining.classical import DRAWS, LARGEST_SIZE, WindowLosses, best_bandwidth
from pfnviz.priors import PRIORS
from pfnviz.stats import decisions
from pfnviz.stats.decisions import Comparison
from pfnviz.studies import fields, wording
from pfnviz.studies.averaging.base import TOO_FEW
from pfnviz.studies.base import Cell, StudyResult
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult
from pfnviz.studies.learners.exact_window import ExactErrors
from pfnviz.studies.setting_types import PriorSetting, SizesSetting, TestPointsSetting, TruthSetting
from pfnviz.studies.settings import OnSizes, OverTestPoints
from pfnviz.studies.tasks.predictions import Predictions
from pfnviz.truths import integrals

_EXACT_COLUMNS = ("bias2", "variance", "empty_share")


@dataclass(frozen=True)
class Pretraining:
    """The label of the search for one window's bandwidth."""

    scaling: str


@dataclass(frozen=True)
class Exact:
    """The label of one window's exact errors at one size. A `Cell` labels the simulation."""

    name: str
    n: int


@dataclass(frozen=True, kw_only=True)
class Windows(OverTestPoints, OnSizes):
    """Bias and variance of the label frequency within a_n θ of the query, for a_n = 1 and n^(±1/(4+d)).

    Each window's θ is pre-trained on the `prior` by objective (4), and then multiplied by `stretch`.
    """

    prior: PriorSetting = PriorSetting("general", "Prior for pre-training", offered=("general", "logistic"))
    stretch: float = fields.real(1.0, "Multiply each bandwidth by", 0.01, 100, slider=(0.25, 4, 0.25))
    truth: TruthSetting = TruthSetting("sine(d=1, frequency=2)", shown_d=8)
    sizes: SizesSetting = SizesSetting((32, 128, 512, 2048, 8192))
    datasets: int = 600
    test_points: TestPointsSetting = TestPointsSetting(100)

    max_d = 8

    def __post_init__(self) -> None:
        whole_number("test_points", self.averaging.count, 1, 1000)
        whole_number(f"For the prior {PRIORS.spec(self.prior)}, d", self.truth.d, 1, self.prior.max_d)
        super().__post_init__()

    def comparison(self, windows: Iterable[Window]) -> BiasVariance:
        """The study that measures those windows."""
        return BiasVariance(
            predictors=list(windows),
            truth=self.truth,
            sizes=self.sizes,
            datasets=self.datasets,
            test_points=self.test_points,
            shared_points=self.shared_points,
            seed=self.seed,
        )

    def trained(self, scaling: str, pretraining: Arrays) -> Window:
        return Window(best_bandwidth(pretraining["loss"]) * self.stretch, scaling=scaling)

    def plan(self) -> Plan:
        plan: dict[Pretraining | Cell | Exact, Work] = {}
        for scaling in SCALINGS:
            search = WindowLosses(self.prior, self.truth.d, LARGEST_SIZE, self.seed, up_to=True, scaling=scaling)
            pretraining = plan[Pretraining(scaling)] = Work(search, DRAWS)
            for label, stand_in in self._work(Window(self.stretch, scaling=scaling)).items():
                needs = Prerequisite(pretraining, partial(self._trained_task, label))
                plan[label] = replace(stand_in, needs=needs)
        return plan

    def _work(self, window: Window) -> dict[Cell | Exact, Work]:
        """One window's simulation at every size, and its exact errors where they are known."""
        points = self.test_points if self.has_shared_points else None
        work: dict[Cell | Exact, Work] = {}
        for n in self.sizes:
            predictions = Predictions(window, self.truth, n, self.test_points, self.seed)
            work[Cell(window.scaling, n)] = self.averaging.work(predictions)
            if integrals.has_balls(self.truth):
                work[Exact(window.scaling, n)] = Work(ExactErrors(window, self.truth, n, points, self.seed))
        return work

    def _trained_task(self, label: Cell | Exact, pretraining: Arrays) -> Task:
        return self._work(self.trained(label.name, pretraining))[label].task

    def summarize(self, done: Done) -> "WindowsResult | None":
        if any(length(done[Pretraining(scaling)]) < DRAWS for scaling in SCALINGS):
            return None
        windows = [self.trained(scaling, done[Pretraining(scaling)]) for scaling in SCALINGS]
        comparison = self.comparison(windows)
        names = dict(zip(SCALINGS, comparison.predictors, strict=True))  # tables call a window by its spec
        bias_variance = comparison.summarize(
            {Cell(names[scaling], n): done[Cell(scaling, n)] for scaling in SCALINGS for n in self.sizes}
        )
        if bias_variance is None:
            return None
        exact = {
            Cell(names[label.name], label.n): arrays
            for label, arrays in done.items()
            if isinstance(label, Exact) and arrays
        }
        return WindowsResult(self, dict(zip(comparison.predictors, windows, strict=True)), bias_variance, exact)


@dataclass(frozen=True)
class WindowsResult(StudyResult):
    study: Windows
    windows: dict[str, Window]  # pre-trained, by the name that tables give them
    bias_variance: BiasVarianceResult
    exact_by_cell: Done  # as far as it is computed

    tables = ("table", "exact")

    @property
    def table(self) -> pd.DataFrame:
        """The errors of each window, in the columns of `bias_variance`."""
        return self.bias_variance.table

    @cached_property
    def exact(self) -> pd.DataFrame:
        """The values that the simulation estimates; empty if there is no quadrature."""
        rows = []
        for (name, n), arrays in self.exact_by_cell.items():
            radius = self.windows[name].radius(n, self.study.truth.d)
            rows.append((name, n, radius, *(arrays[column][0] for column in _EXACT_COLUMNS)))
        return pd.DataFrame(rows, columns=["predictor", "n", "radius", *_EXACT_COLUMNS])

    @cached_property
    def _rivals(self) -> list[Cell]:
        """The shrinking and the fixed window, at the largest size that both have reached. It is empty until then."""
        names = {window.scaling: name for name, window in self.windows.items()}
        rivals = [names["shrinking"], names["fixed"]]
        shared_sizes = set.intersection(*(set(self.bias_variance.sizes(name)) for name in rivals))
        return [Cell(name, max(shared_sizes)) for name in rivals] if shared_sizes else []

    @property
    def conclusion(self) -> Comparison:
        """The shrinking window's mean squared error against the fixed one's."""
        if not self._rivals:
            return Comparison.UNCLEAR
        return decisions.by_ratio(*self.bias_variance.paired("mse", self._rivals))

    @property
    def answer(self) -> str:
        if not self._rivals:
            return f"{wording.CANNOT_TELL} yet, as not every window has been measured."
        shrinking, fixed = self.bias_variance.paired("mse", self._rivals)
        rows = wording.counted(self._rivals[0].n, "row")
        match self.conclusion:
            case Comparison.LOWER:
                return (
                    f"Yes. With {rows}, the shrinking window has {wording.percent(shrinking.value / fixed.value)} of "
                    "the mean squared error of the fixed window, which averages over the same region however many "
                    "rows arrive."
                )
            case Comparison.HIGHER:
                return (
                    f"Not here. With {rows}, the fixed window has only "
                    f"{wording.percent(fixed.value / shrinking.value)} of the mean squared error of the shrinking one."
                )
            case Comparison.ABOUT_EQUAL:
                return (
                    f"Here it makes no difference. With {rows}, the shrinking and the fixed window have about the "
                    f"same mean squared error, {wording.number(fixed.value)}."
                )
            case Comparison.UNCLEAR:
                reason = f"with {rows}" if self.bias_variance.has_intervals(*self._rivals[0]) else f"yet, as {TOO_FEW}"
                return f"{wording.CANNOT_TELL} whether the shrinking window beats the fixed one {reason}."

    @property
    def numbers(self) -> pd.DataFrame:
        return self.bias_variance.numbers

    @property
    def findings(self) -> list[str]:
        bias_variance = self.bias_variance
        sentences = [
            f"{bias_variance.study.title(name)}: {bias_variance.trend(name)}"
            for name in self.windows
            if bias_variance.sizes(name)
        ]
        if not integrals.has_balls(self.study.truth):
            sentences.append("No exact values are known for this truth in this dimension.")
        if not self.exact.empty:
            worst = self.exact.loc[self.exact.empty_share.idxmax()]
            empty = f"Up to {worst.empty_share:.1%} of windows are empty (at n = {worst.n:,})"
            sentences.append(f"{empty}; they predict 1/2.")
        return sentences + self.caveats


STUDY = Windows
