import numpy as np
import pytest
from scipy.special import expit

import pfnviz
from pfnviz.engine.keys import key
from pfnviz.errors import InputError

ROWS = np.random.default_rng(0).normal(size=(100, 2))


def on(rows):
    return pfnviz.Truth(lambda x: np.full(len(x), 0.5), d=rows.shape[1], features=rows)


def data_and_test_points(rows, pair=None, count=5000):
    """Those of that pair of data sets, or else the shared ones."""
    truth = on(rows)
    if pair is None:
        return truth.datasets(5, [0], count)[0][0], truth.test_points(3, count)
    return truth.for_group(4, pair).datasets(4, [0], count)[0][0], truth.fresh_points(4, [pair], count)[0]


@pytest.mark.parametrize("times", [1, 4, np.arange(100) % 7 + 1])
@pytest.mark.parametrize("pair", [None, 0, 1])
def test_no_data_set_holds_a_test_point_or_its_copy(times, pair):
    data, test = data_and_test_points(ROWS.repeat(times, axis=0), pair)
    assert len(set(data[:, 0])) == 80
    assert len(set(test[:, 0])) == 20
    assert not set(data[:, 0]) & set(test[:, 0])


def test_categories_keep_their_shares_on_both_sides():
    rows = np.repeat([[0.5], [1.5], [2.5]], [60, 30, 10], axis=0)
    for side in data_and_test_points(rows):
        np.testing.assert_allclose(np.bincount(side[:, 0].astype(int)) / len(side), [0.6, 0.3, 0.1], atol=0.02)


def test_a_category_among_measurements_is_on_both_sides_with_its_share():
    data, test = data_and_test_points(np.concatenate([ROWS, np.zeros((100, 2))]))
    assert set(data[:, 0]) & set(test[:, 0]) == {0}
    assert [(data == 0).mean(), (test == 0).mean()] == pytest.approx([0.5, 0.5], abs=0.02)


def test_a_tiny_table_is_a_list_of_categories_or_is_refused():
    data, test = data_and_test_points(np.array([[0.0], [1.0]]))
    assert set(data[:, 0]) == set(test[:, 0]) == {0, 1}
    with pytest.raises(InputError, match="only 4 different rows"):
        data_and_test_points(ROWS[:4])


def test_results_that_were_stored_under_the_bare_rows_are_not_reused():
    assert key(on(ROWS).features.identity) != key(ROWS)


def test_a_prior_draws_from_all_its_rows():
    prior = pfnviz.Prior(lambda rng: lambda x: np.full(len(x), 0.5), d=2, features=ROWS)
    rng = np.random.default_rng(0)
    assert set(prior.draw(rng, 2).draw_features(rng, 5000)[:, 0]) == set(ROWS[:, 0])


def test_an_average_over_all_x_is_over_the_whole_table_and_no_pair_holds_its_own_test_points():
    rows = np.random.default_rng(1).normal(size=(150, 2))
    truth = pfnviz.Truth(lambda x: expit(2 * x[:, 0]), d=2, features=rows)

    def half(x, y, query):
        assert not np.isin(query[:, 0], x[:, 0]).any()
        return np.full(len(query), 0.5)

    exact = np.mean((expit(2 * rows[:, 0]) - 0.5) ** 2)
    found = [pfnviz.bias_variance(half, truth, sizes=50, datasets=20, seed=seed).table.iloc[0] for seed in range(200)]
    assert np.mean([abs(row.bias2 - exact) < 2.26 * row.bias2_se for row in found]) >= 0.9
    assert np.mean([row.bias2 for row in found]) == pytest.approx(exact, rel=0.02)
