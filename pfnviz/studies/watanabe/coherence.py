"""How Bayesian a predictor is, by the laws that a posterior predictive obeys."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.engine.work import Done, Plan, Work
from pfnviz.predictors.small_pfn import SMALL_PRIORS
from pfnviz.priors import PRIORS
from pfnviz.stats import estimates
from pfnviz.stats.estimates import Estimate
from pfnviz.studies import fields, wording
from pfnviz.studies.base import StudyResult, common_datasets
from pfnviz.studies.setting_types import PredictorsSetting, PriorSetting
from pfnviz.studies.settings import OnPredictors, Repeated
from pfnviz.studies.watanabe.coherence_checks import CoherenceChecks

LOSSES = ("training", "leave-one-out", "generalization", "one-step")
CHECKS = {
    "order": "Spread over row orders",
    "martingale": "Drift (martingale gap)",
    "duplication": "Effect of duplicating",
}

_BROKEN_LAWS = {"order": "row order matters", "martingale": "no martingale"}
_ROUNDING = 1e-6  # a check's mean below this counts as zero
_SMALLEST_SHARE = 1e-4  # a martingale gap is compared with a typical update only if it is a larger share of one
_HYPOTHESIS = (
    "The laws of row order and of the martingale hold for a prior under which the features say nothing about "
    "P(Y=1 | x), as Remark 2.1 of the paper assumes. Under another prior, even an exact posterior can break them."
)
_FAULTS_IN_WORDS = {
    "order": "scores the same rows differently in another order",
    "martingale": "drifts when it is fed labels drawn from its own predictions",
    "duplication": "does not notice when every row is given twice",
}


@dataclass(frozen=True, kw_only=True)
class Coherence(OnPredictors, Repeated):
    """Three checks of each predictor q, on data sets D of `n` rows that are drawn from `prior`.

    The checks are in neither source. They apply the post's free energy F to the paper's posterior predictive
    distribution (PPD). An exact PPD has these properties, if under its prior the features say nothing about
    p(y | x) (Remark 2.1):

    order        -Σ_i log q(y_i | x_i, the rows before i) = F, in each of the random `orders` of the rows.
    martingale   E q(y | x, D and one more row) = q(y | x, D), if that row's label is drawn from q.
    duplication  Giving every row twice squares the likelihood, so the prediction moves.

    Under other priors, such as the bundled network's, a row's features are evidence too. Then even an exact PPD can
    fail the first two checks.

    By default the predictors are the prior's PPD, the small network trained on that prior, and the bundled network.
    """

    predictors: PredictorsSetting = PredictorsSetting(None, help="`None` gives the PPD and the networks.")
    prior: PriorSetting = PriorSetting("histogram")
    n: int = fields.whole(24, "Rows, n", 2, 1000, steps=(2, 4, 8, 16, 24, 32, 64, 128))
    orders: int = fields.whole(8, "Orders of the rows", 2, 1000, steps=(2, 4, 8, 16, 32))
    datasets: int = 100

    def default_predictors(self) -> tuple[str, ...]:
        return self.predictors_for(PRIORS.spec(self.prior))

    @staticmethod
    def predictors_for(prior: str) -> tuple[str, ...]:
        """The specs of the default predictors, given the prior's spec. Only some priors have a small PFN."""
        if prior in SMALL_PRIORS:
            return (f"ppd({prior})", f"small_pfn(prior={prior})", "pfn")
        return (f"ppd({prior})", "pfn")

    def plan(self) -> Plan:
        plan = {}
        for name, predictor in self.predictors.items():
            task = CoherenceChecks(predictor, self.prior, self.n, self.seed, self.orders)
            plan[name] = Work(task, self.datasets)
        return plan

    def summarize(self, done: Done) -> "CoherenceResult | None":
        ready = common_datasets(done)
        return CoherenceResult(self, ready) if ready else None


class Conduct(Enum):
    """What the checks show of one predictor. The laws are identities, so one data set can show a breach."""

    KEEPS_LAWS = "keeps all three laws"
    UNMOVED = "no row moves it, so the laws say nothing"
    BREAKS_LAWS = "breaks a law"
    APPROXIMATE = "breaks a law, but rests on an approximate posterior"


@dataclass(frozen=True)
class CoherenceResult(StudyResult):
    """In the methods, `name` is a predictor's name and `quantity` is one of the arrays of `CoherenceChecks`."""

    study: Coherence
    done: Done

    tables = ("table", "differences", "orders")

    @property
    def reference(self) -> str:
        """The name of the first predictor, with which the others are compared."""
        return next(iter(self.done))

    def mean(self, name: str, quantity: str) -> Estimate:
        return estimates.mean(self.done[name][quantity])

    def difference(self, name: str, quantity: str) -> Estimate:
        """The mean less that of the first predictor, paired over data sets."""
        return estimates.mean(self.done[name][quantity] - self.done[self.reference][quantity])

    @cached_property
    def table(self) -> pd.DataFrame:
        """The mean of each loss and check, and the size of a typical update."""
        rows = []
        for name in self.done:
            for quantity in (*LOSSES, *CHECKS, "update"):
                rows.append((name, quantity, self.mean(name, quantity)))
        return estimates.table(rows, "predictor", "quantity")

    @property
    def differences(self) -> pd.DataFrame:
        """Each loss less the first predictor's, paired over data sets."""
        rows = []
        for name in list(self.done)[1:]:
            for quantity in LOSSES:
                rows.append((name, quantity, self.difference(name, quantity)))
        return estimates.table(rows, "predictor", "quantity")

    @property
    def orders(self) -> pd.DataFrame:
        """The sum of one-step log losses, by data set and order."""
        rows = []
        for name, arrays in self.done.items():
            for (dataset, order), total in np.ndenumerate(arrays["sums"]):
                rows.append((name, dataset, order, total))
        return pd.DataFrame(rows, columns=["predictor", "dataset", "order", "sum"])

    def broken_laws(self, name: str) -> list[str]:
        """The checks that the predictor fails. For duplicates, zero is the failure."""
        broken = [check for check in ("order", "martingale") if self._is_positive(name, check)]
        return broken if self._is_positive(name, "duplication") else [*broken, "duplication"]

    def conduct(self, name: str) -> Conduct:
        predictor = self.study.predictors[name]
        broken = self.broken_laws(name)
        if not broken:
            return Conduct.KEEPS_LAWS
        if broken == ["duplication"] and not self._is_positive(name, "update"):
            return Conduct.UNMOVED
        if predictor.approximation:
            return Conduct.APPROXIMATE
        return Conduct.BREAKS_LAWS

    @property
    def subject(self) -> str:
        """The name of the predictor of which the answer speaks: the first that is not a posterior, if there is one."""
        return next((name for name in self.done if not self.study.predictors[name].is_posterior), self.reference)

    @property
    def conclusion(self) -> Conduct:
        return self.conduct(self.subject)

    @property
    def answer(self) -> str:
        name = self.subject
        phrase = self.study.phrase(name)
        faults = wording.listed([_FAULTS_IN_WORDS[check] for check in self.broken_laws(name)])
        is_blind = "duplication" in self.broken_laws(name)
        match self.conclusion:
            case Conduct.KEEPS_LAWS:
                laws = "those of row order, of no drift, and of duplicated rows"
                return f"On these data sets, {phrase} keeps all three laws: {laws}."
            case Conduct.UNMOVED:
                return f"{wording.CANNOT_TELL}, as no row moves {phrase}. Nor would one move a certain posterior."
            case Conduct.APPROXIMATE:
                return f"{wording.CANNOT_TELL}, as {phrase} is computed only approximately. As computed, it {faults}."
            case Conduct.BREAKS_LAWS if is_blind and self.study.predictors[name].is_bundled_network:
                # The other two laws need not hold under its prior.
                return f"No. Unlike a posterior, {phrase} {_FAULTS_IN_WORDS['duplication']}."
            case Conduct.BREAKS_LAWS:
                return f"No. Unlike an exact posterior that learns from the labels, {phrase} {faults}."

    @property
    def numbers(self) -> pd.DataFrame:
        checks = self.table[self.table.quantity.isin(CHECKS)]
        checks = checks.assign(quantity=checks.quantity.map(CHECKS))
        is_zero = checks.value < _ROUNDING
        checks.loc[is_zero, ["value", "se", "low", "high"]] = 0.0
        return wording.readable(checks, titles=self.study.titles)

    @property
    def findings(self) -> list[str]:
        return [*map(self._finding, self.done), _HYPOTHESIS]

    def _finding(self, name: str) -> str:
        sentences = [
            self._verdict(name),
            f"Over row orders, the sum of one-step losses has a standard deviation of {self._amount(name, 'order')}.",
            self._martingale_sentence(name),
            f"Duplicating every row moves the predictions by {self._amount(name, 'duplication')}.",
        ]
        if name != self.reference:
            sentences.append(self._loss_sentence(name))
        return " ".join(sentences)

    def _loss_sentence(self, name: str) -> str:
        excess = self.difference(name, "generalization")
        reference = self.study.phrase(self.reference)
        if abs(excess.value) < _ROUNDING:
            return f"Its generalization loss equals that of {reference}, up to rounding."
        if abs(excess.value) <= excess.margin:
            amount = estimates.plus_minus(excess.value, excess.margin)
            return f"Its generalization loss cannot be told from that of {reference}: the difference is {amount}."
        amount = estimates.plus_minus(abs(excess.value), excess.margin)
        relation = "exceeds" if excess.value > 0 else "is below"
        return f"Its generalization loss {relation} that of {reference} by {amount}."

    def _verdict(self, name: str) -> str:
        """Say which checks the predictor fails, and what follows from that."""
        title = self.study.title(name)
        predictor = self.study.predictors[name]
        broken_laws = [fault for check, fault in _BROKEN_LAWS.items() if self._is_positive(name, check)]
        is_blind = not self._is_positive(name, "duplication")
        faults = ", ".join([*broken_laws, "blind to duplicates"] if is_blind else broken_laws)
        if not faults:
            return f"{title} passes all three checks."
        if self.conduct(name) is Conduct.UNMOVED:
            return f"{title} is moved by no row, so the checks say nothing about it."
        method = predictor.approximation
        if method and predictor.is_posterior:
            return (
                f"{title} is a posterior, but is computed approximately, {method}. The checks see the error of "
                f"that approximation ({faults})."
            )
        if not predictor.is_bundled_network:
            caveat = f" Part of that may be the error of its posterior's approximation {method}." if method else ""
            return f"{title} is not exactly Bayesian under a prior of the kind in Remark 2.1 ({faults}).{caveat}"
        opening = "is not exactly Bayesian, as it is blind to duplicates" if is_blind else "notices duplicates"
        if not broken_laws:
            return f"{title} {opening}."
        return (
            f"{title} {opening}. It breaks a law of Remark 2.1's priors ({', '.join(broken_laws)}), which proves "
            "nothing by itself: the network's prior is not of that kind."
        )

    def _martingale_sentence(self, name: str) -> str:
        gap = self._amount(name, "martingale")
        share = estimates.ratio(self.mean(name, "martingale"), self.mean(name, "update"))
        if share is not None and share.value > _SMALLEST_SHARE:
            return f"The martingale gap is {gap}, or {share.value:.0%} of a typical update."
        return f"The martingale gap is {gap}."

    def _is_positive(self, name: str, check: str) -> bool:
        return self.mean(name, check).value >= _ROUNDING

    def _amount(self, name: str, check: str) -> str:
        mean = self.mean(name, check)
        if mean.value < _ROUNDING:
            return "0, up to rounding"
        return estimates.plus_minus(mean.value, mean.margin)


STUDY = Coherence
