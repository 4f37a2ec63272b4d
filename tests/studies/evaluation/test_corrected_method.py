import numpy as np
import pytest

import pfnviz
from pfnviz.studies.evaluation.corrected_method import FitCorrected, with_corrected
from pfnviz.studies.evaluation.evaluation import Evaluation, TrainingSize
from tests.predictors.test_focused import least_squares
from tests.studies.evaluation.test_focused_method import steps


def test_it_gives_the_classifiers_predictions_as_a_last_method():
    frame = steps(300)
    study = Evaluation(table=frame, target="y", network=least_squares, sizes=240)
    others = study.plan()[TrainingSize(240)].task
    arrays = with_corrected(others(range(1)), FitCorrected(others)(range(1)))

    fold = study.folds[0]
    x = frame.drop(columns="y")
    classifier = pfnviz.CorrectedClassifier(least_squares).fit(x.iloc[fold.train], frame.y.iloc[fold.train])
    own = arrays["probabilities"][0, -1, :, study.problem.classes.index("1")]
    np.testing.assert_allclose(own, classifier.predict_proba(x.iloc[fold.test])[:, 1], atol=1e-4)
    assert arrays["correction_weight"] == pytest.approx([classifier.correction_weight_], abs=1e-3)
    assert classifier.correction_weight_ > 0.5


@pytest.mark.parametrize(("columns", "rows"), [(2, 8800), (26, 8000)])
def test_it_sees_more_rows_where_that_is_cheap(columns, rows):
    others = Evaluation(table=steps(11_000, columns), target="y").plan()[TrainingSize(8800)].task
    assert FitCorrected(others).rows == rows
