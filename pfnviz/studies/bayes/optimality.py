"""On data from the prior, nothing has a lower log loss than its PPD (Theorem 2.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.arrays import Floats
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Predictor
from pfnviz.predictors.ppd import Ppd
from pfnviz.priors.base import TractablePrior
from pfnviz.stats import decisions, estimates
from pfnviz.stats.decisions import Comparison
from pfnviz.stats.estimates import Estimate
from pfnviz.stats.losses import log_loss
from pfnviz.studies import fields, wording
from pfnviz.studies.base import Cell, StudyResult
from pfnviz.studies.setting_types import PredictorsSetting, PriorSetting, Setting, SizesSetting
from pfnviz.studies.settings import OnPredictors, OnSizes
from pfnviz.studies.tasks.predictions import PriorPredictions

_SAME_LOSS = 1e-4  # nats; log losses that differ by less are about equal


class ChampionSetting(Setting[object, Predictor]):
    """A predictor. None stands for the PPD of the study's prior."""

    label = "Predictor to beat"
    takes = "a predictor or its spec; by default the prior's PPD"

    def convert(self, given: object, study: "Optimality") -> Predictor:
        if given is None:
            return Ppd(study.prior)
        return as_predictor(given)


@dataclass(frozen=True)
class ChampionAt:
    """The label of the champion's predictions from n rows. A rival's label is a `Cell`."""

    n: int


@dataclass(frozen=True, kw_only=True)
class Optimality(OnSizes, OnPredictors):
    """The log loss of rival `predictors` against that of a `champion`, on data from the prior (Theorem 2.2).

    Each data set D comes from its own draw of the prior, as does its query (X, Y). The loss of a predictor q is

        -E log q(Y | X, D).

    The theorem says that the prior's PPD has the least loss at every size, so the PPD is the default
    champion. A rival's excess loss is then E KL(PPD || rival).
    """

    prior: PriorSetting = PriorSetting("gp", offered=("gp", "histogram", "logistic"))
    predictors: PredictorsSetting = PredictorsSetting(
        ("pfn", "ppd(histogram)", "ppd(logistic)", "window(bandwidth=0.5, pseudo_count=1)"), "Rivals"
    )
    champion: ChampionSetting = ChampionSetting(None)
    sizes: SizesSetting = SizesSetting((2, 8, 32, 128, 512))
    datasets: int = fields.datasets(200, "Draws from the prior")

    @property
    def champion_is_bayes(self) -> bool:
        """Whether the champion is the prior's own PPD, of which the theorem speaks."""
        return isinstance(self.prior, TractablePrior) and self.champion == Ppd(self.prior)

    def plan(self) -> Plan:
        plan: dict[ChampionAt | Cell, Work] = {}
        for n in self.sizes:
            plan[ChampionAt(n)] = self._predictions(self.champion, n)
        for name, rival in self.predictors.items():
            for n in self.sizes:
                plan[Cell(name, n)] = self._predictions(rival, n)
        return plan

    def _predictions(self, predictor: Predictor, n: int) -> Work:
        return Work(PriorPredictions(predictor, self.prior, n, self.seed), self.datasets)

    def summarize(self, done: Done) -> "OptimalityResult | None":
        ready = self.so_far(done)
        if not ready:
            return None
        return OptimalityResult(*ready)


@dataclass(frozen=True)
class OptimalityResult(StudyResult):
    """How far each rival's log loss lies above the champion's, paired over data sets."""

    study: Optimality
    done: Done

    def _losses(self, labels: Sequence[ChampionAt | Cell]) -> Floats:
        """The log loss [data sets], averaged over the queries and then over the work with these labels."""
        losses = []
        for label in labels:
            arrays = self.done[label]
            by_query = log_loss(arrays["p0"], arrays["p1"])  # [data sets, queries]
            losses.append(by_query.mean(axis=1))
        return np.mean(losses, axis=0)

    def _champion_losses(self, sizes: Sequence[int]) -> Floats:
        return self._losses([ChampionAt(n) for n in sizes])

    def excess(self, name: str, sizes: Sequence[int]) -> Estimate:
        """The rival's log loss minus the champion's, averaged over `sizes`."""
        rival_losses = self._losses([Cell(name, n) for n in sizes])
        return estimates.mean(rival_losses - self._champion_losses(sizes))

    @cached_property
    def table(self) -> pd.DataFrame:
        """The excess log loss of each rival at each size, in nats."""
        rows = []
        for name in self.study.predictors:
            for n in self.study.sizes:
                rows.append((name, n, self.excess(name, [n])))
        return estimates.table(rows, "predictor", "n")

    @cached_property
    def comparisons(self) -> dict[str, Comparison]:
        """Each rival's log loss against the champion's, averaged over the sizes."""
        rivals = self.study.predictors
        excess = {name: self.excess(name, self.study.sizes) for name in rivals}
        return {
            name: decisions.against(excess[name], 0, margin=_SAME_LOSS, among=len(rivals), exact=True)
            for name in rivals
        }

    @property
    def conclusion(self) -> Comparison:
        """How the best rival compares. It is higher only if every rival is."""
        by_precedence = (Comparison.LOWER, Comparison.UNCLEAR, Comparison.ABOUT_EQUAL, Comparison.HIGHER)
        return min(self.comparisons.values(), key=by_precedence.index)

    @property
    def answer(self) -> str:
        study = self.study
        deciding = [name for name, comparison in self.comparisons.items() if comparison is self.conclusion]
        excess = {name: self.excess(name, study.sizes).value for name in deciding}
        best = min(excess, key=excess.__getitem__)
        rival = study.phrase(best)
        champion = "Bayes" if study.champion_is_bayes else study.champion.phrase
        gap = wording.number(abs(excess[best]))
        match self.conclusion:
            case Comparison.HIGHER:
                return (
                    f"No rival here beats {champion}. The closest is {rival}, whose log loss is higher by {gap} "
                    "on average over the sizes of data set."
                )
            case Comparison.ABOUT_EQUAL:
                return f"No rival here beats {champion}, but {rival} does about equally well."
            case Comparison.LOWER if study.champion_is_bayes:
                return (
                    f"In this run, {rival} has a log loss that is {gap} below that of Bayes. By the theorem, that "
                    "can only be chance or an error in computing the posterior."
                )
            case Comparison.LOWER:
                return (
                    f"Here {champion} takes the place of Bayes, and is beaten. On average over the sizes of data set, "
                    f"the log loss of {rival} is lower by {gap}."
                )
            case Comparison.UNCLEAR:
                return (
                    f"{wording.CANNOT_TELL} whether {rival} is better or worse than {champion}. No rival clearly wins."
                )

    @property
    def numbers(self) -> pd.DataFrame:
        study = self.study
        rows = [(study.title(name), self.excess(name, study.sizes)) for name in study.predictors]
        return wording.readable(estimates.table(rows, "rival"), "extra log loss, averaged over the sizes")

    @property
    def findings(self) -> list[str]:
        study = self.study
        champion_loss = estimates.mean(self._champion_losses(study.sizes))
        sentences = [f"Averaged over the sizes, {study.champion.phrase} has log loss {champion_loss:.3f}."]
        for name in study.predictors:
            sentences.append(f"{study.title(name)} exceeds that by {self.excess(name, study.sizes):.3f}.")
        return sentences


STUDY = Optimality
