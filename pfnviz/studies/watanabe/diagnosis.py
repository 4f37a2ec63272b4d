"""Where a family lies in the post's diagram."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pfnviz.arrays import Arrays, Floats
from pfnviz.bayes import diagnosis
from pfnviz.bayes.curvature import ON_EDGE, STEPS
from pfnviz.bayes.family import Family
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.studies import wording
from pfnviz.studies.base import Study, StudyResult
from pfnviz.studies.watanabe.frames import parameter_frame, with_index_axis, without_index_axis
from pfnviz.studies.watanabe.settings import FamilySetting

_NEAR_BEST = 1e-4  # a parameter is near the best fit if its excess loss is below this share of the median one


@dataclass(frozen=True)
class Survey:
    """The numbers of `bayes.diagnosis.measure`, as a task with a single index."""

    family: Family

    stored_name = "studies.diagnosis.Survey"
    stored_version: ClassVar[int] = 2

    def __call__(self, indices: range) -> Arrays:
        return with_index_axis(diagnosis.measure(self.family))

    def seconds(self, count: int) -> float:
        return 0.1


@dataclass(frozen=True, kw_only=True)
class Diagnosis(Study):
    """Is a family realizable, regular, essentially unique, and of relatively finite variance?

    These are Definitions 1 to 4 of the post. They concern the loss L(w) = -E_X log p(X | w), its minimizers w0,
    and f(x, w) = log p(x | w0) - log p(x | w). No data set is drawn, so the seed has no effect.
    """

    family: FamilySetting = FamilySetting("square")

    def plan(self) -> Plan:
        return {"survey": Work(Survey(self.family))}

    def summarize(self, done: Done) -> "DiagnosisResult | None":
        if not done["survey"]:
            return None
        return DiagnosisResult(self, without_index_axis(done["survey"]))


class Trouble(Enum):
    """What keeps Watanabe's theory from covering a family."""

    NONE = "none"
    SEVERAL_DISTRIBUTIONS = "it is not essentially unique"
    NEAR_BEST_FIT = "E f² / E f grows towards the optimal set"
    AT_EDGE = "E f² / E f grows towards the box's edge, and only there"
    UNLOCATED = "E f² / E f grows, but it is unclear where"


class Place(NamedTuple):
    is_realizable: bool
    is_regular: bool
    trouble: Trouble


@dataclass(frozen=True)
class DiagnosisResult(StudyResult):
    """The four answers, and the evidence for them."""

    study: Diagnosis
    measured: Arrays

    tables = ("table", "landscape", "optimal", "eigenvalues", "true")

    @cached_property
    def answers(self) -> dict[str, diagnosis.Finding]:
        return diagnosis.diagnose(self.measured)

    @property
    def region(self) -> str | None:
        return diagnosis.region(self.answers)

    @property
    def table(self) -> pd.DataFrame:
        """Whether the family has each of the four properties, with the evidence."""
        rows = [(name, finding.answer, finding.evidence) for name, finding in self.answers.items()]
        return pd.DataFrame(rows, columns=["property", "answer", "evidence"])

    @cached_property
    def landscape(self) -> pd.DataFrame:
        """L, K and E f² / E f on the family's grid. The ratio is NaN where K is lost in rounding."""
        grid = self.study.family.grid
        excess = self.measured["excess"][: len(grid)]
        ratio = self.measured["ratio"][: len(grid)]
        return parameter_frame(grid).assign(
            L=excess + self.measured["least_loss"],
            K=excess,
            ratio=np.where(excess > self.measured["floor"], ratio, np.nan),
        )

    @property
    def optimal(self) -> pd.DataFrame:
        """The optimal parameters that were found. The first is w0."""
        rounded = self.measured["optimal"].round(6) + 0.0  # adding zero turns -0.0 into 0.0
        return parameter_frame(rounded).drop_duplicates(ignore_index=True)

    @property
    def true(self) -> pd.DataFrame:
        """The optimal parameters, and whether each is a true one: "yes", "no" or "inconclusive".

        The true parameters are W00 = {w: KL(q ‖ p_w) = 0}. All optimal parameters have the same KL, and no other
        has less. So W00 is the optimal set if the truth is realizable, and is empty if it is not.
        """
        return self.optimal.assign(true=self.answers[diagnosis.REALIZABLE].answer)

    @property
    def eigenvalues(self) -> pd.DataFrame:
        """The eigenvalues of the Hessian at w0, least first, at each relative step of the differences."""
        rows = []
        for step, eigenvalues in zip(STEPS, self.measured["eigenvalues"], strict=True):
            for rank, eigenvalue in enumerate(eigenvalues, start=1):
                rows.append((step, rank, eigenvalue))
        return pd.DataFrame(rows, columns=["step", "rank", "eigenvalue"])

    @property
    def conclusion(self) -> Place | None:
        """It is None if one of the four answers is inconclusive."""
        said = {name: finding.answer for name, finding in self.answers.items()}
        if diagnosis.UNSURE in said.values():
            return None
        holding = {name for name in said if said[name] == diagnosis.YES}
        trouble = Trouble.NONE
        if diagnosis.UNIQUE not in holding:
            trouble = Trouble.SEVERAL_DISTRIBUTIONS
        elif diagnosis.FINITE not in holding:
            trouble = self._where_the_ratio_grows()
        return Place(diagnosis.REALIZABLE in holding, diagnosis.REGULAR in holding, trouble)

    @cached_property
    def _is_near_best(self) -> NDArray[np.bool_]:
        """For each probed parameter. Those of the family's grid come first."""
        excess = self.measured["excess"]
        median = np.median(excess[: len(self.study.family.grid)])
        return excess <= _NEAR_BEST * median + self.measured["floor"]

    @cached_property
    def _growths(self) -> Floats:
        """Each probed ratio, over the largest on the grid that is neither near the best fit nor at the edge."""
        family = self.study.family
        on_grid = slice(len(family.grid))
        ordinary = ~self._is_near_best[on_grid] & (family.edge_distance(family.grid) > ON_EDGE)
        ratio = self.measured["ratio"]
        return ratio / ratio[on_grid][ordinary].max(initial=np.finfo(float).eps)

    def _where_the_ratio_grows(self) -> Trouble:
        """The ratio can grow only towards the optimal set or the edge."""
        threshold = diagnosis.THRESHOLDS["growth"]
        growth = self._growths[self._is_near_best].max(initial=0)
        if growth > threshold.no_above:
            return Trouble.NEAR_BEST_FIT
        if growth < threshold.yes_below:
            return Trouble.AT_EDGE
        return Trouble.UNLOCATED

    @property
    def answer(self) -> str:
        place = self.conclusion
        if place is None:
            unsure = [f"“{name}”" for name, finding in self.answers.items() if finding.answer == diagnosis.UNSURE]
            properties = wording.listed(unsure)
            return f"{wording.CANNOT_TELL} where this model belongs, as the check of {properties} is inconclusive."
        truth = {
            True: "contains the truth (it is realizable)",
            False: "does not contain the truth (it is unrealizable)",
        }
        shape = {
            True: "has one bowl-shaped minimum (it is regular)",
            False: "has no single bowl-shaped minimum (it is singular)",
        }
        relation = f"This model {truth[place.is_realizable]}, and its loss {shape[place.is_regular]}."
        return f"{relation} {self._trouble_in_words(place.trouble)}"

    def _trouble_in_words(self, trouble: Trouble) -> str:
        uncovered = "so Watanabe's theory does not cover it"
        match trouble:
            case Trouble.NONE:
                return (
                    "Watanabe's theory covers it, as its best parameters all give the same distribution, and noise "
                    "does not swamp the differences in loss."
                )
            case Trouble.SEVERAL_DISTRIBUTIONS:
                return f"Its best parameters give different distributions, {uncovered}."
            case Trouble.NEAR_BEST_FIT:
                return f"Near its best fit, noise swamps the differences in loss, {uncovered}."
            case Trouble.AT_EDGE:
                return (
                    f"The fit is fine, and the only trouble lies at {self._troubled_edge()}, where the loss of a "
                    "single row varies more than Watanabe's theory allows."
                )
            case Trouble.UNLOCATED:
                return f"At some parameters the loss of a single row varies too much, {uncovered}."

    def _troubled_edge(self) -> str:
        family = self.study.family
        growths = self._growths[[0, len(family.grid) - 1]]
        ends = [f"{end:g}" for end in family.box[growths > diagnosis.THRESHOLDS["growth"].yes_below, 0]]
        if family.parameter_count > 1 or not ends:
            return "the edge of the parameters' range"
        return f"the {'end' if len(ends) == 1 else 'ends'} {wording.listed(ends)} of the parameter's range"

    @property
    def findings(self) -> list[str]:
        sentences = [self._region_sentence()]
        for name, finding in self.answers.items():
            sentences.append(f"{name.capitalize()}: {finding.answer}. {finding.evidence}")
        sentences.append(self._true_set_sentence())
        return sentences

    def _true_set_sentence(self) -> str:
        realizable = self.answers[diagnosis.REALIZABLE].answer
        if realizable == diagnosis.YES:
            return "The true parameters are exactly the optimal ones: at each of them, the model is the truth."
        if realizable == diagnosis.NO:
            divergence = float(self.measured["divergence"])
            return f"There is no true parameter: even the optimal ones are at a KL of {divergence:.2g} from the truth."
        return "It is inconclusive whether the optimal parameters are true ones, or whether there is no true one."

    def _region_sentence(self) -> str:
        if self.region:
            return f"{self.study.family.title} lies in the region “{self.region}”."
        if any(finding.answer == diagnosis.UNSURE for finding in self.answers.values()):
            return "An answer is inconclusive, so no region is named."
        return "These answers fit no region: the diagram assumes a continuous f on a compact W."


STUDY = Diagnosis
