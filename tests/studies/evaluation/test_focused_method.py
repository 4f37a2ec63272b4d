import numpy as np
import pandas as pd
import pytest

import pfnviz
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.studies.evaluation.evaluation import Evaluation, FocusedSize
from pfnviz.studies.evaluation.focused_method import MAX_FOCUSED_WIDTH
from pfnviz.studies.wording import CANNOT_TELL
from tests.predictors.test_focused import least_squares


def steps(rows, columns=2):
    """The label follows a step in the first column."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")
    return frame.assign(y=(frame.x0 + rng.normal(0, 0.05, rows) > 0).astype(int))


def test_it_gives_the_classifiers_predictions_and_a_linear_network_gains_on_a_step():
    frame = steps(500)
    settings = {"network": least_squares, "sizes": 400, "test_rows": 200}
    result = pfnviz.evaluate(frame, "y", **settings)
    assert "focusing on learned directions lowered it by" in result.answer

    fold = Evaluation(table=frame, target="y", **settings).folds[0]
    x = frame.drop(columns="y")
    classifier = pfnviz.FocusedClassifier(least_squares).fit(x.iloc[fold.train], frame.y.iloc[fold.train])
    own = result.tables["predictions"].query("predictor == 'focused' and `class` == '1'").set_index("row").probability
    np.testing.assert_allclose(own[fold.test + 1], classifier.predict_proba(x.iloc[fold.test])[:, 1], atol=1e-5)


def test_the_download_has_each_difference_paired_by_row():
    study = Evaluation(table="rings")
    result = study.summarize(Run(study.plan(), Store.from_environment()).done)
    own_label = result.predictions.query("label == `class`").pivot(index="row", columns="predictor")["probability"]
    differences = np.log(own_label["plain"]) - np.log(own_label["focused"])

    download = result.table_with_differences
    pd.testing.assert_frame_equal(download[result.table.columns], result.table)
    row = download.set_index(["predictor", "n"]).loc["focused", result.largest]
    assert row.log_loss_minus_plain == pytest.approx(differences.mean())
    assert row.log_loss_minus_plain_se == pytest.approx(differences.sem())
    assert row[["brier_minus_plain", "auc_minus_plain_low"]].notna().all()


def test_a_wide_table_is_evaluated_without_it():
    result = pfnviz.evaluate(steps(60, MAX_FOCUSED_WIDTH + 1), "y", network="constant", sizes=48)
    assert "focused" not in set(result.table.predictor)
    assert any("focused network is left out" in sentence for sentence in result.findings)
    assert result.answer.endswith("; keeping only the nearest rows never beat it in tuning.")
    assert all(result.figure(name).data for name in ("curves", "others", "calibration"))


@pytest.mark.parametrize(("columns", "rows"), [(2, 4800), (26, 4000)])
def test_it_sees_more_rows_than_the_plain_network_where_that_is_cheap(columns, rows):
    plan = Evaluation(table=steps(6000, columns), target="y").plan()
    assert plan[FocusedSize(4800)].task.rows == rows


def test_methods_are_compared_on_the_folds_that_all_have_finished():
    study = Evaluation(table="rings")
    done = dict(Run(study.plan(), Store.from_environment()).done)
    assert "nearest rows lowered it by" in study.summarize(done).answer
    last = FocusedSize(study.sizes[-1])
    done[last] = {name: values[:2] for name, values in done[last].items()}
    result = study.summarize(done)
    assert set(result.table[result.table.n == last.n].folds) == {2}
    assert result.answer.startswith(CANNOT_TELL)


def test_with_too_few_rows_there_is_no_answer():
    assert pfnviz.evaluate(steps(40), "y", network="constant").answer.startswith(CANNOT_TELL)
