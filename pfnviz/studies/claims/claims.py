"""The claims of the paper and the post, each with what was measured and a verdict."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import pandas as pd

from pfnviz.engine.store import length
from pfnviz.engine.work import Done, Plan
from pfnviz.stats.verdicts import AGREES, DISAGREES, INCONCLUSIVE
from pfnviz.studies.base import Study, StudyResult
from pfnviz.studies.claims.claim import Claim
from pfnviz.studies.claims.paper import paper_claims
from pfnviz.studies.claims.watanabe import post_claims
from pfnviz.studies.wording import CANNOT_TELL, counted

CAVEAT = (
    "A simulation illustrates a theorem and does not prove it. Each verdict speaks only of the model and the "
    "sizes that it names."
)


def all_claims(seed: int) -> list[Claim]:
    """Every claim in the order of the table, with experiments that use this seed."""
    return paper_claims(seed) + post_claims(seed)


class Tally(Enum):
    """How the verdicts fall."""

    ALL_AGREE = "all agree"
    MIXED = "mixed"
    NONE_DECIDED = "none is decided"


@dataclass(frozen=True)
class PartOf:
    """The label of a piece of work: its experiment's place in `Claims.experiments`, and its label in there."""

    experiment: int
    label: Hashable


@dataclass(frozen=True, kw_only=True)
class Claims(Study):
    """Puts every claim of the two sources to a test.

    Each claim names another study as its experiment, so the plan is those studies' plans side by side.
    The formulas and margins stand with the claims, in `paper` and `watanabe`.
    """

    @cached_property
    def claims(self) -> list[Claim]:
        return all_claims(self.seed)

    @cached_property
    def experiments(self) -> list[Study]:
        """The claims' studies. One that several claims share is listed once."""
        return list(dict.fromkeys(claim.study for claim in self.claims))

    def plan(self) -> Plan:
        plan = {}
        for place, experiment in enumerate(self.experiments):
            for label, work in experiment.plan().items():
                plan[PartOf(place, label)] = work
        return plan

    def summarize(self, done: Done) -> "ClaimsResult | None":
        """Only finished experiments are judged, so that nobody can stop at a pleasing verdict."""
        results = {}
        for place, experiment in enumerate(self.experiments):
            own_plan = experiment.plan()
            own_done = {label: done[PartOf(place, label)] for label in own_plan}
            if all(length(own_done[label]) == work.count for label, work in own_plan.items()):
                results[experiment] = experiment.summarize(own_done)
        return ClaimsResult(self, results) if results else None


@dataclass(frozen=True)
class ClaimsResult(StudyResult):
    """The `results` of the experiments that have finished, and the verdicts on their claims."""

    study: Claims
    results: dict[Study, StudyResult | None]

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each `claim` with its `verdict`, what it `predicts`, what was `measured`, its `criterion` and a `link`."""
        rows = []
        for claim in self.study.claims:
            if claim.study in self.results:
                verdict, measured, criterion = claim.judge(self.results[claim.study])
                rows.append((claim.name, verdict, claim.predicts, measured, criterion, claim.link_with_verdict))
        return pd.DataFrame(rows, columns=["claim", "verdict", "predicts", "measured", "criterion", "link"])

    @property
    def numbers(self) -> pd.DataFrame:
        return self.table[["claim", "verdict", "measured"]]

    @property
    def conclusion(self) -> Tally:
        """On the claims whose experiments have finished."""
        verdicts = set(self.table.verdict)
        if verdicts <= {INCONCLUSIVE}:
            return Tally.NONE_DECIDED
        return Tally.ALL_AGREE if verdicts == {AGREES} else Tally.MIXED

    @property
    def answer(self) -> str:
        verdicts = Counter(self.table.verdict)
        tested = counted(verdicts.total(), "claim")
        match self.conclusion:
            case Tally.ALL_AGREE:
                return f"Yes. Of {tested} tested, all agree with the experiments."
            case Tally.MIXED:
                supported = verdicts[AGREES] or "none"
                contradicted = verdicts[DISAGREES] or "none"
                rest = f" {CANNOT_TELL} for the rest." if verdicts[INCONCLUSIVE] else ""
                return f"Of {tested} tested, the experiments support {supported} and contradict {contradicted}.{rest}"
            case Tally.NONE_DECIDED:
                return f"{CANNOT_TELL}, as no claim has a clear verdict."

    @property
    def findings(self) -> list[str]:
        sentences = []
        for verdict, names in self.table.groupby("verdict").claim:
            tally = f"{len(names)} of {len(self.study.claims)} claims: {verdict}"
            if verdict == AGREES:
                sentences.append(f"{tally}.")
            else:
                sentences.append(f"{tally} ({'; '.join(names)}).")
        return sentences


STUDY = Claims
