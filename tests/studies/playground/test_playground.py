import re

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import pfnviz
from pfnviz.api.studies import complete
from pfnviz.predictors import as_predictor
from pfnviz.studies.playground.playground import Playground
from pfnviz.studies.playground.tasks import BoardMap
from pfnviz.studies.wording import CANNOT_TELL

LINE = [(0.1, 0, 1), (0.2, 0, 1), (0.3, 0, 0), (1, 0, 0), (2, 0, 0), (2.4, 0, 1)]  # by distance from the origin


def run(**settings):
    """The study's own result, on a coarse grid."""
    return complete(Playground(**({"resolution": 4} | settings)))._study_result


def test_the_map_and_the_neighbours_are_those_of_scikit_learn():
    rng = np.random.default_rng(0)
    x = rng.uniform(-2.5, 2.5, (60, 2))
    y = rng.integers(2, size=60)
    result = run(predictors="knn(k=7)", points=np.c_[x, y], query=(1, -0.5), resolution=12)
    reference = KNeighborsClassifier(7).fit(x, y)
    np.testing.assert_allclose(result.maps.p1, reference.predict_proba(result.maps[["x1", "x2"]].to_numpy())[:, 1])
    assert result.table.p1[0] == pytest.approx(reference.predict_proba([[1, -0.5]])[0, 1])
    assert set(result.support.row - 1) == set(reference.kneighbors([[1, -0.5]], return_distance=False)[0])


def test_a_map_in_bands_is_the_same_map():
    rows = Playground().rows
    whole, banded = (BoardMap(as_predictor("knn"), rows.x, rows.y, 0, 12, bands) for bands in (1, 8))
    parts = [banded(indices)["p1"].ravel() for indices in (range(3), range(3, 8))]
    assert np.concatenate(parts).tolist() == whole(range(1))["p1"].ravel().tolist()


def test_flipping_the_far_half_moves_only_those_who_look_that_far():
    windows = {"wide": "window(bandwidth=2.2)", "narrow": "window(bandwidth=0.5)"}
    result = run(predictors=windows, points=LINE, query=0, experiment="far")
    assert result.points.y.tolist() == [1, 1, 0, 1, 1, 0]
    np.testing.assert_allclose(result.table[["p1_before", "p1"]], [[2 / 5, 4 / 5], [2 / 3, 2 / 3]])
    assert "by 0.40 for “wide”, and not at all for “narrow”" in result.answer
    assert result.numbers.to_numpy().tolist() == [["wide", "0.800", "0.400"], ["narrow", "0.667", "0.667"]]


def test_rows_given_twice_sharpen_a_posterior_and_leave_the_network_alone():
    predictors = {"Beta(1, 1)": "window(bandwidth=0.5, pseudo_count=1)", "ours": "pfn"}
    result = run(predictors=predictors, points=LINE, query=0, experiment="twice")
    np.testing.assert_allclose(result.table[["p1_before", "p1"]].iloc[0], [3 / 5, 5 / 8])
    assert "not at all for “ours”" in result.answer
    assert "attention takes weighted means" in result.answer
    assert "attention" not in run(predictors="knn", experiment="twice").answer


@pytest.mark.parametrize("experiment", ["none", "twice"])
def test_a_label_moves_a_vote_by_its_share_and_only_if_it_is_counted(experiment):
    result = run(predictors="window(bandwidth=0.5)", points=LINE, query=0, experiment=experiment)
    np.testing.assert_allclose(result.effects.effect, [-1 / 3, -1 / 3, 1 / 3, 0, 0, 0])


def test_on_a_full_board_the_network_flips_only_the_nearest_labels_and_a_vote_all():
    study = Playground(n=1000)
    network, vote = (study.flips(name).task for name in ("pfn", "knn"))
    distances = study.rows.distances(study.query_point[0])
    assert 8 <= len(network.flipped) < 100
    assert distances[network.flipped].max() <= np.delete(distances, network.flipped).min()
    assert len(vote.flipped) == 1000


def test_a_fresh_sample_is_compared_with_the_one_before():
    earlier, later = (run(predictors="knn", draw=draw, experiment="fresh") for draw in (1, 2))
    assert later.table.p1_before[0] == earlier.table.p1[0]
    assert not later.points.equals(earlier.points)

    resampled = run(predictors="knn", points=LINE, draw=1, experiment="fresh")
    rows = list(resampled.points.itertuples(index=False, name=None))
    assert len(rows) == len(LINE)
    assert set(rows) < set(LINE)
    assert "with replacement" in resampled.answer


def test_a_localized_network_attends_as_the_plain_one_does_to_the_neighbours_alone():
    localized = run(predictors="localized(pfn, k=3)", points=LINE[::-1], query=0)
    plain = run(predictors="pfn", points=LINE[2::-1], query=0)
    support = localized.support
    assert (support[support.row <= 3].weight == 0).all()
    np.testing.assert_allclose(support[support.row > 3].weight, plain.support.weight, atol=1e-6)
    np.testing.assert_allclose(support.groupby(["layer", "head"]).weight.sum(), 1, atol=1e-5)
    assert localized.table.far_attention[0] == 0


def test_the_far_share_of_attention_is_the_sum_of_the_far_rows_weights():
    result = run(predictors="pfn", points=LINE, query=0)
    far_weights = result.support[result.support.row > 3].groupby(["layer", "head"]).weight.sum()
    assert result.table.far_attention[0] == pytest.approx(far_weights.mean())


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"predictors": "localized(pfn, k=3)", "points": LINE}, "would not change it"),
        ({"predictors": ["knn(k=3)", "window(3)"], "points": [*LINE, (0, 2, 0)]}, "only for a window of radius 3"),
        ({"predictors": ["pfn", "window(3)"], "points": LINE}, "would change it for both"),
        ({"points": []}, CANNOT_TELL),
        ({"points": [(1, 0, 0), (-1, 0, 1)], "experiment": "far"}, CANNOT_TELL),  # neither point is farther
        ({"points": [(1, 0, 0)], "experiment": "fresh", "draw": 1}, CANNOT_TELL),
    ],
)
def test_the_answer_follows_the_board(settings, words):
    assert words in run(query=0, **settings).answer


@pytest.mark.parametrize("experiment", ["none", "far", "twice", "fresh"])
@pytest.mark.parametrize("points", [[], [(0, 0, 1)], [(1, 1, 0), (1, 1, 1)]], ids=["empty", "one", "stacked"])
def test_the_smallest_boards_have_an_answer_and_a_figure(points, experiment):
    result = run(predictors={"a": "pfn", "b": "window(0.1)"}, points=points, experiment=experiment, draw=1)
    assert result.maps.p1.between(0, 1).all()
    assert "nan" not in result.answer
    assert len(re.findall(r"\d+\.\d+|\d+%", result.answer)) <= 3
    if experiment == "none":
        assert pfnviz.Result(result).figure().data


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"truth": "sine(d=1)"}, "d = 2"),
        ({"query": (0, 3)}, "query"),
        ({"resolution": 30}, "multiple of 4"),
        ({"predictors": "ppd"}, "at most 1 features"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.run("playground", **settings)
