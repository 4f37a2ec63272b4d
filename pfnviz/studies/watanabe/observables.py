"""The post's observables on one data set."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays, Floats
from pfnviz.bayes.recipe import NAMES, REMAINDERS
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.studies import fields, wording
from pfnviz.studies.base import Study, StudyResult
from pfnviz.studies.watanabe.fits import ALPHAS, FirstFit, PowerMeans, line_of_rows, posterior_sizes
from pfnviz.studies.watanabe.frames import parameter_frame, without_index_axis
from pfnviz.studies.watanabe.settings import FamilySetting

SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048)  # that the page's slider and its play button go through
_SMALLEST_ERROR = 1e-12  # a finding claims no more accuracy than this
_CLOSE_SHARE = 0.2  # WAIC stands in well for leave-one-out if it leaves this share of the training loss's gap


@dataclass(frozen=True, kw_only=True)
class ObservablesStudy(Study):
    """The free energy, the four losses and the α-predictive of one data set of `n` rows.

    This follows the post's section "Normalized Variables". The α-predictive is (E_w p(x | w)^α)^(1/α), where
    E_w is the posterior mean. `bayes.recipe` has the formulas of the observables.
    """

    family: FamilySetting = FamilySetting("normal_mean")
    n: int = fields.whole(4, "Rows, n", 1, 100_000, steps=SIZES)
    alpha: float = fields.real(-1.0, "Power α", -1, 4, slider=(-1, 4, 0.1))

    def plan(self) -> Plan:
        return {
            "fit": Work(FirstFit(self.family, self.n, self.seed)),
            "predictive": Work(PowerMeans(self.family, self.n, self.seed, float(self.alpha))),
        }

    def summarize(self, done: Done) -> "ObservablesStudyResult | None":
        if not all(done.values()):
            return None
        alpha_predictive, bayes_predictive = without_index_axis(done["predictive"])["density"]
        return ObservablesStudyResult(self, without_index_axis(done["fit"]), alpha_predictive, bayes_predictive)


class Waic(Enum):
    """How WAIC stands in for leave-one-out on this one data set. It is computed exactly, and is no inference."""

    CLOSE = "close"
    OFF = "off"


@dataclass(frozen=True)
class ObservablesStudyResult(StudyResult):
    """The observables of the data set, with its posterior, its predictives and its generating functions."""

    study: ObservablesStudy
    arrays: Arrays  # those of `FirstFit`
    alpha_predictive: Floats  # along `line_of_rows`
    bayes_predictive: Floats

    tables = ("table", "posterior", "predictive", "generating", "rows")

    @cached_property
    def values(self) -> dict[str, float]:
        """Each observable, by its letter."""
        return dict(zip(NAMES, self.arrays["values"][:, 0], strict=True))

    @cached_property
    def baselines(self) -> dict[str, float]:
        """What normalizing takes from each observable."""
        return dict(zip(NAMES, self.arrays["values"][:, 1], strict=True))

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each observable, raw and normalized. The marginal likelihood Z underflows, so its logarithm -F is given."""
        normalized = {quantity: self.values[quantity] - self.baselines[quantity] for quantity in NAMES}
        rows = [(quantity, name, self.values[quantity], normalized[quantity]) for quantity, name in NAMES.items()]
        rows.append(("log Z", "log marginal likelihood", -self.values["F"], -normalized["F"]))
        return pd.DataFrame(rows, columns=["quantity", "name", "value", "normalized"])

    @property
    def rows(self) -> pd.DataFrame:
        """The data set."""
        x = self.study.family.dataset(self.study.seed, 0, self.study.n)
        return pd.DataFrame(x, columns=["x1", "x2"][: x.shape[1]])

    @cached_property
    def posterior(self) -> pd.DataFrame:
        """The posterior's density on a grid as rows arrive. With all n rows, there are also L_n and K_n."""
        n = self.study.n
        grid = parameter_frame(self.study.family.grid)
        parts = []
        for size, density in zip(posterior_sizes(n), self.arrays["density"], strict=True):
            parts.append(grid.assign(n=size, density=density))
        total_loss = -self.arrays["total"]  # n L_n(w)
        total_loss_at_w0 = self.baselines["F"]
        parts[-1] = parts[-1].assign(L_n=total_loss / n, K_n=(total_loss - total_loss_at_w0) / n)
        return pd.concat(parts, ignore_index=True)

    @property
    def drawn_mass(self) -> float:
        """The last posterior's mass on the grid. It is far from 1 if the mass is off the grid or between its points."""
        last_density = self.arrays["density"][-1]
        return float(last_density.mean() * self.study.family.widths.prod())

    @property
    def predictive(self) -> pd.DataFrame:
        """The densities of the truth, the Bayes predictive and the α-predictive."""
        x = line_of_rows(self.study.family)
        return pd.DataFrame(
            {
                "x1": x[:, 0],
                "truth": np.exp(self.study.family.log_truth(x)),
                "bayes": self.bayes_predictive,
                "alpha": self.alpha_predictive,
            }
        )

    @cached_property
    def generating(self) -> pd.DataFrame:
        """𝒢 and 𝒯, with their slopes at zero and their second-order expansions."""
        parts = []
        for index, function in enumerate(("G", "T")):
            slope, bend = self.arrays["derivatives"][index]
            columns = {
                "function": function,
                "alpha": ALPHAS,
                "value": self.arrays["cgfs"][index],
                "slope": slope,
                "expansion": slope * ALPHAS + bend * ALPHAS**2 / 2,
            }
            parts.append(pd.DataFrame(columns))
        return pd.concat(parts, ignore_index=True)

    @property
    def optimism(self) -> float:
        """How far the training loss lies below the leave-one-out loss."""
        return self.values["C"] - self.values["T"]

    @property
    def miss(self) -> float:
        """How far WAIC lies from the leave-one-out loss."""
        return abs(self.values["C"] - self.values["W"])

    @property
    def conclusion(self) -> Waic:
        return Waic.CLOSE if self.miss <= _CLOSE_SHARE * self.optimism + _SMALLEST_ERROR else Waic.OFF

    @property
    def answer(self) -> str:
        opening = "WAIC is the training loss plus a penalty that should bring it up to the leave-one-out loss."
        rows = wording.counted(self.study.n, "row")
        gaps = (
            f"the training loss is {wording.number(self.optimism)} below the leave-one-out loss, and WAIC misses it by"
        )
        match self.conclusion:
            case Waic.CLOSE:
                return f"{opening} With {rows} that works: {gaps} only {wording.number(self.miss)}."
            case Waic.OFF:
                return f"{opening} With {rows} that works poorly: {gaps} {wording.number(self.miss)}."

    @property
    def numbers(self) -> pd.DataFrame:
        table = self.table.rename(columns={"quantity": "symbol"})
        return table.assign(value=table.value.map("{:z.4f}".format), normalized=table.normalized.map("{:z.4f}".format))

    @property
    def findings(self) -> list[str]:
        values = self.values
        remainders = dict(zip(REMAINDERS, self.arrays["remainders"], strict=True))
        wbic = f", and WBIC is {values['WBIC']:.3f}" if self.study.n > 1 else ""
        error = max(self.arrays["error"], _SMALLEST_ERROR)
        return [
            f"At n = {self.study.n:,}, in nats per row: training loss T = {values['T']:.4f}, leave-one-out C = "
            f"{values['C']:.4f}, WAIC W = {values['W']:.4f} and generalization loss G = {values['G']:.4f}.",
            f"The free energy is {values['F']:.3f}{wbic}. The functional variance is {values['V']:.3f}.",
            f"The second-order expansions miss G by {remainders['G']:.2g}, T by {remainders['T']:.2g} "
            f"and C by {remainders['C']:.2g}. C − W is {remainders['C − W']:.2g}.",
            f"The last refinement of the quadrature moved these by at most {error:.0e}.",
        ]


STUDY = ObservablesStudy
