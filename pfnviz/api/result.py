"""What the public functions return: a study's result, joined to its figures."""

import inspect
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from pfnviz import outputs
from pfnviz.errors import InputError, one_of
from pfnviz.figures import figures_of, paper
from pfnviz.paths import user_path
from pfnviz.reports import audit, document, images, latex, provenance
from pfnviz.studies.base import StudyResult

_Path = str | os.PathLike[str]
_NOT_REPORTS = (".pdf", ".svg", ".png", ".csv", ".tex", ".safetensors", ".pt", ".pth", ".ckpt")


def check_report_name(path: _Path) -> None:
    """Refuse a name whose ending promises something other than HTML."""
    if Path(path).suffix.lower() in _NOT_REPORTS:
        raise InputError(
            f"A report is HTML, so the name {Path(path).name!r} would mislead. End it with .html. For other formats, "
            "a result has save_figure, save_data and to_latex, and a trained network has save_checkpoint."
        )


class Result:
    """What a study measured. The public functions return one; do not build it yourself."""

    def __init__(self, study_result: StudyResult) -> None:
        self._study_result = study_result

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return document.notebook_cell(self._study_result)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The main table."""
        return self._study_result.table.copy()

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table by name, the main one included."""
        return {name: getattr(self._study_result, name).copy() for name in self._study_result.tables}

    @property
    def answer(self) -> str:
        """The study's question, answered from this run in one or two plain sentences. Their wording may change."""
        return self._study_result.answer

    @property
    def findings(self) -> list[str]:
        """What this run shows, in sentences computed from it. Their wording may change."""
        return self._study_result.findings

    def figure(self, name: str | None = None, **options: Any) -> go.Figure:
        """The main Plotly figure, or the one of that `name`."""
        figures = figures_of(self._study_result.study)
        if name is None:
            name = next(iter(figures))
        draw = figures[one_of("The figure", name, figures)]
        known_options = list(inspect.signature(draw).parameters)[1:]  # the first parameter is the result
        unknown_options = set(options) - set(known_options)
        if unknown_options:
            takes = ", ".join(known_options) or "none"
            raise InputError(f"This figure has no option {min(unknown_options)!r}. It takes {takes}.")
        return draw(self._study_result, **options)

    def save(self, path: _Path) -> None:
        """Write a report: one HTML file that needs nothing else. It names the models, the seed and the versions."""
        check_report_name(path)
        file = user_path(path)
        outputs.check_file("The report", file)
        outputs.write_file("The report", file, self._report())

    def save_data(self, folder: _Path) -> None:
        """Write every table as CSV, every figure as Plotly's JSON, and how they were made."""
        place = user_path(folder)
        outputs.check_folder("The data", place)
        outputs.write_folder("The data", place, document.data_files(self._study_result, self._facts()))

    def save_figure(
        self, path: _Path, name: str | None = None, *, width: float = paper.DEFAULT_WIDTH, **options: Any
    ) -> None:
        """Write `figure(name, **options)` as .pdf, .svg or .png. This needs the extra "images".

        `width` is in inches, such as 3.3 for one of two columns. At any width the type has at least 7 points, and
        series differ by their markers or dashes as well as by colour. The height follows from the panels.
        """
        file = user_path(path)
        image_format = images.format_of(file)
        outputs.check_file("The figure", file)
        image = images.render(self.figure(name, **options), image_format, width)
        outputs.write_file("The figure", file, image)

    def to_latex(self, name: str = "table") -> str:
        """The main table, or the one of that `name`, as a booktabs `tabular`. A ± gives a 95% interval."""
        return latex.of_result(self._study_result, one_of("The table", name, self._study_result.tables))

    def _report(self) -> str:
        result = self._study_result
        return audit.to_html(result) if isinstance(result, audit.AnyAudit) else document.report(result, self._facts())

    def _facts(self) -> dict[str, str]:
        result = self._study_result
        return audit.provenance(result) if isinstance(result, audit.AnyAudit) else provenance.of_study(result.study)
