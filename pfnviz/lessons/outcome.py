"""An experiment with its settings, and what the page shows of the work done on it."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from pfnviz.engine.work import Done
from pfnviz.figures.data import figure_data
from pfnviz.lessons import claim_box, drawing, glossary
from pfnviz.lessons.address import MANNERS, Address
from pfnviz.lessons.arranging import Arranger
from pfnviz.lessons.form import Values
from pfnviz.lessons.lesson import Experiment, lesson_of
from pfnviz.lessons.parts import Content, Figure, Part, Shown, Text, walk
from pfnviz.lessons.text import literal
from pfnviz.predictors.base import Predictor
from pfnviz.studies.base import Study, StudyResult


@dataclass(frozen=True)
class Outcome:
    """What a page shows of one result. It is plain data, so a worker can make it and a server can keep it."""

    verdict: tuple[Part, ...]  # on the claim that the address names, if any
    answer: str  # in Markdown, with its terms explained; empty if the experiment gives none
    parts: tuple[Part, ...]
    numbers: str  # a table in Markdown; empty until the work is finished

    @property
    def figures(self) -> list[Figure]:
        return [part for part in walk(self.parts) if isinstance(part, Figure)]


@dataclass(frozen=True)
class Setup:
    """The experiment of that `number` on the page at `address`, with the study and the values that it gives."""

    address: Address
    number: int
    study: Study
    values: Values

    @property
    def experiment(self) -> Experiment:
        return lesson_of(self.address.page).experiments[self.number]

    @cached_property
    def key(self) -> str:
        """Setups with the same key have the same outcome, whatever else their addresses hold."""
        names = self.values if callable(self.experiment.figures) else (*MANNERS, claim_box.PARAMETER)
        return repr((self.address.page, self.number, self.study, [self.values.get(name) for name in names]))

    def outcome(self, done: Done, is_finished: bool = True) -> Outcome | None:
        """Return what the page shows of the work that is `done`, or None while that is too little."""
        result = self.study.summarize(done)
        if result is None:
            return None
        arrange = Arranger(self.address, draw=lambda shown: self.draw(result, shown))
        answers = self.experiment.answers
        return Outcome(
            verdict=arrange(claim_box.verdict(self.values, self.study, done if is_finished else None)),
            answer=glossary.explain_text(self.experiment.answer(result)) if answers else "",
            parts=arrange([*self._content(result), *attributions(self.study)]),
            numbers=_markdown_table(result.numbers) if answers and is_finished else "",
        )

    def draw(self, result: StudyResult, shown: Shown) -> Figure:
        return drawing.draw(result, shown, enlarged=self.address.is_presented)

    def figure_table(self, result: StudyResult, name: str) -> pd.DataFrame:
        """Return the data of the figure of that `name`, for its CSV."""
        shown = next(part for part in walk(self._content(result)) if isinstance(part, Shown) and part.name == name)
        return figure_data(drawing.plotly_figure(result, shown)) if shown.data is None else shown.data

    def _content(self, result: StudyResult) -> Content:
        figures = self.experiment.figures
        return figures(result, self.values) if callable(figures) else figures


def attributions(study: Study) -> list[Text]:
    """Return what the licences of the study's predictors ask to be shown."""
    lines = set()
    for work in study.plan().values():
        task: object = work.task
        while hasattr(task, "task"):  # one task may wrap another
            task = task.task
        for part in vars(task).values():
            if isinstance(part, Predictor) and part.attribution:
                lines.add(part.attribution)
    return [Text(line, "caption") for line in sorted(lines)]


def _markdown_table(table: pd.DataFrame) -> str:
    """Every cell stays plain text."""
    headings = [literal(str(name)) for name in table.columns]
    rows = [[literal(str(cell)) for cell in row] for row in table.itertuples(index=False)]
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
