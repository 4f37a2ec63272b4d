"""What an audit found, as tables and sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import pandas as pd

from pfnviz.engine.work import Done
from pfnviz.errors import InputError
from pfnviz.stats import estimates
from pfnviz.stats.verdicts import AGREES, DISAGREES, INCONCLUSIVE, VERDICTS, Judgement
from pfnviz.studies.audit.conclusion import Conclusion, conclude
from pfnviz.studies.audit.contract import CHECKS, ESSENTIAL_CHECKS
from pfnviz.studies.audit.controls import AUDITED, BIAS, CONTROLS, LEARNING, LOCALITY, ON_SOME_TRUTH, PROPERTIES
from pfnviz.studies.audit.evidence import MOST_FAILURES, Evidence
from pfnviz.studies.audit.experiments import EVERYWHERE, FAR_LABELS, ContractCheck, Experiment
from pfnviz.studies.audit.messages import as_text
from pfnviz.studies.audit.properties import floor_of, judge_properties
from pfnviz.studies.audit.settings import AuditSettings
from pfnviz.studies.base import StudyResult
from pfnviz.studies.wording import CANNOT_TELL, listed, number, readable


@dataclass(frozen=True)
class AuditResult(StudyResult):
    """An audit's measurements so far. Making one raises an `InputError` if an essential check has failed.

    There are verdicts only once the work is `finished`, so that nobody can stop at a pleasing one.
    """

    study: AuditSettings
    done: Done
    finished: bool

    tables = ("table", "contract", "details", "curves", "failures", "floors", "reach")

    def __post_init__(self) -> None:
        for check, fault in self.faults.items():
            if fault and check in ESSENTIAL_CHECKS:
                what = self.study.in_sentences(check)
                raise InputError(f"{self.study.predictor.title} breaks the contract ({what}). {fault}")

    @cached_property
    def faults(self) -> dict[str, str]:
        """What each check of the contract found wrong. The text is empty if the check holds."""
        messages = self.done[ContractCheck()]["faults"][0]
        return {check: as_text(message) for check, message in zip(CHECKS, messages, strict=True)}

    @property
    def contract(self) -> pd.DataFrame:
        """Whether each check of the contract holds."""
        rows = [(check, not fault, fault) for check, fault in self.faults.items()]
        return pd.DataFrame(rows, columns=["check", "holds", "fault"])

    def _all_evidence(self) -> Iterator[Evidence]:
        for predictor_name, truth_name in product(self.study.predictors, self.study.truths):
            yield Evidence(self.study, self.done, predictor_name, truth_name)

    @cached_property
    def details(self) -> pd.DataFrame:
        """A verdict for each predictor, property and truth."""
        rows = []
        if self.finished:
            for evidence in self._all_evidence():
                for property_name, judgement in judge_properties(evidence).items():
                    rows.append((evidence.predictor_name, property_name, evidence.truth_name, *judgement))
        return pd.DataFrame(rows, columns=["predictor", "property", "truth", *Judgement._fields])

    def verdict(self, predictor_name: str, property_name: str) -> str:
        """The verdict over all truths. A property must hold on every truth, unless it is in `ON_SOME_TRUTH`."""
        details = self.details
        verdicts = details[(details.predictor == predictor_name) & (details.property == property_name)].verdict
        best_first = sorted(verdicts, key=VERDICTS.index)
        if not best_first:
            return INCONCLUSIVE
        return str(best_first[0] if property_name in ON_SOME_TRUTH else best_first[-1])

    @cached_property
    def table(self) -> pd.DataFrame:
        """The audited predictor's verdict on each property, with what was measured on each truth."""
        rows = []
        audited = self.details[self.details.predictor == AUDITED]
        for property_name, by_truth in audited.groupby("property", sort=False):
            measured = "\n".join(f"On {row.truth}: {row.measured}." for row in by_truth.itertuples())
            quantifier = "some" if property_name in ON_SOME_TRUTH else "every"
            criterion = f"Agrees if {by_truth.criterion.iloc[0]}, on {quantifier} truth."
            rows.append((property_name, self.verdict(AUDITED, property_name), measured, criterion))
        return pd.DataFrame(rows, columns=["property", *Judgement._fields])

    @cached_property
    def curves(self) -> pd.DataFrame:
        """Squared bias and variance over all x, for each predictor, truth and size that has enough data sets."""
        rows = []
        for evidence in self._all_evidence():
            for n, quantity in product(self.study.sizes, ("bias2", "variance")):
                errors = evidence.paired_errors(quantity, [evidence.experiment(EVERYWHERE, n)])
                if errors is not None:
                    rows.append((evidence.predictor_name, evidence.truth_name, n, quantity, errors[0]))
        return estimates.table(rows, "predictor", "truth", "n", "quantity")

    @cached_property
    def floors(self) -> pd.DataFrame:
        """Bounds on the floors of squared bias and variance over all x. The lower one is 0 without evidence of one."""
        rows = []
        if self.finished:
            for evidence, quantity in product(self._all_evidence(), ("bias2", "variance")):
                floor = floor_of(evidence, quantity)
                rows.append((evidence.predictor_name, evidence.truth_name, quantity, floor.low, floor.high))
        return pd.DataFrame(rows, columns=["predictor", "truth", "quantity", "low", "high"])

    @cached_property
    def reach(self) -> pd.DataFrame:
        """The mean reach as a "radius", and the "share" of the rows within it, for each predictor, truth and size."""
        rows = []
        for evidence in self._all_evidence():
            for n, quantity in product(self.study.sizes, ("radius", "share")):
                values = evidence.values(quantity, evidence.experiment(FAR_LABELS, n))
                if values is not None:
                    rows.append((evidence.predictor_name, evidence.truth_name, n, quantity, estimates.mean(values)))
        return estimates.table(rows, "predictor", "truth", "n", "quantity")

    @cached_property
    def failures(self) -> pd.DataFrame:
        """On how many data sets the audited predictor failed in each experiment, with the first message."""
        rows = []
        for label, arrays in self.done.items():
            if not (isinstance(label, Experiment) and label.predictor_name == AUDITED and arrays):
                continue
            by_dataset = [as_text(message) for message in arrays["failure"]]
            messages = [message for message in by_dataset if message]
            if messages:
                rows.append((label.truth_name, label.kind, label.n, len(messages), len(by_dataset), messages[0]))
        return pd.DataFrame(rows, columns=["truth", "experiment", "n", "failed", "datasets", "message"])

    @cached_property
    def _bias_by_truth(self) -> pd.DataFrame:
        """The audited predictor's `verdict` on its bias and the bounds on its floor, indexed by the truth."""
        details = self.details[(self.details.predictor == AUDITED) & (self.details.property == BIAS)]
        bounds = self.floors[(self.floors.predictor == AUDITED) & (self.floors.quantity == "bias2")]
        return bounds.set_index("truth").join(details.set_index("truth").verdict)

    @property
    def verdicts(self) -> dict[str, str]:
        """The audited predictor's verdict on each property."""
        return {property_name: self.verdict(AUDITED, property_name) for property_name in PROPERTIES}

    @property
    def conclusion(self) -> Conclusion:
        if not self.finished:
            return Conclusion.UNFINISHED
        missed = [name for name, property_name in self._missed_answers() if property_name == BIAS]
        misjudged = [name for name in missed if self.verdict(name, BIAS) != INCONCLUSIVE]
        return conclude(self.verdicts, misjudges_a_control=bool(misjudged))

    @property
    def answer(self) -> str:
        """Whether the audited predictor's bias vanishes, in one or two sentences."""
        predictor = self.study.predictor.phrase
        responses = self.study.responses
        match self.conclusion:
            case Conclusion.UNFINISHED:
                return f"{CANNOT_TELL} so far, because the verdicts come when all the work is done."
            case Conclusion.DOES_NOT_LEARN:
                so = "its bias stays" if self.verdicts[BIAS] == DISAGREES else "a small bias would be luck"
                return (
                    f"On these truths, {predictor} does not learn from the {responses}, so {so}. "
                    f"Reversing every {responses.removesuffix('s')} hardly raises its error."
                )
            case Conclusion.UNCLEAR:
                return self._unclear_in_words()
            case Conclusion.TOO_SMALL:
                seems = "to vanish" if self.verdicts[BIAS] == AGREES else "to have a floor"
                return (
                    f"{CANNOT_TELL}. The bias of {predictor} seems {seems}, but at these sizes a control whose bias is "
                    "known gets the wrong verdict."
                )
            case Conclusion.FLOOR:
                return f"Not as far as this run can see. {self._floor_in_words()}"
            case Conclusion.NOT_LOCAL:
                return f"{self._fall_in_words()} But it is not local, so it may well have a floor on other truths."
            case Conclusion.UNCONFIRMED:
                doubt = "is local" if self.verdicts[LOCALITY] != AGREES else f"learns from the {responses}"
                return f"{self._fall_in_words()} But this run cannot tell whether it {doubt}, so that may be luck."
            case Conclusion.VANISHES:
                return f"Yes, as far as this run can see. {self._fall_in_words()}"

    def _floor_in_words(self) -> str:
        """Of the truths on which the bias has a floor, this speaks of the one with the highest."""
        lows = self._bias_by_truth.query(f"verdict == {DISAGREES!r}").low.fillna(0)
        height = f", and ends above {number(lows.max())}" if lows.max() > 0 else ""
        return (
            f"On {self.study.truths.phrase(lows.idxmax())}, the squared bias of "
            f"{self.study.predictor.phrase} does not fall towards zero "
            f"with up to {self.study.sizes[-1]:,} rows{height}."
        )

    def _unclear_in_words(self) -> str:
        """Of the truths without a verdict, this speaks of the one on which the floor could be highest."""
        highs = self._bias_by_truth.query(f"verdict == {INCONCLUSIVE!r}").high
        truth = highs.fillna(float("inf")).idxmax()
        bound = "" if pd.isna(highs[truth]) else f" Any floor there is at most {number(highs[truth])}."
        return (
            f"{CANNOT_TELL} whether the squared bias of {self.study.predictor.phrase} vanishes or has a floor on "
            f"{self.study.truths.phrase(truth)}.{bound}"
        )

    def _fall_in_words(self) -> str:
        highest = self._bias_by_truth.high.max(skipna=False)
        bound = "" if pd.isna(highest) else f", and any floor is at most {number(highest)}"
        return (
            f"On every truth tried, the squared bias of {self.study.predictor.phrase} is negligible or still falling "
            f"at {self.study.sizes[-1]:,} rows{bound}."
        )

    @property
    def numbers(self) -> pd.DataFrame:
        """On each truth, the squared bias at the largest size so far, and at the end the bounds on its floor."""
        curves = self.curves
        bias = curves[(curves.predictor == AUDITED) & (curves.quantity == "bias2")]
        largest = self.study.sizes[-1] if self.finished or bias.empty else bias.n.max()
        table = bias.loc[bias.n == largest, ["truth", "value", "se", "low", "high"]]
        if self.finished:
            headings = {"low": "floor at least", "high": "floor at most", "verdict": BIAS}
            table = table.join(self._bias_by_truth[list(headings)].rename(columns=headings), on="truth")
        table = table.assign(truth=[self.study.truths.title(name) for name in table.truth])
        return readable(table, value=f"squared bias at {largest:,} rows")

    @property
    def findings(self) -> list[str]:
        return [*self.own_findings, *self.findings_on_the_run]

    @property
    def own_findings(self) -> list[str]:
        """The findings on the audited predictor."""
        sentences = self._broken_checks() or ["The predictor keeps the contract."]
        if len(self.failures):
            sentences.append(self._failures_finding())
        if self.verdict(AUDITED, LEARNING) == DISAGREES:
            data = self.study.responses
            sentences.append(f"It does not learn from the {data} on these truths, so no other verdict speaks for it.")
        for verdict, rows in self.table.groupby("verdict"):
            properties = map(self.study.in_sentences, rows.property)
            sentences.append(f"{str(verdict).capitalize()}: {'; '.join(properties)}.")
        return sentences

    @property
    def findings_on_the_run(self) -> list[str]:
        """The findings that say how far the verdicts can be trusted."""
        if not self.finished:
            return ["The verdicts come when all the work is done."]
        return [self._controls_finding(), self._scope_finding()]

    @property
    def cautions(self) -> list[str]:
        """The findings that cast doubt on the verdicts: a broken contract, failed fits and controls that missed."""
        sentences = self._broken_checks()
        if len(self.failures):
            sentences.append(self._failures_finding())
        if self.finished and self._missed_answers():
            sentences.append(self._controls_finding())
        return sentences

    def _broken_checks(self) -> list[str]:
        return [f"Contract, {self.study.in_sentences(check)}: {fault}" for check, fault in self.faults.items() if fault]

    def _failures_finding(self) -> str:
        return (
            f"A fit failed on {self.failures.failed.sum():,} data sets, which are left out. Where that is over "
            f"{MOST_FAILURES:.0%}, the verdict is inconclusive. The first message: {self.failures.message[0]}"
        )

    def _missed_answers(self) -> list[tuple[str, str]]:
        """Each control and property that did not get its known verdict."""
        missed = []
        for name, control in CONTROLS.items():
            for property_name, known_answer in control.known_answers.items():
                if self.verdict(name, property_name) != known_answer:
                    missed.append((name, property_name))
        return missed

    def _controls_finding(self) -> str:
        missed = [f"{name} ({self.study.in_sentences(known)})" for name, known in self._missed_answers()]
        if not missed:
            return "Every control gave its known answer."
        return f"These controls missed their known answer, so use more or larger data sets: {', '.join(missed)}."

    def _scope_finding(self) -> str:
        truths = listed([self.study.truths.phrase(name) for name in self.study.truths])
        sizes = self.study.sizes
        return f"All this holds for {truths}, for n from {sizes[0]:,} to {sizes[-1]:,}."
