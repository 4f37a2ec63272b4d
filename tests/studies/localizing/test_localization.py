import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import pfnviz
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.figures import handles
from pfnviz.figures.data import figure_data
from pfnviz.predictors.base import Context
from pfnviz.predictors.focused import patch_rows
from pfnviz.studies.localizing.localization import Localization
from pfnviz.studies.wording import CANNOT_TELL

EXAMPLE = {"truth": "sine(d=2, frequency=3)", "n": 4000}  # its results are shipped


@pytest.mark.parametrize("query", [[0.3], [0.3, -1]])
def test_the_localized_surface_of_a_wide_window_is_nearest_neighbours(query):
    truth = f"rings(d={len(query)})"
    tables = pfnviz.run("localization", predictor="window(99)", truth=truth, n=80, k=7, query=query).tables
    rows = tables["rows"]
    columns = ["x1", "x2"][: len(query)]
    classifier = KNeighborsClassifier(7).fit(rows[columns], rows.y)
    for table in (tables["table"], tables["query"]):
        np.testing.assert_allclose(table.localized, classifier.predict_proba(table[columns])[:, 1], atol=1e-6)
        np.testing.assert_allclose(table.plain, rows.y.mean(), atol=1e-6)
    (neighbours,) = classifier.kneighbors(tables["query"][columns], return_distance=False)
    assert set(rows.index[rows.neighbour]) == set(neighbours)


@pytest.mark.parametrize(("settings", "message"), [({"truth": "sine(d=3)"}, "d up to 2"), ({"query": [1, 2]}, "query")])
def test_bad_settings_are_named(settings, message):
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.run("localization", **settings)


@pytest.mark.parametrize("frequency", [1, 8, 12])
def test_a_map_has_about_eight_points_to_each_period_of_the_truth(frequency):
    result = pfnviz.run("localization", predictor="constant", truth=f"sine(d=2, frequency={frequency})", n=10)
    first_line = result.table[result.table.x2 == result.table.x2.min()]
    assert first_line.p0.diff().abs().max() < 0.5 * 2 * np.pi / 7.5  # the amplitude times the step of the phase
    assert "distrust" not in result.findings[-1]


def test_a_truth_too_fast_for_the_finest_grid_is_reported():
    result = pfnviz.run("localization", predictor="constant", truth="sine(d=2, frequency=20)", n=10)
    assert "distrust stripes" in result.findings[-1]


def test_the_focused_columns_are_the_wrappers_own_predictions():
    study = Localization(predictor="knn", truth="step(d=2)", n=300)
    tables = pfnviz.run("localization", predictor="knn", truth="step(d=2)", n=300).tables
    context = Context.draw(study.truth, study.seed, [0], 300)
    for table in (tables["table"], tables["query"]):
        (expected,) = pfnviz.as_predictor("focused(knn)").p1(context, table[["x1", "x2"]].to_numpy())
        np.testing.assert_allclose(table.focused, expected, atol=1e-6)


def test_the_figure_shows_a_ball_beside_a_band_across_the_sines_direction():
    result = pfnviz.run("localization", **EXAMPLE)
    assert result.tables["rows"].focused_share.sum() == pytest.approx(patch_rows(4000))
    drawn = figure_data(result.figure("neighbourhoods"))
    arrow = drawn[drawn.series == "Learned direction"][["x", "y"]].to_numpy()
    step = arrow[1] - arrow[0]
    assert abs(step.sum()) / np.linalg.norm(step) / np.sqrt(2) > 0.99

    def length_over_width(name):
        lit = drawn[drawn.series.str.endswith(name) & (drawn.z >= 50)]
        return (lit.x - lit.y).std() / (lit.x + lit.y).std()

    assert length_over_width("localized") == pytest.approx(1, abs=0.1)
    assert length_over_width("focused") > 4
    assert handles.declared(result.figure("neighbourhoods"))["query_panels"] == [1, 2]
    assert handles.declared(result.figure("neighbourhoods", movable=False))["query_panels"] == []


def test_a_dragged_query_moves_the_band_and_nothing_is_learned_again():
    study = Localization(**EXAMPLE)
    result = study.summarize(Run(study.plan(), Store.from_environment()).done)
    seconds = []

    def compute(plan):
        run = Run(plan, Store.from_environment())
        seconds.extend(work.seconds() for label, work in plan.items() if not run.done[label])
        return run.finish()

    rows = result.sketch(study.with_settings(query=(-0.5, -0.5)), compute).rows
    assert np.average(rows.x1 + rows.x2, weights=rows.focused_share) == pytest.approx(-1, abs=0.3)
    assert len(seconds) == 2  # the plain and the localized answer at the query


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"predictor": "window(99)", "truth": "step(d=1)"}, "lowers its mean squared error"),
        ({"predictor": "window(99)", "truth": "step(d=1, height=0)", "k": 1}, "raises its mean squared error"),
        ({"predictor": "knn", "k": 200}, "keeps every row"),
        ({"predictor": "constant"}, "leaves its mean squared error"),
    ],
)
def test_the_answer_follows_the_conclusion(settings, words):
    assert words in pfnviz.run("localization", n=200, **settings).answer


def test_an_unfinished_picture_gives_no_answer():
    study = Localization()
    result = study.summarize({label: {} for label in study.plan()})
    assert result.answer.startswith(CANNOT_TELL)
    assert len(result.numbers) == 4
