"""No two series of a figure share a colour."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pfnviz.figures import marks, theme
from pfnviz.predictors import as_predictors
from tests.figures.colours import shared_colours

SPECS = ["pfn", "constant", "knn", "knn(k=1)", "knn(k=5)", "window(0.1)", "window(0.3)", "window(1)", "window(2)"]
SPECS += [
    "localized(pfn)",
    "localized(pfn, k=10)",
    "localized(knn, k=10)",
    "focused(pfn)",
    "ppd",
    "tree",
    "bagged(knn)",
]


@given(st.lists(st.sampled_from(SPECS), min_size=1, max_size=12, unique=True))
def test_predictors_differ_in_colour_in_any_order_and_keep_their_own_if_it_is_free(specs):
    predictors = as_predictors(specs)
    colours = theme.colours(predictors)
    assert len(set(colours.values())) == len(specs)
    assert colours == theme.colours(as_predictors(specs[::-1]))
    own = {name: theme.colour(predictor) for name, predictor in predictors.items()}
    assert all(colours[name] == colour for name, colour in own.items() if list(own.values()).count(colour) == 1)


def test_more_predictors_than_the_palette_has_colours_still_differ():
    predictors = as_predictors([f"knn(k={k})" for k in range(1, 25)])
    assert len(set(theme.colours(predictors).values())) == 24


@pytest.mark.parametrize("k", ["10", "paper", "script", "scaled", "localpfn", "root"])
def test_the_localized_network_has_neither_the_plain_nor_the_focused_one_s_colour(k):
    predictors = as_predictors(["pfn", f"localized(pfn, k={k})", "focused(pfn)"])
    assert len(set(map(theme.colour, predictors.values()))) == 3


def test_series_that_ask_for_one_colour_differ_and_each_keeps_its_own_in_every_panel():
    figure = theme.panels("", "")
    for col in (1, 2):
        for name in "abcdefghijkl":
            marks.line(figure, [0, 1], [0, 1], theme.Style(name, theme.BLUE), col)
    colours = [series.line.color for series in figure.data]
    assert colours[0] == theme.BLUE
    assert colours[:12] == colours[12:]
    assert len(set(colours)) == 12
    assert shared_colours(figure) == []


def test_the_check_finds_a_shared_colour():
    figure = theme.panels("")
    figure.add_scatter(y=[1], name="line", mode="lines", line_color=theme.RED)
    figure.add_bar(y=[1], name="bar", marker_color=theme.RED)
    figure.add_scatter(y=[1], name="unlisted", mode="markers", marker_color=theme.RED, showlegend=False)
    assert shared_colours(figure) == [["line", "bar"]]
