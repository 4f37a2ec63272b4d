"""Where a family lies in the post's diagram."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays
from pfnviz.bayes import diagnosis
from pfnviz.bayes.curvature import STEPS
from pfnviz.bayes.family import Family
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.studies import wording
from pfnviz.studies.base import Study, StudyResult
from pfnviz.studies.watanabe.frames import parameter_frame, with_index_axis, without_index_axis
from pfnviz.studies.watanabe.settings import FamilySetting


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
    def answer(self) -> str:
        said = {name: finding.answer for name, finding in self.answers.items()}
        unsure = [name for name in said if said[name] == diagnosis.UNSURE]
        if unsure:
            properties = wording.listed([f"“{name}”" for name in unsure])
            return f"{wording.CANNOT_TELL} where this model belongs, as the check of {properties} is inconclusive."
        holds = {name: answer == diagnosis.YES for name, answer in said.items()}
        truth = "contains the truth (it is realizable)"
        if not holds[diagnosis.REALIZABLE]:
            truth = "does not contain the truth (it is unrealizable)"
        shape = "has one bowl-shaped minimum (it is regular)"
        if not holds[diagnosis.REGULAR]:
            shape = "has no single bowl-shaped minimum (it is singular)"
        if not holds[diagnosis.UNIQUE]:
            theory = "Its best parameters give different distributions, so Watanabe's theory does not cover it."
        elif not holds[diagnosis.FINITE]:
            theory = "Near its best fit, noise swamps the differences in loss, so Watanabe's theory does not cover it."
        else:
            theory = "Its best parameters all give one distribution, and it meets the variance condition of the theory."
        return f"This model {truth}, and its loss {shape}. {theory}"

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
