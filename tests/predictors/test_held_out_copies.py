"""Wrappers that hold rows out must not take a copy's label for a prediction."""

from dataclasses import replace

import numpy as np
import pytest

import pfnviz
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Context
from pfnviz.predictors.focusing.safeguard import halves, local_weight
from pfnviz.predictors.remedies import Averaged


def coin_flips(rows, times, datasets=1):
    rng = np.random.default_rng(0)
    originals = Context(
        rng.normal(size=(datasets, rows, 3)), rng.integers(2, size=(datasets, rows)), 2, np.arange(datasets)
    )
    return originals.cut(rng.permutation(np.arange(rows).repeat(times)))


def test_the_halves_share_no_row_and_an_oversampled_row_may_be_in_either():
    data = coin_flips(200, np.where(np.arange(200) < 40, 10, 1))
    train, test, observations = halves(data, data.n)
    assert train.n + test.n == data.n
    assert not set(train.x[0, :, 0]) & set(test.x[0, :, 0])
    assert 12 <= (np.bincount(observations) == 10).sum() <= 28  # of 40


def test_copies_are_no_further_evidence_for_the_local_answer():
    rng = np.random.default_rng(0)
    p1 = rng.random(60)
    local = np.column_stack([1 - p1, p1])
    arrays = [local, np.full((60, 2), 0.5), np.eye(2)[(rng.random(60) < 0.25 + p1 / 2).astype(int)]]
    origin = np.arange(60).repeat(9)
    assert 0 < local_weight(*arrays) < 1
    assert local_weight(*(array[origin] for array in arrays), origin) == pytest.approx(local_weight(*arrays))


def test_focusing_does_not_trust_a_local_answer_that_looks_up_copies():
    data = coin_flips(150, 6)
    assert pfnviz.FocusedClassifier("knn(k=scaled)").fit(data.x[0], data.y[0]).local_weight_ == 0


def test_averaging_does_not_favour_the_neighbourhood_that_holds_the_copies():
    data = coin_flips(80, 6, datasets=4)
    averaged = Averaged(as_predictor("knn(k=480)"), shares=(0.006, 1))  # three rows, or all
    weights = averaged.weights(data)
    assert weights[0].max() < 0.01
    alone = replace(data, x=data.x[2:3], y=data.y[2:3], seeds=data.seeds[2:3])
    np.testing.assert_allclose(averaged.weights(alone)[:, 0], weights[:, 2])
