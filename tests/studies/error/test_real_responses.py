"""The studies of error on real responses: against closed forms, and under a change of units."""

import numpy as np
import pandas as pd
import pytest

import pfnviz
from pfnviz.figures import figures_of
from pfnviz.predictors.base import Context
from pfnviz.studies import STUDIES
from pfnviz.truths import as_truth
from pfnviz.truths.responses import REAL

SMALL = {"sizes": [32, 128], "datasets": 20}
UNITS = [(1000, 0), (1, 1000), (0.001, 0)]  # Y becomes factor * Y + shift


def waves(factor=1, shift=0):
    return pfnviz.Truth(lambda x: factor * np.sin(2 * x[:, 0]) + shift, d=1, noise=0.3 * factor)


def kernel(a, b):
    return 1.5**2 * np.exp(-((a - b.T) ** 2) / (2 * 0.8**2))


def test_the_posterior_mean_has_the_bias_and_the_variance_of_its_weights():
    """On fixed features it is w'y, so its bias is w'f - f(x) and its variance noise² |w|²."""
    x = np.linspace(-2, 2, 12)[:, None]
    points = np.array([[0.3], [2.6]])

    def f(x):
        return 4 * np.cos(3 * x[:, 0])

    def on_fixed_features(drawn_x, y, query):
        noise = y - f(drawn_x)
        context = Context(x[None], (f(x) + noise)[None], REAL, np.zeros(1, int))
        return pfnviz.as_predictor("ppd(gp(noise=0.3))").p1(context, query)[0]

    truth = pfnviz.Truth(f, d=1, noise=0.5)
    found = pfnviz.bias_variance(on_fixed_features, truth, sizes=12, datasets=400, test_points=points).tables["points"]
    weights = np.linalg.solve(kernel(x, x) + 0.3**2 * np.eye(12), kernel(x, points))  # [n, m]
    assert (abs(found.bias2 - (f(x) @ weights - f(points)) ** 2) < 3 * found.bias2_se).all()
    assert (abs(found.variance - 0.5**2 * (weights**2).sum(0)) < 3 * found.variance_se).all()
    assert found.bias2[1] > 10 * found.bias2_se[1]


def test_the_mean_of_all_rows_has_the_known_errors_over_all_x():
    """For f = 1000 + 2x, its squared bias is Var f = 4, and its variance (4 + noise²) / n."""
    truth = pfnviz.Truth(lambda x: 1000 + 2 * x[:, 0], d=1, noise=3)
    (row,) = pfnviz.bias_variance("knn(k=50)", truth, sizes=50, datasets=400).table.itertuples()
    assert abs(row.bias2 - 4) < 3 * row.bias2_se < 0.3
    assert abs(row.variance - 13 / 50) < 3 * row.variance_se < 0.1


def test_neighbours_on_a_flat_truth_have_only_the_variance_of_the_noise():
    result = pfnviz.run("decomposition", predictor="knn(k=4)", truth="step(d=1, height=0, noise=2)", sizes=30)
    assert abs(result.table.variance[0] - 2**2 / 4) < 3 * result.table.variance_se[0]
    assert "mostly variance" in result.answer


def test_one_row_moves_a_mean_by_one_in_n():
    result = pfnviz.run("sensitivity", predictors="window(99)", truth=waves(), sizes=[64, 256], datasets=30)
    assert result.tables["exponents"].value[0] == pytest.approx(1, abs=0.15)
    assert "changes the mean" in result.answer


def test_far_responses_are_mirrored():
    """The wide window holds the right half, whose mean of 0.9 becomes 0.1. The narrow one holds no far row."""
    windows = ["window(1)", "window(0.05)"]
    settings = {"query": 1, "radius": 0.06, "shrink": 0, "sizes": [500, 1000], "datasets": 5, "n": 50}
    result = pfnviz.run("locality", predictors=windows, truth="step(d=1, noise=0.1)", **settings)
    wide, narrow = result.table.query("n == 1000").value
    assert wide == pytest.approx(0.8 * 0.94, abs=0.04)
    assert narrow < 1e-12


@pytest.mark.parametrize(
    ("name", "settings", "column", "power"),
    [
        ("bias_variance", {"predictors": ["window(0.7)", "knn(k=5)"], "test_points": 20}, "bias2", 2),
        ("decomposition", {"predictor": "window(0.7, pseudo_count=1)"}, "variance", 2),
        ("sensitivity", {"predictors": "window(0.7)"}, "value", 1),
        ("locality", {"predictors": ["window(1)", "knn(k=3)"], "n": 20}, "value", 1),
    ],
)
def test_other_units_change_no_conclusion(name, settings, column, power):
    plain = pfnviz.run(name, truth=waves(), **SMALL, **settings)
    for factor, shift in UNITS:
        other = pfnviz.run(name, truth=waves(factor, shift), **SMALL, **settings)
        assert other._study_result.conclusion == plain._study_result.conclusion
        np.testing.assert_allclose(other.table[column] / factor**power, plain.table[column], rtol=0.01, atol=1e-9)
    for figure in figures_of(other._study_result.study):
        assert "P(Y" not in other.figure(figure).to_json()
    assert "probability" not in " ".join([other.answer, *other.findings])


def test_other_units_change_no_verdict_of_the_audit():
    def audited(factor, shift):
        return pfnviz.audit("window(0.8)", truths=waves(factor, shift), sizes=[64, 256], datasets=10, progress=False)

    plain = audited(1, 0)
    verdicts = dict(zip(plain.table.property, plain.table.verdict, strict=True))
    assert (verdicts["bias vanishes"], verdicts["learns from the labels"]) == ("disagrees", "agrees")
    for factor, shift in UNITS[:2]:
        other = audited(factor, shift)
        pd.testing.assert_series_equal(other.tables["details"].verdict, plain.tables["details"].verdict)
        assert other.tables["contract"].holds.all()
        np.testing.assert_allclose(other.tables["floors"].low, plain.tables["floors"].low * factor**2, rtol=1e-4)
    assert "<html" in other._report()


def test_the_audit_stops_at_a_wrong_sign():
    with pytest.raises(pfnviz.InputError, match=r"breaks the contract \(sign\).*Check its sign"):
        pfnviz.audit(lambda x, y, query: np.full(len(query), -y.mean()), truths=waves(), progress=False)


def test_noise_does_not_widen_the_margins_on_a_bias():
    assert as_truth("sine(d=5, noise=3)").scale.unit == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize(("setting", "spec"), [("truth", "sine(d={}, noise=0.3)"), ("prior", "gp(noise=0.3)")])
def test_every_other_study_says_that_it_needs_labels(setting, spec):
    takers = ("bias_variance", "decomposition", "sensitivity", "locality", "regression")
    studies = [STUDIES.load(name) for name in STUDIES.entries if name not in takers]
    with_setting = [study for study in studies if setting in study.__dataclass_fields__]
    assert len(with_setting) > 4
    for study in with_setting:
        d = getattr(getattr(study(), setting), "d", 1)
        with pytest.raises(pfnviz.InputError, match="noise"):
            study(**{setting: spec.format(d)})


def test_an_export_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(pfnviz.InputError, match="Leave out its noise"):
        pfnviz.export_datasets(tmp_path / "out", "sine(d=1, noise=0.3)")
    assert not (tmp_path / "out").exists()


def test_sentences_on_real_responses_speak_of_no_labels_or_votes():
    result = pfnviz.audit(["constant", "knn"], truths="sine(d=1, noise=0.3)", sizes=[16, 32], datasets=6)
    sentences = " ".join([result.answer, *result.findings, *result.table.measured, *result.table.criterion])
    assert "responses teach nothing" in sentences
    assert "learns from the responses" in sentences
    assert "learns from the labels" in set(result.table.property)
    assert "label" not in sentences
    assert "vote" not in pfnviz.bias_variance("knn", waves(), **SMALL).answer


def test_a_broken_check_on_real_responses_speaks_of_no_classes():
    def wrong_on_equal_responses(x, y, query):
        return np.full(len(query), y.mean() if np.ptp(y) else -y.mean())

    result = pfnviz.audit(wrong_on_equal_responses, truths=waves(), sizes=[16, 32], datasets=3, progress=False)
    assert result.findings[0].startswith("Contract, equal responses: If all rows have the same response")
    assert "These controls missed" in result.findings[-2]
    assert "label" not in " ".join(result.findings)
    assert list(result.tables["contract"].query("not holds").check) == ["one class"]
