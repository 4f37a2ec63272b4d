import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pfnviz.stats.copies import equal_rows, has_copies, observations

SEEDS = range(5)


def coins(rng, n):
    return rng.integers(2, size=n)


def one_hot(levels):
    return pd.get_dummies(pd.DataFrame(levels).astype(str)).to_numpy(float)


FINE = {
    "measurements": lambda rng: rng.normal(size=(120, 4)),
    "one measurement": lambda rng: rng.normal(size=(120, 1)),
    "a dozen rows": lambda rng: rng.normal(size=(12, 4)),
    "rounded": lambda rng: rng.normal(size=(120, 4)).round(1),
    "a questionnaire": lambda rng: rng.integers(5, size=(120, 8)).astype(float),
    "mixed": lambda rng: np.column_stack([rng.integers(2, size=(120, 2)), rng.normal(size=120)]),
    "with gaps": lambda rng: np.column_stack([np.full(120, np.nan), rng.normal(size=(120, 2))]),
}
COARSE = {
    "one indicator": lambda rng: rng.integers(2, size=(400, 1)),
    "three factors": lambda rng: rng.integers(3, size=(400, 3)),
    "one-hot": lambda rng: one_hot(rng.integers(4, size=(600, 3))),
    "ages": lambda rng: rng.integers(18, 80, size=(600, 1)),
    "doses": lambda rng: 2.0 ** rng.integers(8, size=(400, 1)),
    "towns and their regions": lambda rng: rng.integers(12, size=(400, 1)) // [1, 2],
}


@given(st.lists(st.tuples(*[st.sampled_from([0.0, -0.0, 1.0, np.nan])] * 3), max_size=20))
def test_equal_rows_are_those_of_pandas(rows):
    x = np.reshape(rows, (-1, 3))
    expected = pd.DataFrame(x + 0).groupby([0, 1, 2], dropna=False, sort=False).ngroup()
    np.testing.assert_array_equal(equal_rows(x), expected)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", FINE)
def test_resampled_rows_are_traced_to_their_originals(kind, seed):
    rng = np.random.default_rng(seed)
    x = FINE[kind](rng)
    y = coins(rng, len(x))
    origin = rng.integers(len(x), size=4 * len(x))
    expected, _ = pd.factorize(equal_rows(x)[origin])
    np.testing.assert_array_equal(observations(x[origin], y[origin]), expected)
    np.testing.assert_array_equal(observations(x[origin]), expected)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", COARSE)
def test_people_in_few_categories_are_no_copies_whatever_their_labels(kind, seed):
    rng = np.random.default_rng(seed)
    x = COARSE[kind](rng).astype(float)
    decided_by_category = equal_rows(x) % 2
    for y in (coins(rng, len(x)), decided_by_category, None):
        assert not has_copies(observations(x, y))


def test_a_common_row_of_zeros_is_a_category_beside_copied_measurements():
    rng = np.random.default_rng(0)
    measured = np.tile(rng.normal(size=(100, 3)), (3, 1))
    y = np.concatenate([np.tile(coins(rng, 100), 3), np.arange(50) % 2])
    found = observations(np.concatenate([measured, np.zeros((50, 3))]), y)
    np.testing.assert_array_equal(found, [*range(100)] * 3 + [*range(100, 150)])


def test_a_class_of_categories_that_was_repeated_is_traced_by_its_counts():
    rng = np.random.default_rng(0)
    x = rng.integers(3, size=(400, 3)).astype(float)
    y = (rng.random(400) < 0.2).astype(int)
    origin = np.repeat(np.arange(400), np.where(y == 1, 4, 1))
    found = observations(x[origin], y[origin])
    np.testing.assert_array_equal(found, origin)


def test_a_few_categories_that_were_all_repeated_are_traced_by_their_counts():
    rng = np.random.default_rng(0)
    x = rng.integers([2, 3], size=(400, 2)).astype(float)
    origin = np.arange(400).repeat(4)
    np.testing.assert_array_equal(observations(x[origin], coins(rng, 400)[origin]), origin)


@pytest.mark.parametrize("kind", FINE)
def test_a_few_rows_are_no_categories_however_often_they_are_drawn(kind):
    rng = np.random.default_rng(0)
    x = FINE[kind](rng)[:30]
    origin = rng.integers(len(x), size=900)
    found = observations(x[origin], coins(rng, len(x))[origin])
    np.testing.assert_array_equal(found, pd.factorize(origin)[0])


def test_a_set_of_one_label_is_split_if_it_would_overfill_a_fold():
    rng = np.random.default_rng(0)
    x = np.concatenate([rng.normal(size=(100, 3)), np.zeros((100, 3))])
    assert not has_copies(observations(x, np.concatenate([coins(rng, 100), np.zeros(100, int)])))


def test_a_class_of_two_rows_is_not_taken_for_two_categories():
    x = np.random.default_rng(0).normal(size=(102, 3))
    origin = np.concatenate([np.arange(100), np.repeat([100, 101], 50)])
    np.testing.assert_array_equal(observations(x[origin], (origin >= 100).astype(int)), origin)
