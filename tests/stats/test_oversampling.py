import numpy as np
import pytest

from benchmarks.oversampling import Design, mean_aucs
from pfnviz.stats.oversampling import originals

DESIGN = Design(categories=27, people=400, share=0.15)


def copied_rows(table):
    return np.count_nonzero(originals(table.category.to_numpy(), table.y.to_numpy()) != np.arange(len(table)))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("shares", [(0.85, 0.15), (0.1, 0.75, 0.15)], ids=["two classes", "three classes"])
def test_appended_rows_are_traced_to_equal_rows_of_the_table(shares, seed):
    rng = np.random.default_rng(seed)
    sets = rng.integers(27, size=400)
    y = rng.choice(len(shares), 400, p=shares)
    y[-1] = np.argmax(shares)  # so that no block opens with a row of the table
    sizes = np.bincount(y)
    drawn = [rng.choice(np.flatnonzero(y == label), sizes.max() - size) for label, size in enumerate(sizes)]
    origin = np.concatenate([np.arange(400), *drawn])
    found = originals(sets[origin], y[origin])
    np.testing.assert_array_equal(np.unique(found), np.arange(400))
    np.testing.assert_array_equal(sets[found], sets[origin])
    np.testing.assert_array_equal(y[found], y[origin])


def test_a_last_row_of_the_table_that_equals_no_earlier_one_is_an_original():
    own = np.arange(30)
    sets = np.concatenate([own[:-1], np.zeros(120, int), own[-1:], np.tile(own, 3)])
    y = np.repeat([1, 0, 1], [29, 120, 91])
    np.testing.assert_array_equal(originals(sets, y), [*range(150), *[*range(29), 149] * 3])


@pytest.mark.parametrize(
    "arrange",
    [
        lambda table: table.sample(frac=1, random_state=0),
        lambda table: table.sort_values("y", kind="stable"),
        lambda table: table.sort_values(["category", "y"]),
        lambda table: table.assign(category=0),
    ],
    ids=["shuffled", "sorted by class", "sorted by category", "one category"],
)
def test_people_in_equal_classes_are_no_copies(arrange):
    assert not any(copied_rows(arrange(DESIGN.honest(np.random.default_rng(seed)))) for seed in range(20))


@pytest.mark.parametrize("categories", [4, 27])
def test_people_who_filled_a_quota_are_rarely_taken_for_copies(categories):
    trials = 200
    design = Design(categories, people=400, share=0.3)
    mistaken = [copied_rows(design.honest(np.random.default_rng(seed))) > 0 for seed in range(trials)]
    assert np.mean(mistaken) < 0.05 + 3 * np.sqrt(0.05 * 0.95 / trials)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_study_from_two_sites_is_taken_for_oversampled_no_more_often_than_the_level_says(classes):
    trials = 600
    y = np.tile(np.repeat(np.arange(classes), 150), 2)
    rng = np.random.default_rng(0)
    mistaken = [(originals(rng.integers(9, size=len(y)), y) != np.arange(len(y))).any() for _ in range(trials)]
    assert np.mean(mistaken) < 0.05 + 3 * np.sqrt(0.05 * 0.95 / trials)


@pytest.mark.parametrize("draw", [DESIGN.oversampled, DESIGN.first_sorted])
def test_the_folds_of_an_oversampled_table_of_categories_leak_nothing(draw):
    ours, plain = mean_aucs(draw, seeds=30)
    assert ours == pytest.approx(0.5, abs=0.03)  # the labels are coin flips
    assert plain > 0.6


def test_an_honest_table_keeps_its_auc():
    ours, plain = mean_aucs(DESIGN.honest, seeds=30)
    assert ours == pytest.approx(plain, abs=0.015)
