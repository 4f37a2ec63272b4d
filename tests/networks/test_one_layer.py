import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pfnviz.networks.one_layer import OneLayer, with_label
from pfnviz.pretraining.one_layer import pretrain_one_layer
from pfnviz.studies.learners.limiting_output import limit, localized_limit
from pfnviz.truths import as_truth
from tests.reference import assert_matches, assert_misses, cases


def network_of(case, array=np.array):
    return OneLayer(*(array(case["inputs"][name]) for name in ("W_q", "W_v", "W_r1", "W_r2", "W_o", "gamma")))


@cases("b_transformer_forward")
@pytest.mark.parametrize(
    "array", [np.array, lambda values: torch.tensor(values, dtype=torch.float64)], ids=["np", "torch"]
)
def test_the_forward_pass(case, array):
    network = network_of(case, array)
    rows = array(case["inputs"]["rows"])
    v = array([[0, *case["inputs"]["x"]]])
    means = network.means(rows, v)
    assert_matches(case, "attention", network.attention(rows, v)[:, 0])
    assert_matches(case, "logits", network.logits(v, means)[0])
    assert_matches(case, "probabilities", network.output(v, means)[0])
    assert_misses(case, "wrong_probabilities_mean_of_first_d", network.output(v, means)[0])


@cases("b_transformer_limit")
def test_the_limit(case):
    network = network_of(case)
    truth = as_truth("sine(d=2)")
    point = np.array([case["inputs"]["x"]])
    (p1,) = limit(network, truth, point)
    assert_matches(case, "probabilities", [1 - p1, p1])
    assert_matches(case, "localised_limit", localized_limit(network, truth, point))
    x, y = truth.datasets(0, range(1500), 1000)
    v = with_label(point)
    outputs = network.output(v, network.means(with_label(x, y), v))[:, 0, 1]
    assert 1000 * outputs.var() == pytest.approx(case["outputs"]["n_times_variance"], rel=4 * (2 / 1500) ** 0.5)


@given(st.integers(0, 999), st.integers(1, 3), st.integers(1, 4), st.integers(1, 30))
def test_no_replaced_row_breaks_the_bound(seed, d, heads, n):
    truth = as_truth(f"sine(d={d}, features=bounded)")
    network = OneLayer.random(d, heads, seed)
    rows = with_label(*truth.datasets(seed, [0, 1], n))
    v = with_label(truth.test_points(seed, 1))
    rows[1, 1:] = rows[0, 1:]
    outputs = network.output(v, network.means(rows, v))[:, 0, 1]
    assert abs(outputs[0] - outputs[1]) <= network.lipschitz_constant(v[0], (3 * d) ** 0.5) / n


def test_the_bound_for_a_network_worked_by_hand():
    eye = np.eye(2)
    network = OneLayer(np.array([[[9, 9], [1.0, -2.0]]]), 3 * eye[None], 2 * eye, eye, eye, np.array([2.0, -4.0, 0]))
    expected = 2**0.5 / 4 * (2 / 4) ** 2 * (1 + 2) * 5**0.5 * 3 * np.exp(0.5 + 2 * 1)
    assert network.lipschitz_constant(np.array([0, 0.5]), 1) == pytest.approx(expected)


def test_pre_training_teaches_it_to_follow_the_labels():
    network = pretrain_one_layer(1, 2, prior="logistic", steps=150, max_size=32, seed=0)
    x = np.linspace(-1, 1, 20)[:, None]
    v = with_label(np.zeros((1, 1)))
    low, high = (network.output(v, network.means(with_label(x, label), v))[0, 1] for label in (0, 1))
    assert low < 0.3 < 0.7 < high
