"""Tables whose rows are repeated, and tables whose equal rows are different people."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold

import pfnviz
from pfnviz.errors import InputError
from pfnviz.tables import splits
from pfnviz.tables.problem import Problem
from tests.tables.problems import FRAME, study

SPLITS = [("stratified", None), ("grouped", "site"), ("time", "day")]
SEEDS = range(20)
ROUNDED = {
    "age and height": lambda rng: rng.integers([18, 150], [80, 195], size=(500, 2)),
    "five Likert items": lambda rng: rng.integers(1, 6, size=(500, 5)),
    "one decimal": lambda rng: rng.normal(size=(500, 2)).round(1),
}


def repeated(times):
    """FRAME with its rows repeated, where each copy has a site and a day of its own."""
    rows = FRAME.loc[FRAME.index.repeat(times)].reset_index(drop=True)
    rng = np.random.default_rng(1)
    return rows.assign(site=rng.permutation(rows.site), day=rng.permutation(rows.day))


def categories(n=500):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"sex": rng.choice(["f", "m"], n), "arm": rng.choice(["a", "b"], n)})
    is_likely = (rows.sex == "f") ^ (rows.arm == "a")
    return rows.assign(Label=rng.random(n) < np.where(is_likely, 0.9, 0.1))


def stratified_folds(x, y, seed):
    problem = Problem.of(pd.DataFrame(x).assign(y=y), "y", [])
    return splits.folds(problem, "stratified", None, splits.FOLDS * len(y), seed)  # every row is scored


def by_neighbours(x, y, pairs, k):
    """Each row's held-out P(Y=1), from `pairs` of training and test rows."""
    p1 = np.full(len(y), np.nan)
    for train, test in pairs:
        _, nearest = KDTree(x[train]).query(x[test], k)
        p1[test] = (y[train][nearest].sum(axis=1) + 0.5) / (k + 1)
    return p1


def oversampled(rng, y):
    return np.concatenate([np.arange(len(y)), rng.choice(np.flatnonzero(y), len(y) - 2 * y.sum())])


def four_times(rng, y):
    return np.arange(len(y)).repeat(4)


@pytest.mark.parametrize("resample", [oversampled, four_times])
@pytest.mark.parametrize("kind", ROUNDED)
def test_copies_among_rounded_rows_do_not_leak(kind, resample):
    aucs = []
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        noise = (rng.random(500) < 0.15).astype(int)
        origin = resample(rng, noise)
        x, y = ROUNDED[kind](rng)[origin], noise[origin]
        folds = stratified_folds(x, y, seed)
        pairs = [(fold.train, fold.test) for fold in folds]
        for train, test in [*pairs, folds[0].inner(600, 100)]:
            assert not np.isin(origin[test], origin[train]).any()
        aucs.append(roc_auc_score(y, by_neighbours(x, y, pairs, k=5)))
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.03)


def cells(count, skew):
    """Categories with unrelated effects. With a `skew`, most of them are rare."""

    def draw(rng):
        weights = np.arange(1.0, count + 1) ** -skew
        cell = rng.choice(count, 300, p=weights / weights.sum())
        return cell[:, None], rng.uniform(0.05, 0.95, count)[cell]

    return draw


def age_and_height(rng):
    x = ROUNDED["age and height"](rng)
    return x, expit((x - [50, 172]).sum(axis=1) / 15)


@pytest.mark.parametrize(
    "draw",
    [cells(2, 0), cells(6, 0), cells(50, 0), cells(50, 1.5), age_and_height],
    ids=["2 cells", "6 cells", "50 cells", "rare cells", "age and height"],
)
def test_different_people_score_no_worse_than_with_plain_stratified_folds(draw):
    excess = []
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        x, p1 = draw(rng)
        y = (rng.random(len(x)) < p1).astype(int)
        ours = [(np.sort(fold.train), fold.test) for fold in stratified_folds(x, y, seed)]
        plain = StratifiedKFold(splits.FOLDS, shuffle=True, random_state=seed).split(x, y)
        excess.append(log_loss(y, by_neighbours(x, y, ours, k=15)) - log_loss(y, by_neighbours(x, y, plain, k=15)))
    assert np.mean(excess) < 3 * pd.Series(excess).sem()


def test_the_note_on_categories_says_that_oversampling_is_not_found():
    (note,) = study(categories()).problem.notes_on_equal_rows
    assert "496 rows are equal to others" in note
    assert "If they were oversampled" in note


@pytest.mark.parametrize(("split", "by"), SPLITS)
@pytest.mark.parametrize("times", [3, np.where(FRAME.Label == "yes", 8, 1)], ids=["all", "oversampled"])
def test_no_copy_crosses_an_outer_or_an_inner_split(split, by, times):
    frame = repeated(times)
    made = study(frame, split=split, by=by, drop=[name for name in ("site", "day") if name != by])
    for fold in made.folds:
        for train, test in ((fold.train, fold.test), fold.inner(made.sizes[-1], 30)):
            assert min(len(train), len(test)) > 0
            assert not set(frame.x[train]) & set(frame.x[test])


def test_an_oversampled_class_keeps_its_share_in_the_folds_and_among_the_validation_rows():
    frame = repeated(np.where(FRAME.Label == "yes", 4, 1))
    is_yes = frame.Label == "yes"
    made = study(frame, drop=["site", "day"])
    assert sorted(np.concatenate([fold.test for fold in made.folds])) == list(frame.index)
    for fold in made.folds:
        assert is_yes[fold.test].mean() == pytest.approx(is_yes.mean(), abs=0.05)
        assert is_yes[fold.inner(made.sizes[-1], 100)[1]].mean() == pytest.approx(is_yes.mean(), abs=0.12)


def test_copies_neither_raise_the_auc_nor_narrow_the_errors():
    result = pfnviz.evaluate(repeated(5), "Label", drop=["site", "day"], network="knn(k=3)", sizes=400)
    assert result.table.auc.max() < 0.65  # the labels are independent of x
    rows = result.tables["predictions"].query("predictor == 'neighbours' and label == `class`")
    losses = (-np.log(rows.probability)).groupby((rows.row - 1) // 5).mean()  # one for each original row
    assert result.table.set_index("predictor").log_loss_se["neighbours"] == pytest.approx(losses.sem())
    bins = result.tables["calibration"]
    np.testing.assert_allclose(bins.effective_count, bins["count"] / 5)
    assert any("800 rows repeat others" in sentence for sentence in result.findings)


def test_copies_do_not_make_a_column_seem_to_give_the_target_away():
    assert study(repeated(12), drop=["site", "day"]).problem.warnings == []


def test_few_categories_get_the_folds_of_rows_that_all_differ():
    frame = categories()
    distinct = frame.assign(number=np.arange(len(frame)))
    for fold, expected in zip(study(frame).folds, study(distinct).folds, strict=True):
        np.testing.assert_array_equal(fold.train, expected.train)
        np.testing.assert_array_equal(fold.test, expected.test)
        np.testing.assert_array_equal(fold.inner(300, 50)[1], expected.inner(300, 50)[1])


def test_a_class_of_few_rows_is_too_rare_however_often_they_are_copied():
    frame = FRAME.assign(Label=np.where(FRAME.index < 3, "rare", "common"))
    with pytest.raises(InputError, match="has 3 rows apart from copies"):
        study(pd.concat([frame, *[frame[:3]] * 20]))


def test_training_rows_of_one_group_are_not_tuned_on_themselves():
    frame = FRAME.assign(day=np.maximum(FRAME.index, 99))  # the earlier half is all of one time
    made = study(frame, split="time", by="day", network="knn", sizes=90)
    task = next(iter(made.plan().values())).task
    assert len(made.folds[0].inner(90, 100)[1]) == 0
    assert task(range(1))["k"] == [90]
