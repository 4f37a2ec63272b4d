"""What the evaluation of a table found: the verdict on localization, and the findings. `scores.py` has its tables."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.engine.store import length
from pfnviz.predictors.corrected import LEAST_ROWS as LEAST_CORRECTED_ROWS
from pfnviz.predictors.focused import LEAST_ROWS
from pfnviz.studies import wording
from pfnviz.studies.base import StudyResult
from pfnviz.studies.evaluation.conclusion import Conclusion, Effect, Finding, conclude, effect_of, in_words
from pfnviz.studies.evaluation.corrected_method import CORRECTED, most_corrected_rows
from pfnviz.studies.evaluation.focused_method import FOCUSED, MAX_FOCUSED_WIDTH, most_focused_rows
from pfnviz.studies.evaluation.methods import (
    LOCALIZED,
    MAX_CONTEXT,
    PLAIN,
    RANDOM,
    can_compare_contexts,
    context_options,
)
from pfnviz.studies.evaluation.scores import HeldOutScores, Score
from pfnviz.studies.evaluation.settings import ExampleTable, OnTable
from pfnviz.studies.setting_types import given_settings
from pfnviz.tables.splits import FOLDS

NO_BIAS = "Bias cannot be measured here: that needs the true probabilities p₀, and a table has only labels."
_WAYS = {LOCALIZED: "keeping only the nearest rows", FOCUSED: "focusing on learned directions"}


@dataclass(frozen=True)
class EvaluationResult(HeldOutScores, StudyResult):
    """The scores, with what is decided from them and the sentences that say so."""

    study: OnTable

    tables = ("table", "differences", "calibration", "predictions", "neighbours")

    @property
    def conclusion(self) -> Conclusion:
        """Whether localization helps at the largest size."""
        n = self.study.sizes[-1]
        if not self._is_finished:
            return Conclusion.UNFINISHED
        if context_options(n) == [None]:
            return Conclusion.TOO_FEW_ROWS
        if self.gap(LOCALIZED, PLAIN, n) is None:
            return Conclusion.ONE_GROUP
        return conclude(self.ways) if self.ways else Conclusion.TOO_FEW_ROWS

    @cached_property
    def ways(self) -> dict[str, Finding]:
        """What the localized and the focused network do at the largest size. One that was never tried is left out."""
        n = self.largest
        found = {}
        for method in _WAYS:
            change = self.gap(method, PLAIN, n)
            if change is None:
                continue
            if not self._never_localized(method):
                effect = effect_of(change, beats_rivals=self._beats_rivals(method))
                found[method] = Finding(effect, change.value)
            elif self._was_tried(method):
                found[method] = Finding(Effect.NOT_CHOSEN, 0.0)
        return found

    @property
    def answer(self) -> str:
        table = self.study.table
        name = f"the {table.name.replace('_', ' ')} example" if isinstance(table, ExampleTable) else "your table"
        plain = self.scores.get(Score(PLAIN, self.largest, "log_loss"))
        findings = {_WAYS[method]: finding for method, finding in self.ways.items()}
        return in_words(self.conclusion, name, plain.value if plain else np.nan, findings)

    @property
    def verdict(self) -> str:
        """What the localized network does at the largest size, with the intervals."""
        n = self.study.sizes[-1]
        if self.conclusion is Conclusion.UNFINISHED:
            return "No verdict until every fold of the largest size is done."
        if context_options(n) == [None]:
            return f"No verdict at n = {n:,}: the training rows are too few, so no localized network was compared."
        if self.conclusion is Conclusion.ONE_GROUP:
            return f"No verdict at n = {n:,}: the test rows are all of one group, so there is no standard error."
        if LOCALIZED not in self.ways:
            return (
                f"No verdict at n = {n:,}: in some folds, too few training rows of other groups or times were left "
                "to compare a localized network with the plain one."
            )
        match self.ways[LOCALIZED].effect:
            case Effect.NOT_CHOSEN:
                why = "in every fold, the training rows favoured the plain network"
                return f"No gain from localization at n = {n:,}: {why}."
            case Effect.HELPS:
                opening = "Localization helps"
            case Effect.HURTS:
                opening = "Localization hurts"
            case Effect.DOUBTFUL_GAIN | Effect.SMALL | Effect.UNCLEAR:
                opening = "No clear gain from localization"
        return (
            f"{opening} at n = {n:,}: it changes the log loss by {self.gap(LOCALIZED, PLAIN, n):.3f}. "
            f"Against a random context of the same size, the change is {self.gap(LOCALIZED, RANDOM, n):.3f}."
        )

    @property
    def _is_finished(self) -> bool:
        """Whether every fold of the largest size is done."""
        return length(self.by_size.get(self.study.sizes[-1], {})) == FOLDS

    def _beats_rivals(self, method: str) -> bool:
        """Whether the method beats the classes' shares, and the localized one clearly beats a random context too."""
        n = self.largest
        against_random = self.gap(method, RANDOM, n)
        if method == LOCALIZED and not (against_random and against_random.high < 0):
            return False
        return self.scores[Score(method, n, "log_loss")].value < self._label_entropy

    def _was_tried(self, method: str) -> bool:
        """Whether every fold had the rows to choose by. A fold that has not keeps the plain network."""
        n = self.largest
        if method == FOCUSED:
            return n >= LEAST_ROWS
        return context_options(n) != [None] and all(can_compare_contexts(fold, n) for fold in self.study.folds)

    def _never_localized(self, method: str) -> bool:
        """Whether the localized or the focused network kept the plain answer in every fold of the largest size."""
        arrays = self.by_size[self.largest]
        if method == FOCUSED:
            return not arrays["local_weight"].any()
        return bool((arrays["k"] == min(self.largest, MAX_CONTEXT)).all())

    @property
    def numbers(self) -> pd.DataFrame:
        """Each method's log loss at the largest size, and its paired difference from the plain network's."""
        rows = self.table_with_differences
        gap = "log_loss_minus_plain"
        columns = ["predictor", "n", "log_loss", "log_loss_se", "log_loss_margin"]
        columns += [gap, f"{gap}_se", f"{gap}_low", f"{gap}_high"]
        return wording.readable(rows[rows.n == self.largest].reindex(columns=columns))

    @property
    def _label_entropy(self) -> float:
        """The log loss of ignoring the features, and predicting the classes' shares."""
        y = self.study.problem.y
        shares = np.bincount(y) / len(y)
        return float(-shares @ np.log(shares))

    @property
    def findings(self) -> list[str]:
        units = "groups" if self.study.split == "grouped" else "rows, taken as independent unless they count as copies"
        return [
            self.verdict,
            self._describe_largest_size(),
            self._describe_focused(),
            self._describe_corrected(),
            *self._describe_row_limits(),
            *self.study.problem.notes,
            *self.study.problem.notes_on_equal_rows,
            *self.study.warnings,
            f"The intervals cover the choice of test {units}, and not that of the training rows.",
            NO_BIAS,
        ]

    def _describe_largest_size(self) -> str:
        n = self.largest
        contexts = ", ".join(str(k) for k in self.by_size[n]["k"])
        best = self.table[self.table.n == n].sort_values("log_loss").iloc[0]
        return (
            f"The plain predictor is {self.study.network.phrase}. "
            f"At n = {n:,}, the folds chose contexts of {contexts} rows. "
            f"The least log loss, {best.log_loss:.3f}, is that of: {best.predictor}."
        )

    def _describe_focused(self) -> str:
        n = self.largest
        if FOCUSED not in self.methods:
            return f"The focused network is left out, as the encoded table has over {MAX_FOCUSED_WIDTH} features."
        if n < LEAST_ROWS:
            return f"With fewer than {LEAST_ROWS} training rows, the focused network is the plain one."
        weights = ", ".join(f"{weight:.0%}" for weight in self.by_size[n]["local_weight"])
        sentence = f"At n = {n:,}, the folds gave the focused network's local answer the weights {weights}."
        gap = self.gap(FOCUSED, PLAIN, n)
        if gap is None or gap.value == 0:
            return sentence
        return f"{sentence} It changes the log loss by {gap:.4f}."

    def _describe_corrected(self) -> str:
        n = self.largest
        if CORRECTED not in self.methods:
            return "So is the corrected network."
        if not self.by_size[n]["correction_weight"].any():
            return f"With fewer than {LEAST_CORRECTED_ROWS} different training rows, nothing is corrected."
        weights = ", ".join(f"{weight:.0%}" for weight in self.by_size[n]["correction_weight"])
        sentence = f"At n = {n:,}, the folds gave the corrected network's correction the weights {weights}."
        gap = self.gap(CORRECTED, PLAIN, n)
        return sentence if gap is None else f"{sentence} It changes the log loss by {gap:.4f}."

    def _describe_row_limits(self) -> list[str]:
        """A sentence for each limit that keeps training rows from a method."""
        n = self.study.sizes[-1]
        sizes_are_default = given_settings(self.study)["sizes"] is None
        sentences = []
        if n > MAX_CONTEXT:
            added = (
                f", the focused one at most {most_focused_rows(self.study.problem):,}"
                f", the corrected one at most {most_corrected_rows(self.study.problem):,}"
            )
            sentences.append(
                f"The plain network sees at most {MAX_CONTEXT:,} of the training rows"
                f"{added if FOCUSED in self.methods else ''}, and the others all. "
                "So part of a gain may come from seeing more rows."
            )
        if sizes_are_default and n < self.study.available_rows:
            sentences.append(f"To bound the memory, at most {n:,} rows of this wide table are trained on.")
        return sentences
