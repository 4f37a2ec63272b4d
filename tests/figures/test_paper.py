"""A figure laid out for paper."""

import itertools

import pandas as pd
import plotly.graph_objects as go
import pytest
from plotly.subplots import make_subplots

from pfnviz.figures import marks, paper, theme

TITLES = [f"{quantity} on {truth}" for truth in ("sine", "rings", "step") for quantity in ("Bias", "Variance")]
ROWS = pd.DataFrame({"value": [2.0, 1.0], "low": [1.9, 0.9], "high": [2.1, 1.1]})


@pytest.fixture(scope="module")
def grid():
    figure = make_subplots(rows=3, cols=2, subplot_titles=TITLES)
    for col in range(1, 7):
        for name in ("plain", "local"):
            marks.curve(figure, [10, 100], ROWS, theme.Style(name), col)
    return figure


@pytest.mark.parametrize(("inches", "columns"), [(3.3, 1), (6.5, 2)])
def test_rows_of_panels_keep_their_order_and_their_titles_and_do_not_overlap(grid, inches, columns):
    before = grid.to_json()
    layout = go.Layout(paper.for_paper(grid, inches)["layout"])
    boxes = [(layout[f"xaxis{col}"].domain, layout[f"yaxis{col}"].domain) for col in range(1, 7)]
    assert len({x for x, _ in boxes}) == columns
    for (x, y), (later_x, later_y) in itertools.combinations(boxes, 2):
        assert later_y[1] < y[0] or (later_y == y and later_x[0] > x[1])
    for title, note, (x, y) in zip(TITLES, layout.annotations, boxes, strict=True):
        assert (note.text, note.x, note.y) == (title, sum(x) / 2, y[1])
    assert layout.height <= 9 * paper.PIXELS_PER_INCH
    assert grid.to_json() == before


def test_twelve_series_differ_without_colour_and_each_looks_the_same_in_every_panel():
    figure = theme.panels("", "")
    for col, index in itertools.product((1, 2), range(12)):
        marks.curve(figure, [1, 2], ROWS, theme.Style(f"curve {index}"), col)
        marks.line(figure, [1, 2], [1, 2], theme.Style(f"line {index}"), col)
    drawn = [series for series in go.Figure(paper.for_paper(figure, 3.3)).data if series.meta != "interval"]
    looks = {(series.name, series.line.dash, series.marker.symbol) for series in drawn}
    assert len(looks) == len({look[1:] for look in looks}) == 24


def test_a_long_name_is_wrapped_whole_and_stays_text():
    name = "a <b> & " + "x&" * 60
    figure = theme.panels("")
    marks.line(figure, [1, 2], [1, 2], theme.Style(name))
    lines = paper.for_paper(figure, 3.3)["data"][0]["name"].split("<br>")
    assert len(lines) > 2
    assert "".join(lines).replace(" ", "") == theme.plain(name).replace(" ", "")
    assert all(line.count("&") == line.count(";") for line in lines)


@pytest.mark.parametrize("text", ["0.5 ± 0.1", "0.5"])
def test_a_figure_says_what_its_plus_minus_means(text):
    figure = theme.panels("")
    marks.note(figure, text, 0.5, 0.5)
    notes = [note["text"] for note in paper.for_paper(figure)["layout"]["annotations"]]
    assert any("95%" in note for note in notes) == ("±" in text)


def test_no_marker_is_cut_by_the_edge_of_its_panel(grid):
    marked = [series for series in go.Figure(paper.for_paper(grid)).data if "markers" in (series.mode or "")]
    assert {series.cliponaxis for series in marked} == {False}
