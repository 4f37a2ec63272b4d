import re

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

import pfnviz
from pfnviz.api.studies import complete
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.studies.audit.audit import Audit
from pfnviz.studies.audit.conclusion import Conclusion
from pfnviz.studies.audit.experiments import ContractCheck
from tests.studies.audit.predictors import SMALL, label_mean, neighbours, recent


@pytest.mark.parametrize(
    ("predictor", "expected"),
    [
        (neighbours(lambda n: 1), {"symmetric": "agrees", "variance vanishes": "disagrees"}),
        (
            neighbours(lambda n: int(n**0.6)),
            {"variance vanishes": "agrees", "bias vanishes": "agrees", "local": "agrees"},
        ),
        (recent, {"symmetric": "disagrees", "sensitivity exponent above 1/2": "agrees"}),
        (
            LogisticRegression(),
            {"variance vanishes": "agrees", "bias vanishes": "disagrees", "localization helps": "agrees"},
        ),
    ],
    ids=["one neighbour", "growing k", "recent rows", "logistic"],
)
def test_it_tells_predictors_apart(predictor, expected):
    result = pfnviz.audit(predictor, truths="sine(d=2)", sizes=[64, 256, 1024], datasets=25)
    verdicts = dict(result.table[["property", "verdict"]].values)
    assert expected.items() <= verdicts.items()


def test_a_model_that_ignores_the_labels_is_told_so_even_if_it_is_exact():
    result = pfnviz.audit(lambda x, y, query: 0.5 + np.sin(query[:, 0]) / 2, **SMALL)
    verdicts = dict(result.table[["property", "verdict"]].values)
    assert verdicts["learns from the labels"] == "disagrees"
    assert verdicts["local"] == verdicts["sensitivity exponent above 1/2"] == "inconclusive"
    assert any("does not learn from the labels" in finding for finding in result.findings)


def test_the_floor_of_the_label_mean_on_a_step_is_bounded_on_both_sides():
    floors = pfnviz.audit(label_mean, truths="step(d=1)", sizes=[50, 200], datasets=10).tables["floors"]
    (floor,) = floors.query("predictor == 'audited' and quantity == 'bias2'").itertuples()
    assert 0.1 < floor.low <= 0.4**2 <= floor.high < 0.2


@pytest.mark.parametrize(
    ("predictor", "truth", "sizes", "conclusion", "words"),
    [
        ("window(3)", "step(d=1)", [64, 256, 1024], Conclusion.FLOOR, "a step in one dimension.* ends above 0.1"),
        (
            "knn(k=50)",
            "sine(d=5)",
            [64, 256, 1024],
            Conclusion.UNCLEAR,
            "^This run cannot tell whether.* waves in five",
        ),
        (
            "window(3)",
            "sine(d=5, frequency=5)",
            [20, 80],
            Conclusion.TOO_SMALL,
            "^This run cannot tell. .* seems to have a floor",
        ),
    ],
    ids=["floor", "too early", "too small"],
)
def test_the_answer_follows_the_run(predictor, truth, sizes, conclusion, words):
    study = Audit(predictor=predictor, truths=truth, sizes=sizes, datasets=15)
    done = Run(study.plan(), Store.from_environment()).finish()
    result = study.summarize(done)
    assert result.conclusion is conclusion
    assert re.search(words, result.answer)
    assert len(re.findall(r"\d[\d,.]*", result.answer)) <= 3
    last_label = list(done)[-1]
    assert study.summarize({**done, last_label: {}}).answer.startswith("This run cannot tell so far")


def test_the_numbers_hold_the_bias_and_its_bounds_and_exist_while_the_work_is_partial():
    study = Audit(predictor="constant", truths="step(d=1)", sizes=[20, 40], datasets=5)
    done = Run(study.plan(), Store.from_environment()).finish()
    (row,) = study.summarize(done).numbers.to_dict("records")
    assert row["squared bias at 40 rows"] == row["floor at least"] == row["floor at most"] == "0.160"  # (0.9 − 0.5)²
    assert row["bias vanishes"] == "disagrees"
    only_contract = {label: arrays if label == ContractCheck() else {} for label, arrays in done.items()}
    assert study.summarize(only_contract) is None  # there is nothing to draw
    smallest_size = {label: arrays if getattr(label, "n", 20) == 20 else {} for label, arrays in done.items()}
    assert study.summarize(smallest_size).numbers["squared bias at 20 rows"].item() == "0.160"


def test_failed_fits_are_counted_and_leave_no_verdict(tmp_path):
    def fragile(x, y, query):
        if len(x) > 30:
            raise MemoryError("<b>too many</b>")
        return label_mean(x, y, query)

    result = pfnviz.audit(fragile, **SMALL)
    assert result.tables["failures"].query("experiment == 'errors'")[["n", "failed"]].values.tolist() == [[40, 10]]
    assert list(result.table.verdict) == ["inconclusive"] * 7
    result.save(tmp_path / "report.html")
    assert "&lt;b&gt;too many" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_cautions_are_empty_for_the_stored_audit_and_name_the_controls_of_a_tiny_one():
    def cautions(study):
        return study.summarize(Run(study.plan(), Store.from_environment()).finish()).cautions

    assert cautions(Audit()) == []
    (caution,) = cautions(Audit(predictor="constant", truths="sine(d=5)", sizes=[12, 13], datasets=3))
    assert caution.startswith("These controls missed their known answer")


@pytest.mark.parametrize(
    ("predictor", "expected"),
    [("window(1)", ["disagrees", "agrees", "disagrees"]), ("knn(k=scaled, prefactor=0.5)", ["agrees"] * 3)],
)
def test_the_audit_and_the_check_of_theorem_5_4_judge_alike_by_the_same_criteria(predictor, expected):
    settings = {"sizes": [256, 1024], "datasets": 20}
    audit = pfnviz.audit(predictor, truths="sine(d=1, frequency=2)", **settings).tables["details"]
    audit = audit[audit.predictor == "audited"].set_index("property")
    audit = audit.loc[["bias vanishes", "sensitivity exponent above 1/2", "local"]]
    theorem = pfnviz.run("trade_off", predictors=predictor, truth="sine(d=1, frequency=2)", query=0.3, **settings)
    assert list(audit.verdict) == list(theorem.tables["verdicts"].verdict) == expected
    assert list(audit.criterion) == list(theorem.tables["verdicts"].criterion)


def test_truths_are_named_and_those_too_wide_for_the_predictor_are_left_out():
    own_truth = pfnviz.Truth(lambda x: 0 * x[:, 0] + 0.5, d=1)
    study = Audit(predictor="ppd(histogram)", truths=["sine(d=5)", "step(d=1)", own_truth])
    assert list(study.truths) == ["step(d=1)", "truth 2"]
    assert list(study.with_settings(predictor="knn").truths) == ["sine(d=5)", "step(d=1)", "truth 3"]
    with pytest.raises(pfnviz.InputError, match="at least one truth"):
        study.with_settings(truths="sine(d=5)")


def test_a_random_predictor_that_shuffling_never_moves_is_symmetric_however_few_the_data_sets():
    table = pfnviz.audit("bagged(knn, bags=2)", truths="step(d=1)", sizes=[20, 40], datasets=3, progress=False).table
    (symmetric,) = table[table.property == "symmetric"].itertuples()
    assert symmetric.verdict == "agrees"
    assert "reseeding" not in symmetric.measured


def test_the_levels_and_the_bounds_hold_for_all_x_where_the_shared_points_miss_the_bias():
    """The bias is 0.3 in the 2% of x that lie farthest out, but not at any of the audit's shared points."""
    study = Audit(predictor="constant", truths="step(d=1)", sizes=[20, 80], datasets=60)
    shared = study.shared["step(d=1)"].points[:, 0]

    def wrong_far_out(x, y, query):
        is_wrong = (np.abs(query[:, 0]) > norm.isf(0.01)) & ~np.isin(query[:, 0], shared)
        return 0.5 + np.sign(query[:, 0]) * (0.4 - 0.3 * is_wrong) + 0.01 * (y.mean() - 0.5)

    result = complete(study.with_settings(predictor=wrong_far_out))
    exact = 0.02 * 0.3**2
    (floor,) = result.tables["floors"].query("predictor == 'audited' and quantity == 'bias2'").itertuples()
    curves = result.tables["curves"].query("predictor == 'audited' and quantity == 'bias2'")
    assert 0 < floor.low <= exact <= floor.high
    assert ((curves.low <= exact) & (exact <= curves.high)).all()
    assert result.table.set_index("property").verdict["bias vanishes"] == "inconclusive"


def test_a_failed_fit_takes_its_pair_out_of_the_levels():
    def fails_once(x, y, query):
        if x[0, 0] == first_row_of_data_set_3:
            raise ValueError("no")
        return 0.5 + np.sin(query[:, 0]) / 2 * 0.9

    study = Audit(predictor="constant", truths="sine(d=1)", sizes=[20, 40], datasets=40)
    first_row_of_data_set_3 = study.truths["sine(d=1)"].datasets(0, [3], 1)[0].item()
    curves = complete(study.with_settings(predictor=fails_once)).tables["curves"]
    bias2 = curves.query("predictor == 'audited' and quantity == 'bias2'")
    assert (abs(bias2.value - 0.1**2 * (1 - np.exp(-2)) / 8) < 4 * bias2.se).all()
    assert (bias2.se < 5e-5).all()
