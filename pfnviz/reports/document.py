"""Any result as one HTML file that needs nothing else, as a folder of data, and as a cell of a notebook."""

import html
import json
from collections.abc import Iterable, Iterator

import pandas as pd
import plotly.graph_objects as go

from pfnviz.errors import InputError
from pfnviz.figures import figures_of, toolbar
from pfnviz.predictors.base import Predictor
from pfnviz.reports import exports
from pfnviz.reports.provenance import FORMAT
from pfnviz.stats import margins
from pfnviz.studies.base import StudyResult

_MOST_ROWS = 200  # of the main table in a report
_NOTEBOOK_ROWS = 30
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; color: #1b1e23 }
table { border-collapse: collapse; font-size: 14px; display: block; overflow-x: auto } h2 { margin-top: 2rem }
td, th { border: 0; border-bottom: 1px solid #ddd; padding: .4rem .6rem; text-align: left; vertical-align: top }"""


def report(result: StudyResult, facts: dict[str, str]) -> str:
    """The answer, the findings, the figures, the main table and the `facts` of how they were made."""
    main_table = table(result.table.head(_MOST_ROWS))
    if len(result.table) > _MOST_ROWS:
        main_table += paragraph(
            f"These are the first {_MOST_ROWS} of {len(result.table):,} rows. save_data writes all."
        )
    sections = {
        "The answer": paragraph(result.answer) + table(result.numbers),
        "Findings": bullets(result.findings) + paragraph(margins.CAPTION),
        "Figures": figures(result),
        "The main table": main_table,
    }
    return page(f"pfnviz: {facts['study'].replace('_', ' ')}", sections, facts, _attributions(result))


def page(title: str, sections: dict[str, str], facts: dict[str, str], attributions: Iterable[str]) -> str:
    """A whole document. `sections` maps each heading to its HTML, and the other arguments are plain text."""
    facts_table = table(pd.DataFrame(facts.items(), columns=["what", "value"]))
    all_sections = sections | {"How this was made": facts_table}
    body = "".join(f"<h2>{heading}</h2>{content}" for heading, content in all_sections.items())
    heading = html.escape(title)
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><meta name="pfnviz-format" content="{FORMAT}">'
        f"<title>{heading}</title><style>{_STYLE}</style><h1>{heading}</h1>{body}"
        f"{''.join(map(paragraph, attributions))}</html>"
    )


def notebook_cell(result: StudyResult) -> str:
    """The answer above the main table, of which a long one shows its ends."""
    one_line = result.table.replace("\n", " ", regex=True)
    main_table = one_line.to_html(index=False, border=0, max_rows=_NOTEBOOK_ROWS, float_format="{:.4g}".format)
    return f'<div class="tex2jax_ignore mathjax_ignore">{paragraph(result.answer)}{main_table}</div>'


def data_files(result: StudyResult, facts: dict[str, str]) -> dict[str, str]:
    """The text of each file by its name: every table as CSV, every figure as Plotly's JSON, and the `facts` as JSON."""
    files = {f"{name}.csv": exports.to_csv(getattr(result, name)) for name in result.tables}
    files |= {f"{name}.plotly.json": figure.to_json() for name, figure in _drawn(result)}
    files["provenance.json"] = json.dumps(facts, indent=2)
    return files


def data_file_names(tables: Iterable[str], figure_names: Iterable[str]) -> list[str]:
    """The names that `data_files` can give for a result with these tables and figures."""
    return [*(f"{name}.csv" for name in tables), *(f"{name}.plotly.json" for name in figure_names), "provenance.json"]


def paragraph(text: str) -> str:
    return f"<p>{html.escape(text)}</p>"


def bullets(sentences: list[str]) -> str:
    items = "".join(f"<li>{html.escape(sentence)}</li>" for sentence in sentences)
    return f"<ul>{items}</ul>"


def table(frame: pd.DataFrame) -> str:
    if not len(frame):
        return paragraph("None.")
    one_line = frame.replace("\n", " ", regex=True)
    return one_line.to_html(index=False, border=0, justify="left", float_format="{:.4g}".format)


def figures(result: StudyResult) -> str:
    parts: list[str] = []
    for _, figure in _drawn(result):
        is_first = not parts  # one copy of Plotly's script serves all figures
        parts.append(figure.to_html(full_html=False, include_plotlyjs=is_first, config=toolbar.CONFIG))
    return "".join(parts)


def _drawn(result: StudyResult) -> Iterator[tuple[str, go.Figure]]:
    """Each figure with its name. One that these settings do not allow, such as a map of one feature, is left out."""
    for name, draw in figures_of(result.study).items():
        try:
            yield name, draw(result)
        except InputError:
            continue


def _attributions(result: StudyResult) -> list[str]:
    settings = vars(result.study)
    predictors = [*settings.get("predictors", {}).values(), *settings.values()]
    return sorted({each.attribution for each in predictors if isinstance(each, Predictor)} - {""})
