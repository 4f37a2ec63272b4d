"""A network for real responses beside the exact Gaussian process: on one data set, and as n grows (section 4)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.errors import InputError
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Predictor
from pfnviz.predictors.ppd import Ppd
from pfnviz.predictors.small_pfn import REAL_PRIOR
from pfnviz.priors import PRIORS
from pfnviz.priors.base import Draw
from pfnviz.stats import decisions, estimates, trends
from pfnviz.stats.decisions import Comparison, Trend
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.normal import Normal
from pfnviz.studies import fields
from pfnviz.studies.averaging.base import FEWEST_DATASETS
from pfnviz.studies.base import Cell, StudyResult
from pfnviz.studies.bayes.row_edits import FARTHEST_X
from pfnviz.studies.grids import GAUSSIAN_LINE, feature_frame, grid
from pfnviz.studies.setting_types import PredictorSetting, PriorSetting, SizesSetting
from pfnviz.studies.settings import OnSizes
from pfnviz.studies.training.beside_exact import BesideExact, OnRows, drawn_truth
from pfnviz.studies.training.real_rows import AddedPointsSetting, MovedPointsSetting, PointEdits, RemovedRowsSetting
from pfnviz.studies.wording import CANNOT_TELL, counted, number, readable
from pfnviz.truths.responses import REAL

PICTURE_SIZES = (0, 1, 2, 3, 5, 8, 12, 20, 32, 64, 128)  # that the play button goes through
NOISIER_PRIOR = "gp(noise=1)"
EXACT = "exact"  # these two name the arrays and the tables' rows and columns
PREDICTOR = "predictor"
CLOSE = 0.05  # nats; up to this divergence, two distributions count as nearly the same

_MAX_ROWS = 10_000
_KEY_DECIMALS = 10  # the rows enter a store key, which must not depend on a platform's last digit
_SAME_ERROR = 0.25  # an error within this share of the exact posterior's keeps up with it


@dataclass(frozen=True)
class PictureOf:
    """The label of one distribution on the edited data set. The name is `EXACT` or `PREDICTOR`."""

    name: str


@dataclass(frozen=True, kw_only=True)
class Regression(OnSizes):
    """A predicted distribution q of a real response, beside the exact posterior predictive distribution π.

    Under the prior, Y = f(x) + noise, where f is a Gaussian process, and so π is normal and known in closed form.
    The picture has one function from the prior. Its data set holds that function's first `n` rows and the pairs (x, y)
    in `add`, after the edits in `move` and `remove`.

    For each of the `sizes`, the study also draws `datasets` functions, each with a data set, and measures

        E (mean of q - f)²,    E (mean of π - f)²,    E KL(π ‖ q).
    """

    predictor: PredictorSetting = PredictorSetting(f"small_pfn(prior={REAL_PRIOR})")
    prior: PriorSetting = PriorSetting(REAL_PRIOR)
    n: int = fields.whole(8, "Rows in the picture, n", 0, _MAX_ROWS, steps=sorted({*range(21), *PICTURE_SIZES}))
    query: float = fields.real(1.5, "Query", -FARTHEST_X, FARTHEST_X, slider=(-3, 3, 0.05))
    add: AddedPointsSetting = AddedPointsSetting((), "Added rows")
    move: MovedPointsSetting = MovedPointsSetting((), "Moved rows")
    remove: RemovedRowsSetting = RemovedRowsSetting((), "Removed rows")
    sizes: SizesSetting = SizesSetting((2, 8, 32, 128, 512, 2048), fewest_shown=2)
    datasets: int = 100

    takes_real = True

    @classmethod
    def presets(cls) -> Sequence[Self]:
        return [cls(), cls(prior=NOISIER_PRIOR, n=32)]

    @cached_property
    def predictors(self) -> dict[str, Predictor]:
        """The exact posterior and the predictor, which must both give distributions of a real response."""
        if self.prior.response_noise is None:
            raise InputError(f"{PRIORS.spec(self.prior)} is a prior for labels. Give one with noise: {REAL_PRIOR}.")
        self.predictor.check(d=1, classes=REAL)
        if not self.predictor.has_distribution:
            raise InputError(
                f"{self.predictor.title} predicts only a mean, and this study compares whole distributions. "
                "Use a network that was pre-trained on real responses, or measure this predictor with bias_variance."
            )
        return {EXACT: Ppd(self.prior), PREDICTOR: self.predictor}

    @property
    def phrase(self) -> str:
        """How sentences call the predictor. The page has only the default one, so its prior goes without saying."""
        return "the small network" if self.predictor == as_predictor(Regression.predictor) else self.predictor.phrase

    @property
    def edits(self) -> PointEdits:
        return PointEdits(self.add, self.move, self.remove)

    @cached_property
    def function(self) -> Draw:
        """The one behind the picture."""
        return drawn_truth(self.prior, self.seed, 0)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The edited data set. The plan needs it, because the rows themselves are part of the store key."""
        x, y = self.function.datasets(self.seed, [0], self.n)  # [1, n, 1] and [1, n]
        return self.edits.applied(x[0, :, 0], y[0])

    def picture_plan(self) -> Plan:
        """Both distributions on the grid, and then at the query."""
        x = self.rows[["x1"]].to_numpy().round(_KEY_DECIMALS)
        y = self.rows.y.to_numpy().round(_KEY_DECIMALS)
        points = np.vstack([grid(), [self.query]]).round(_KEY_DECIMALS)
        return {PictureOf(name): Work(OnRows(each, x, y, points, self.seed)) for name, each in self.predictors.items()}

    def plan(self) -> Plan:
        tasks = [BesideExact(self.predictors[PREDICTOR], self.prior, n, self.seed) for n in self.sizes]
        return {**self.picture_plan(), **{Cell(PREDICTOR, task.n): Work(task, self.datasets) for task in tasks}}

    def summarize(self, done: Done) -> "RegressionResult | None":
        pictures = _distributions(done)
        if pictures is None:
            return None
        ready = self.so_far({label: arrays for label, arrays in done.items() if isinstance(label, Cell)})
        by_size = {cell.n: arrays for cell, arrays in ready[1].items()} if ready else {}
        return RegressionResult(self, pictures, by_size)


def _distributions(done: Done) -> dict[str, Normal] | None:
    """The picture's two distributions by name, once both are there."""
    by_name = {name: done[PictureOf(name)] for name in (EXACT, PREDICTOR)}
    if not all(by_name.values()):
        return None
    return {name: Normal(arrays["mean"][0], arrays["sd"][0]) for name, arrays in by_name.items()}


class Match(Enum):
    """How near the two distributions are on the picture's rows. It is computed exactly, and is no inference."""

    NO_ROWS = "no rows"
    CLOSE = "nearly the same"
    OTHER_MEAN = "apart, mostly in their means"
    TOO_SURE = "apart, as the predictor's is too narrow"
    TOO_UNSURE = "apart, as the predictor's is too wide"


class Growth(Enum):
    """What the largest sizes do to the predictor's squared error, while that of the exact posterior falls."""

    KEEPS_UP = "it stays near that of the exact posterior"
    LAGS = "it falls, but is larger"
    STOPS = "it no longer falls"
    LARGER = "it is larger, and its course is unclear"
    UNCLEAR = "unclear"


class Conclusion(NamedTuple):
    match: Match
    growth: Growth


@dataclass(frozen=True)
class RegressionResult(StudyResult):
    study: Regression
    pictures: dict[str, Normal]  # by name, on the grid and then at the query
    by_size: Done  # the arrays of `BesideExact` by n, as far as they have come in

    tables = ("table", "curves", "rows")

    def sketch(self, study: Regression, compute: Callable[[Plan], Done | None]) -> Self | None:
        """This result with the picture of `study`, for use during a drag. `compute` gives None for slow work."""
        done = compute(study.picture_plan())
        pictures = _distributions(done) if done else None
        return replace(self, study=study, pictures=pictures) if pictures else None

    def on_grid(self, name: str) -> Normal:
        mean, sd = self.pictures[name]
        return Normal(mean[:-1], sd[:-1])

    def at_query(self, name: str) -> Normal:
        mean, sd = self.pictures[name]
        return Normal(mean[-1], sd[-1])

    def estimate(self, name: str, n: int) -> Estimate:
        """At size n: the squared error of `EXACT` or of `PREDICTOR`, the latter's "excess", or the "divergence"."""
        arrays = self.by_size[n]
        return estimates.mean(arrays[PREDICTOR] - arrays[EXACT] if name == "excess" else arrays[name])

    @cached_property
    def table(self) -> pd.DataFrame:
        """At each size, the two squared errors, their difference, and the divergence."""
        quantities = (EXACT, PREDICTOR, "excess", "divergence")
        rows = [(quantity, n, self.estimate(quantity, n)) for quantity in quantities for n in self.by_size]
        return estimates.table(rows, "quantity", "n")

    @cached_property
    def curves(self) -> pd.DataFrame:
        """On the grid, the true function, and each distribution's mean, standard deviation and central 95%."""
        columns = {"truth": self.study.function.p1(grid())}
        for name in self.pictures:
            normal = self.on_grid(name)
            parts = zip(("mean", "sd", "low", "high"), (*normal, *normal.band), strict=True)
            columns |= {f"{name}_{part}": values for part, values in parts}
        return feature_frame(grid()).assign(**columns)

    @property
    def rows(self) -> pd.DataFrame:
        """The data set, after its edits."""
        return self.study.rows

    @property
    def divergence(self) -> float:
        """KL(π ‖ q) on the picture's rows, as a mean over x."""
        return _over_x(self.on_grid(EXACT).divergence(self.on_grid(PREDICTOR)))

    @property
    def distance(self) -> float:
        """Between the two means in the picture, as a root mean square over x."""
        return _over_x((self.on_grid(EXACT).mean - self.on_grid(PREDICTOR).mean) ** 2) ** 0.5

    @property
    def width_ratio(self) -> float:
        """The width of the predictor's band over that of the exact one, as a geometric mean over x."""
        return float(np.exp(_over_x(np.log(self.on_grid(PREDICTOR).sd / self.on_grid(EXACT).sd))))

    @cached_property
    def conclusion(self) -> Conclusion:
        return Conclusion(self._match(), self._growth())

    def _match(self) -> Match:
        if self.rows.empty:
            return Match.NO_ROWS
        if self.divergence <= CLOSE:
            return Match.CLOSE
        exact = self.on_grid(EXACT)
        with_right_mean = Normal(exact.mean, self.on_grid(PREDICTOR).sd)
        if _over_x(exact.divergence(with_right_mean)) < self.divergence / 2:
            return Match.OTHER_MEAN
        return Match.TOO_SURE if self.width_ratio < 1 else Match.TOO_UNSURE

    def _growth(self) -> Growth:
        if len(self.by_size) < 2 or min(len(arrays[EXACT]) for arrays in self.by_size.values()) < FEWEST_DATASETS:
            return Growth.UNCLEAR
        sizes = trends.last_stretch(list(self.by_size))
        exact, own = ([self.estimate(name, n) for n in sizes] for name in (EXACT, PREDICTOR))
        if decisions.trend(sizes, exact) is not Trend.FALLS:
            return Growth.UNCLEAR
        match decisions.by_ratio(own[-1], exact[-1], margin=_SAME_ERROR, exact=True):
            case Comparison.ABOUT_EQUAL:
                return Growth.KEEPS_UP
            case Comparison.HIGHER:
                slope = decisions.against(estimates.slope(sizes, own), -decisions.SLOPE_MARGIN, margin=0, exact=True)
                return {Comparison.LOWER: Growth.LAGS, Comparison.HIGHER: Growth.STOPS}.get(slope, Growth.LARGER)
            case Comparison.LOWER | Comparison.UNCLEAR:  # it cannot be lower
                return Growth.UNCLEAR

    @property
    def answer(self) -> str:
        return f"{self._match_in_words()} {self._growth_in_words()}"

    def _match_in_words(self) -> str:
        phrase = self.study.phrase
        distance = f"the mean from {phrase} is typically {number(self.distance)} away from the exact one"
        band = f"its band is {number(self.width_ratio)} times as wide as the exact one"
        match self.conclusion.match:
            case Match.NO_ROWS:
                return "With no rows there is nothing to learn from, and the exact band shows the prior alone."
            case Match.CLOSE:
                return f"On these rows it nearly can: {distance}."
            case Match.OTHER_MEAN:
                return f"Not on these rows: {distance}."
            case Match.TOO_SURE:
                return f"On these rows {phrase} is too sure: {band}."
            case Match.TOO_UNSURE:
                return f"On these rows {phrase} is too unsure: {band}."

    def _growth_in_words(self) -> str:
        phrase = self.study.phrase
        if self.conclusion.growth is Growth.UNCLEAR:
            return f"{CANNOT_TELL} whether {phrase} keeps up with the exact posterior as rows are added."
        n = max(self.by_size)
        rows = counted(n, "row")
        ratio = number(self.estimate(PREDICTOR, n).value / self.estimate(EXACT, n).value)
        ends = f"with {rows} has {ratio} times the exact squared error"
        match self.conclusion.growth:
            case Growth.KEEPS_UP:
                return f"With {rows}, the exact posterior is still learning, and {phrase} keeps up with it."
            case Growth.LAGS:
                return f"As rows are added, both keep learning, but {phrase} lags, and {ends}."
            case Growth.STOPS:
                return f"As rows are added, the exact posterior keeps learning, but {phrase} stops, and {ends}."
            case Growth.LARGER:
                return f"As rows are added, the exact posterior keeps learning, but {phrase} falls behind, and {ends}."

    @property
    def findings(self) -> list[str]:
        sentences = [self._growth_in_words()]
        if not self.rows.empty:
            sentences.insert(
                0,
                f"Given the picture's {counted(len(self.rows), 'row')}, the divergence of {self.study.phrase} from "
                f"the exact posterior is {number(self.divergence)} nats, and their means differ by "
                f"{number(self.distance)}, as a root mean square over x.",
            )
        return sentences

    @property
    def numbers(self) -> pd.DataFrame:
        """The two distributions at the query, and then the errors at the largest size."""
        own = self.study.phrase
        rows: list[tuple[str, object]] = []
        for name, words in ((EXACT, "the exact posterior"), (PREDICTOR, own)):
            mean, sd = self.at_query(name)
            rows += [(f"Mean at the query, from {words}", f"{mean:z.3f}".replace("-", "−"))]
            rows += [(f"Standard deviation at the query, from {words}", f"{sd:.3f}")]
        rows.append(("Divergence on the picture's rows, in nats", number(self.divergence)))
        if self.by_size:
            n = max(self.by_size)
            for name, words in ((EXACT, "the exact posterior"), (PREDICTOR, own)):
                error = self.estimate(name, n)
                written = estimates.plus_minus(error.value, error.margin)
                rows.append((f"Squared error of {words} with {counted(n, 'row')}, ± 95% interval", written))
        return readable(pd.DataFrame(rows, columns=["quantity", "number"]))


def _over_x(values: Floats) -> float:
    """The mean over a standard normal x, of `values` on the grid."""
    return float(np.average(values, weights=np.exp(GAUSSIAN_LINE.log_density(grid()))))


STUDY = Regression
