"""One prediction of the network, step by step, and how little its attention says about what the rows do."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
import pandas as pd

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.work import Done, Plan, Work
from pfnviz.studies import fields
from pfnviz.studies.base import StudyResult
from pfnviz.studies.grids import feature_frame
from pfnviz.studies.playground import on_board, sentences
from pfnviz.studies.playground.on_board import Effects, OnBoard, ReadingBefore, effects_in, lacks_only_effects
from pfnviz.studies.playground.points import MOST_POINTS, Points, rounded
from pfnviz.studies.playground.tasks import InnerSteps, board_grid
from pfnviz.studies.setting_types import PredictorsSetting, QuerySetting
from pfnviz.studies.wording import CANNOT_TELL, number

EXPERIMENTS = on_board.EXPERIMENTS | {"shuffle": "Shuffle the rows", "add": "Add a row", "flip": "Flip a far label"}
STEPS = "steps"  # the label of the network's pass
_GOLDEN_SECTION = (5**0.5 - 1) / 2  # the fractional parts of its multiples are well mixed
_BESIDE_THE_QUERY = 0.3  # how far from it a row is added
_FEWEST_RANKED = 8  # rows, for a rank correlation that is worth a sentence
_CLOSE = 0.8  # and more is a close agreement of two rankings
_LOOSE = 0.2  # and more is a loose one
_CAUSES = {  # each experiment, as the subject of a sentence
    "far": "Flipping the labels of the farther half of the rows",
    "twice": "Giving every row twice",
    "fresh": "A fresh sample",
    "shuffle": "Shuffling the rows",
    "add": "One more row, beside the query,",
    "flip": "Flipping the label of the farthest row",
}
_WHY_IT_MOVES = {
    "far": "Attention gives every row some weight, however far away it is.",
    "flip": "Attention gives every row some weight, however far away it is.",
    "fresh": "Nothing was trained: the same network has read another table.",
    "add": "Nothing was trained: the same network has read a longer table.",
}
_WHY_IT_STAYS = {
    "twice": "Attention takes weighted means, which copies leave as they are.",
    "shuffle": "A token does not hold its row's position, and a weighted mean is the same in any order.",
}


class Agreement(Enum):
    """How well attention ranks the rows of this data set by the size of their effects."""

    CLOSE = "close"
    LOOSE = "loose"
    NONE = "none"
    UNCLEAR = "unclear"  # too few rows, or effects that are not known or all alike


@dataclass(frozen=True, kw_only=True)
class Inside(OnBoard):
    """The pass of the first predictor, which must be one of our networks, over one data set.

    The running guess after a layer is the network's last norm and read-out, applied to the query's token there.
    After the last layer it is the prediction. The settings are those of `OnBoard`, with three more experiments:

    shuffle  puts the rows in another order
    add      adds a row beside the query, with the label that the query's nearest row does not have
    flip     flips the label of the row that lies farthest from the query
    """

    predictors: PredictorsSetting = PredictorsSetting("pfn", "The network to open")
    query: QuerySetting = QuerySetting(OnBoard.query)
    experiment: str = fields.choice("none", "Experiment", EXPERIMENTS)
    resolution: int = 32

    @property
    def name(self) -> str:
        """That of the network."""
        return next(iter(self.predictors))

    @cached_property
    def changed_row(self) -> int | None:
        """The position of the one row that the experiment adds or flips."""
        n = len(self.original)
        if self.experiment == "flip" and n:
            return int(self.original.distances(self.query_point[0]).argmax())
        return n if self.experiment == "add" and 0 < n < MOST_POINTS else None

    @cached_property
    def rows(self) -> Points:
        original = self.original
        positions = np.arange(len(original))
        if self.experiment == "shuffle":
            return original.take(np.argsort((positions + 1) * _GOLDEN_SECTION % 1))
        if self.changed_row is None:
            return super().rows
        if self.experiment == "flip":
            return Points(original.x, original.y ^ (positions == self.changed_row))
        x1, x2 = self.query
        place = rounded(np.array([x1 - _BESIDE_THE_QUERY if x1 > 0 else x1 + _BESIDE_THE_QUERY, x2]))
        label = 1 - original.y[original.distances(self.query_point[0]).argmin()]
        return Points(np.vstack([original.x, place]), np.append(original.y, label))

    def plan(self) -> Plan:
        rows = self.rows
        plan: dict[object, Work] = {ReadingBefore(self.name): self.reading(self.name, self.rows_before)}
        if len(rows):
            plan[STEPS] = Work(
                InnerSteps(self.predictors[self.name], rows.x, rows.y, self.seed, self.query, self.resolution)
            )
            plan[Effects(self.name)] = self.flips(self.name)
            if self.experiment == "none":
                del plan[ReadingBefore(self.name)]
        return plan

    def summarize(self, done: Done) -> "InsideResult | None":
        return InsideResult(self, done) if lacks_only_effects(self.plan(), done) else None


def rank_correlation(attention: Floats, effects: Floats) -> float:
    """Spearman's correlation of the attention with the size of the effect, over the rows whose effect is known.

    It is NaN for fewer than eight such rows, and if either is the same for all of them.
    """
    known = pd.DataFrame({"attention": attention, "effect": np.abs(effects)}).dropna()
    if len(known) < _FEWEST_RANKED or (known.max() - known.min()).min() < sentences.ROUNDING:
        return np.nan
    return float(np.corrcoef(known.rank().to_numpy().T)[0, 1])


@dataclass(frozen=True)
class InsideResult(StudyResult):
    """The steps of one pass. Nothing is averaged over data sets, so no number has a standard error."""

    study: Inside
    done: Done

    tables = ("table", "rows", "maps", "heads")

    @cached_property
    def steps(self) -> Arrays:
        """The arrays of `InnerSteps`, without their first axis. An empty board makes no pass, and has no layers."""
        if STEPS in self.done:
            return {name: array[0] for name, array in self.done[STEPS].items()}
        no_heads = np.empty((0, 0, 0))
        return {"guesses": np.empty(0), "maps": np.empty((0, 0)), "scores": no_heads, "weights": no_heads}

    @cached_property
    def table(self) -> pd.DataFrame:
        """The running guess `p1` at the query after each `layer`, counted from 1."""
        guesses = self.steps["guesses"]
        return pd.DataFrame({"layer": np.arange(1, len(guesses) + 1), "p1": guesses})

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Each `row`, counted from 1, with the query's mean `attention` on it over all layers and heads.

        Its `effect` is the prediction with its label flipped, less the prediction. It is NaN if it was not measured.
        """
        rows = self.study.rows
        attention = self.steps["weights"].mean(axis=(0, 1)) if len(rows) else np.empty(0)
        effects = effects_in(self.done, self.study.name, len(rows))
        table = feature_frame(rows.x).assign(y=rows.y, attention=attention, effect=effects)
        table.insert(0, "row", np.arange(1, len(rows) + 1))
        return table

    @cached_property
    def maps(self) -> pd.DataFrame:
        """The running guess `p1` after each `layer`, at the centre of each cell."""
        cells = board_grid(self.study.resolution)
        layers = self.table.layer.to_numpy()
        table = feature_frame(np.tile(cells, (len(layers), 1))).assign(p1=self.steps["maps"].ravel().astype(float))
        table.insert(0, "layer", np.repeat(layers, len(cells)))
        return table

    @cached_property
    def heads(self) -> pd.DataFrame:
        """The query's `score` and `weight` for each `layer`, `head` and `row`, all counted from 1."""
        scores = self.steps["scores"]
        layer, head, row = np.indices(scores.shape).reshape(3, -1) + 1
        columns = {"score": scores.ravel(), "weight": self.steps["weights"].ravel()}
        return pd.DataFrame({"layer": layer, "head": head, "row": row, **columns})

    @property
    def p1(self) -> float:
        return float(self.steps["guesses"][-1]) if len(self.study.rows) else self.p1_before

    @property
    def p1_before(self) -> float:
        """The prediction without the experiment."""
        before = self.done.get(ReadingBefore(self.study.name))
        return float(before["p1"][0]) if before else self.p1

    @property
    def moved(self) -> bool:
        """Whether the experiment changes the prediction by more than the rounding of the network's arithmetic."""
        return abs(self.p1 - self.p1_before) >= sentences.ROUNDING

    @cached_property
    def correlation(self) -> float:
        return rank_correlation(self.rows.attention.to_numpy(), self.rows.effect.to_numpy())

    @property
    def conclusion(self) -> Agreement:
        if np.isnan(self.correlation):
            return Agreement.UNCLEAR
        if self.correlation >= _CLOSE:
            return Agreement.CLOSE
        return Agreement.LOOSE if self.correlation >= _LOOSE else Agreement.NONE

    @property
    def answer(self) -> str:
        study = self.study
        if not len(study.rows):
            return f"{CANNOT_TELL} how a table is read, as the board is empty. Add a point of each class."
        if study.experiment == "none":
            return f"{self._pass_sentence} {self._agreement_sentence}".strip()
        if study.rows == study.rows_before:
            return sentences.UNCHANGED
        return self._experiment_sentences

    @property
    def _pass_sentence(self) -> str:
        first = self.steps["guesses"][0]
        return (
            "Each row becomes a vector, which the query reads layer after layer: its probability of class 1 goes from "
            f"{first:.2f} after the first layer to {self.p1:.2f} after the last."
        )

    @property
    def _agreement_sentence(self) -> str:
        measured = self.rows.effect.notna().sum()
        among = "The rows" if measured == len(self.rows) else "Among the rows near the query, those"
        lead = f"{among} that get the most attention are"
        evidence = f"the ones whose labels matter most (rank correlation {self.correlation:.2f}).".replace("-", "−")
        match self.conclusion:
            case Agreement.CLOSE:
                return f"{lead} largely {evidence}"
            case Agreement.LOOSE:
                return f"{lead} only partly {evidence}"
            case Agreement.NONE:
                return f"{lead} not {evidence}"
            case Agreement.UNCLEAR:
                return ""

    @property
    def _experiment_sentences(self) -> str:
        experiment = self.study.experiment
        probability = "the probability of class 1 at the query"
        if self.moved:
            what = f"moves {probability} by {number(abs(self.p1 - self.p1_before))}, to {self.p1:.2f}"
        else:
            what = f"leaves {probability} at {self.p1:.2f}"
        reasons = _WHY_IT_MOVES if self.moved else _WHY_IT_STAYS
        return f"{_CAUSES[experiment]} {what}. {reasons.get(experiment, '')}".strip()

    @property
    def numbers(self) -> pd.DataFrame:
        guesses = [f"{guess:.3f}" for guess in self.table.p1]
        return pd.DataFrame({"after layer": self.table.layer.astype(str), "running guess for class 1": guesses})

    @property
    def findings(self) -> list[str]:
        if not len(self.study.rows):
            return [self.answer]
        found = [self._pass_sentence, self._agreement_sentence]
        if self.study.experiment != "none":
            found.append(self.answer)
        return [sentence for sentence in found if sentence]


STUDY = Inside
