import numpy as np
import pytest

import pfnviz
from pfnviz.api.studies import complete
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.predictors.base import Context
from pfnviz.studies.error.sensitivity import Sensitivity
from pfnviz.studies.learners.attention_limit import AttentionLimit
from pfnviz.studies.tasks.changes import variants
from pfnviz.studies.wording import CANNOT_TELL
from pfnviz.truths import as_truth


def test_one_neighbour_has_exponent_0_and_a_fixed_window_1():
    exponents = pfnviz.run("sensitivity").tables["exponents"]
    alpha = exponents.query("parameter == 'alpha'").set_index("predictor").value
    assert alpha["knn(k=1)"] == pytest.approx(0, abs=0.05)
    assert alpha["window(bandwidth=0.5)"] == pytest.approx(1, abs=0.2)


def test_the_label_mean_has_sensitivity_1_over_n_and_hoeffdings_band():
    study = Sensitivity(predictors=lambda x, y, query: [y.mean()], sizes=[20, 80], datasets=20)
    result = study.summarize(Run(study.plan(), Store.from_environment()).finish())
    assert list(result.exponents.value) == pytest.approx([1, 1])
    (law,) = result.laws.values()
    assert 2 * np.exp(-2 * 80 * law.band(80) ** 2) == pytest.approx(0.05)


def test_the_tried_rows_differ_in_one_place_and_include_the_most_attended():
    context = Context.draw(as_truth("sine(d=1)"), 0, [0], 30)
    point = np.array([[0.2]])
    attends_to_largest_x = pfnviz.as_predictor("attention(heads=1, w_q=[[0, 0], [0, 5]])")
    copies = variants(attends_to_largest_x, context, point)
    changed = (copies.y != context.y) | (copies.x != context.x)[..., 0]
    assert changed.sum(1).max() == 1
    assert not changed[0].any()
    most_attended = context.x.argmax()
    nearest = abs(context.x - point).argmin()
    assert changed[:, most_attended].any()
    assert changed[:, nearest].any()


def test_a_constant_has_no_exponent():
    result = pfnviz.run("sensitivity", predictors="constant", datasets=5)
    assert "no exponent" in result.findings[0]
    assert result.tables["exponents"].empty


def test_a_path_follows_one_data_set_as_it_grows():
    result = pfnviz.run("sensitivity", predictors="window(99)", sizes=[10, 20, 40], datasets=5)
    _, labels = as_truth("sine(d=1)").datasets(0, range(5), 40)
    running_means = np.array([labels[:, :n].mean(1) for n in (10, 20, 40)]).T
    drawn = np.reshape(result.figure("paths").data[0].y, (5, 4))[:, :3]
    np.testing.assert_allclose(drawn, running_means - running_means.mean(0), atol=1e-6)


def test_the_exponent_behind_verdicts_is_closer_to_the_limit_of_1_than_the_fitted_one():
    window = complete(Sensitivity())._study_result  # both are stored
    one_layer = complete(AttentionLimit())._study_result.sensitivities
    for result, name, excess in [(window, "window(bandwidth=0.5)", 0.1), (one_layer, "attention", 0.17)]:
        assert result.laws[name].alpha.value == pytest.approx(1 + excess, abs=0.01)  # as the page warns
        assert result.last_exponent(name).value == pytest.approx(1, abs=0.03)


def mean_of_the_first_root_n_labels(x, y, query):
    """Its alpha is 1/2, the border. The first feature scales the effect of a row, so that the estimate has an error."""
    return [y[: round(len(y) ** 0.5)].mean() * abs(np.sin(x[len(y) // 2, 0]))]


@pytest.mark.parametrize(
    ("predictor", "beginning", "conclusion"),
    [
        (
            lambda x, y, query: [y.mean()],
            "With 100 rows",
            "by up to about 0.010. As rows are added, that effect shrinks fast enough",
        ),
        ("knn(k=1)", "With 100 rows", "does not shrink fast enough"),
        ("constant", "With 100 rows", "none of the replacements"),
        (mean_of_the_first_root_n_labels, CANNOT_TELL, "whether one row's effect shrinks fast enough"),
    ],
)
def test_the_answer_follows_the_exponent(predictor, beginning, conclusion):
    answer = complete(Sensitivity(predictors=predictor, sizes=[25, 100], datasets=20))._study_result.answer
    assert answer.startswith(beginning)
    assert conclusion in answer
