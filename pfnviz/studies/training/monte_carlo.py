"""The error from pre-training on only m data sets (section 4 and Appendix B)."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy.special import expit

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.seeds import stream
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.priors.newton import fit_logistic
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.verdicts import Judgement, within
from pfnviz.studies import fields, wording
from pfnviz.studies.base import StudyResult, common_datasets
from pfnviz.studies.setting_types import SizesSetting
from pfnviz.studies.settings import OnSizes
from pfnviz.studies.training.cell_model import CellModel

_PARAMETERS = 2
_BLOCK = 100  # data sets are drawn this many at a time, so that the first m are shared by every larger m
_ROOT_RATE = -0.5
_RATE_MARGIN = 0.1  # slopes this near to the root rate count as equal to it


@dataclass(frozen=True)
class Fits:
    """The task whose index r is run r of pre-training, on m data sets.

    For each index it returns `theta` [2], the maximizer of objective (4). A data set matters only through
    its state and its query's label, so drawing m data sets is drawing multinomial counts of those pairs.
    """

    model: CellModel
    m: int
    seed: int

    stored_name = "studies.monte_carlo.Fits"
    stored_version: ClassVar[int] = 1

    def __call__(self, indices: range) -> Arrays:
        design, probability, ppd = self.model.states
        joint = np.concatenate([probability * ppd, probability * (1 - ppd)])  # [2 S]: label 1, then label 0
        block_sizes = np.diff([*range(0, self.m, _BLOCK), self.m])
        counts = []
        for index in indices:
            by_block = stream(self.seed, "prior", index).multinomial(block_sizes, joint)  # [blocks, 2 S]
            counts.append(by_block.sum(axis=0))
        ones, zeros = np.split(np.array(counts, dtype=float), 2, axis=1)  # each [runs, S]
        theta, _ = fit_logistic(design, ones, ones + zeros)
        return {"theta": theta}

    def seconds(self, count: int) -> float:
        return 2e-3 + count * self.model.n**2 * (1e-6 + self.m * 3e-10)


@dataclass(frozen=True)
class FitsOn:
    """The label of the runs of pre-training on m data sets."""

    m: int


@dataclass(frozen=True, kw_only=True)
class MonteCarlo(OnSizes):
    """How the pre-trained parameter scatters around the best one (section 4, Theorems B.1 and B.2).

    Pre-training on m data sets gives theta, and infinitely many would give theta*. In distribution,

        sqrt(m) (theta - theta*)  ->  N(0, I^-1 V I^-1).

    The study checks this on a `CellModel`, whose prior is Beta(`a`, `b`) and whose data sets have `n` rows.
    Here `sizes` are the Monte-Carlo sizes m, and `datasets` is the number of runs of pre-training.
    """

    a: float = fields.real(1.0, "Prior's weight on class 1, a", 0.5, 5, slider=(0.5, 5, 0.5))
    b: float = fields.real(2.0, "Prior's weight on class 0, b", 0.5, 5, slider=(0.5, 5, 0.5))
    n: int = fields.whole(12, "Rows in a data set, n", 4, 40, steps=(4, 8, 12, 20, 40))
    sizes: SizesSetting = SizesSetting((200, 400, 800, 1600, 3200, 6400), "Data sets in pre-training, m")
    datasets: int = fields.datasets(1000, "Runs of pre-training")

    smallest_size = 100

    @cached_property
    def model(self) -> CellModel:
        return CellModel(float(self.a), float(self.b), int(self.n))

    def plan(self) -> Plan:
        return {FitsOn(m): Work(Fits(self.model, m, self.seed), self.datasets) for m in self.sizes}

    def summarize(self, done: Done) -> "MonteCarloResult | None":
        ready = common_datasets(done)
        if not ready:
            return None
        return MonteCarloResult(self, {label.m: arrays["theta"] for label, arrays in ready.items()})


@dataclass(frozen=True)
class MonteCarloResult(StudyResult):
    """The pre-trained parameters, compared with what the theorems say of them."""

    study: MonteCarlo
    thetas: dict[int, Floats]  # by m, each [runs, 2]

    tables = ("table", "fits")

    def scaled_errors(self, m: int) -> Floats:
        """sqrt(m) (theta - theta*), as [runs, 2]."""
        return m**0.5 * (self.thetas[m] - self.study.model.optimum.theta)

    def error(self, m: int) -> Estimate:
        """The root mean square of |theta - theta*|."""
        squared_lengths = (self.scaled_errors(m) ** 2).sum(axis=1) / m
        return estimates.combine(np.sqrt, estimates.mean(squared_lengths))

    @property
    def slope(self) -> Estimate | None:
        """The log-log slope of the error against m, which Theorem B.1 puts at -1/2."""
        errors = [self.error(m) for m in self.study.sizes]
        return estimates.slope(self.study.sizes, errors)

    @property
    def sandwich_ratio(self) -> Estimate:
        """Half the mean squared Mahalanobis length of the errors at the largest m. Theorem B.1 puts it at 1."""
        errors = self.scaled_errors(self.study.sizes[-1])
        precision = np.linalg.inv(self.study.model.optimum.sandwich)
        squared_lengths = ((errors @ precision) * errors).sum(axis=1)
        return estimates.mean(squared_lengths / _PARAMETERS)

    @property
    def prediction_ratio(self) -> Estimate:
        """The predictions' mean squared error at the largest m, over what Theorem B.2 gives.

        In a state with the design row z, the delta method gives sqrt(m) (q_theta - q) the variance
        (q (1 - q))^2 z' sandwich z, where q is the prediction under theta*.
        """
        design, probability, _ = self.study.model.states
        optimum = self.study.model.optimum
        q = expit(design @ optimum.theta)  # [S]
        logit_variances = ((design @ optimum.sandwich) * design).sum(axis=1)
        limit = probability @ ((q * (1 - q)) ** 2 * logit_variances)

        m = self.study.sizes[-1]
        predictions = expit(self.thetas[m] @ design.T)  # [runs, S]
        scaled_squares = m * (predictions - q) ** 2
        return estimates.mean(scaled_squares @ probability / limit)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The root mean square error of theta at each m, beside the one that the sandwich gives."""
        table = estimates.table([(m, self.error(m)) for m in self.study.sizes], "m")
        total_variance = np.trace(self.study.model.optimum.sandwich)
        return table.assign(sandwich=np.sqrt(total_variance / table.m))

    @property
    def fits(self) -> pd.DataFrame:
        """The parameter from every run, at each m."""
        frames = [pd.DataFrame(theta, columns=["theta1", "theta2"]).assign(m=m) for m, theta in self.thetas.items()]
        return pd.concat(frames, ignore_index=True)

    @property
    def has_root_rate(self) -> Judgement:
        """Whether the `slope` is near −1/2."""
        return within("the slope of the error", self.slope, _ROOT_RATE - _RATE_MARGIN, _ROOT_RATE + _RATE_MARGIN)

    @property
    def conclusion(self) -> Comparison:
        """The `slope` against −1/2. A lower slope is a faster fall."""
        return decisions.against(self.slope, _ROOT_RATE, margin=_RATE_MARGIN)

    @property
    def answer(self) -> str:
        m = self.study.sizes[-1]
        error = self.error(m).value
        share = error / np.linalg.norm(self.study.model.optimum.theta)
        level = (
            f"The trained weights come out partly random: with {m:,} data sets, they miss the best ones by about "
            f"{wording.number(error)}, or {wording.percent(share)} of their size."
        )
        match self.conclusion:
            case Comparison.ABOUT_EQUAL:
                return f"{level} Four times as many data sets about halve that error."
            case Comparison.LOWER:
                return f"{level} At these sizes, four times as many data sets more than halve that error."
            case Comparison.HIGHER:
                return f"{level} At these sizes, four times as many data sets do not halve that error."
            case Comparison.UNCLEAR:
                return f"{level} {wording.CANNOT_TELL} how fast more data sets lower that error."

    @property
    def numbers(self) -> pd.DataFrame:
        table = self.table.rename(columns={"m": "data sets in pre-training", "sandwich": "error in theory"})
        return wording.readable(table, "error of the parameter")

    @property
    def findings(self) -> list[str]:
        sentences = []
        slope = self.slope
        if slope is not None:
            sentences.append(f"The error of θ has slope {slope:.2f} against m.")
        sentences.append(
            f"At m = {self.study.sizes[-1]:,}, the squared error of θ is {self.sandwich_ratio:.2f} times the "
            f"sandwich's, and that of the predictions {self.prediction_ratio:.2f} times the delta method's."
        )
        return sentences


STUDY = MonteCarlo
