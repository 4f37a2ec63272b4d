"""What the two pages with a board send to it. The gestures are tested in tests/browser."""

import numpy as np
import pytest

import pfnviz
from pfnviz.studies.playground.tasks import BoardMap, InnerSteps, LabelFlips, QueryReading
from pfnviz.ui.playground import computing
from tests.pages.harness import complaints, views, visit


def board(app):
    (data,) = views(app, "board").values()
    return data


def test_it_opens_on_shipped_results_and_offers_predictors_in_words(monkeypatch):
    computing._arrays.clear()
    for task in (BoardMap, InnerSteps, LabelFlips, QueryReading):
        monkeypatch.setattr(task, "__call__", lambda *_: pytest.fail("it computed"))
    app = visit("playground")
    assert not complaints(app)
    assert [len(panel["map"]) for panel in board(app)["panels"]] == [48 * 48] * 2
    assert not board(app)["working"]
    (inside,) = views(visit("inside"), "inside").values()
    assert len(inside["effects"]) == len(inside["points"]) == 120
    offered = dict(board(app)["predictors"])
    assert {"pfn", "localized(pfn, k=paper)", "focused(pfn)", "knn", "window"} <= set(offered)
    assert not {"ppd", "tree", "tabpfn"} & set(offered)  # they take one feature, or lack their weights
    assert not any(spec == label or "=" in label for spec, label in offered.items())


def test_the_board_and_the_snippet_hold_the_numbers_of_the_library(monkeypatch):
    monkeypatch.setattr("plotly.graph_objects.Figure.show", lambda _: None)
    points = "p5AbB3cKx1Q9zM2n"
    app = visit("playground", points=points, query="0.5,-1", experiment="twice", layer=3, head=2)
    result = pfnviz.run("playground", points=points, query=(0.5, -1), experiment="twice")
    network, _ = panels = board(app)["panels"]
    np.testing.assert_allclose(np.ravel([panel["map"] for panel in panels]), result.tables["maps"].p1, atol=6e-4)
    assert [panel["p1"] for panel in panels] == result.table.p1.tolist()
    np.testing.assert_allclose(
        np.ravel([panel["effects"] for panel in panels]), result.tables["effects"].effect, atol=1e-6
    )

    weights = result.tables["support"].query("predictor == 'pfn' and layer == 3 and head == 2").weight[:5]
    np.testing.assert_allclose(network["attention"]["weights"], 2 * weights, atol=1e-6)

    app.session_state["playground/python"] = True
    names = {}
    exec(app.run().code[0].value, names)
    assert names["result"].table.p1.tolist() == result.table.p1.tolist()


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"points": "p" + "000" * 1001}, "at most 1,000 points"),
        ({"points": "p000WW"}, "cut short"),
        ({"predictors": "pfn,ppd"}, "at most 1 features"),
        ({"truth": "sine(d=1)"}, "d = 2"),
    ],
)
def test_a_link_that_cannot_be_shown_says_why(parameters, message):
    (notice,) = complaints(visit("playground", **parameters))
    assert message in notice
