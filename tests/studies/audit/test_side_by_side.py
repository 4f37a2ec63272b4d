import json

import numpy as np
import pandas as pd
import pytest

import pfnviz
from pfnviz.engine.run import Run
from pfnviz.studies.audit.side_by_side import SideBySide
from tests.figures.colours import shared_colours
from tests.studies.audit.predictors import SMALL, label_mean

SETTINGS = {"truths": "sine(d=1)", "sizes": [64, 256, 1024], "datasets": 15, "progress": False}


def test_each_predictor_gets_the_tables_that_it_gets_alone_in_one_table_figure_and_report(tmp_path, cache_dir):
    predictors = {"growing k": "knn(k=scaled, prefactor=0.5)", "<mean>": label_mean, "guess": "constant"}
    result = pfnviz.audit(predictors, **SETTINGS)
    assert list(result.table) == ["predictor", "property", "verdict", "measured", "criterion"]
    assert not list((cache_dir / "unfinished").iterdir())
    for name in ("growing k", "<mean>"):
        for table_name, alone in pfnviz.audit(predictors[name], **SETTINGS).tables.items():
            if "predictor" in alone:
                alone = alone[alone.predictor == "audited"].drop(columns="predictor")
            table = result.tables[table_name]
            own = table[table.predictor == name].drop(columns="predictor").reset_index(drop=True)
            pd.testing.assert_frame_equal(own, alone.reset_index(drop=True), check_dtype=len(alone) > 0)

    assert result.answer == (
        "As far as this run can see, the bias of “growing k” vanishes; the bias of “<mean>” has a floor. "
        "The labels teach nothing to “guess”."
    )
    figure = result.figure()
    assert {"growing k", "&lt;mean&gt;", "guess", "Control: growing k"} <= {series.name for series in figure.data}
    assert shared_colours(figure) == []
    result.save(tmp_path / "report.html")
    assert "<h1>Audit of growing k, &lt;mean&gt; and guess</h1>" in (tmp_path / "report.html").read_text("utf-8")
    result.save_data(tmp_path / "data")
    assert json.loads((tmp_path / "data" / "provenance.json").read_text())["predictor guess: spec"] == "constant"


def test_a_truth_that_one_predictor_cannot_take_is_left_out_for_all():
    study = SideBySide(predictors=["knn", "ppd(histogram)"])
    assert [list(audit.truths) for audit in study.audits.values()] == [["step(d=1)"]] * 2


@pytest.mark.parametrize(
    ("predictors", "settings", "message"),
    [
        ([], {}, "at least one predictor"),
        ({}, {}, "at least one predictor"),
        (["knn", 3], {}, "A predictor is a spec"),
        ({"plain": ["knn", "window"]}, {}, "Give each run a name"),
        ({"Control: growing k": "knn"}, {}, "Choose another"),
        (["knn", "ppd(histogram)"], {"truths": "sine(d=2)"}, "at least one truth"),
        (["knn", "window"], {"sizes": [20]}, "at least two sizes"),
        ({"good": "knn", "bad": lambda x, y, query: np.full(len(query), 2.0)}, {}, "'bad' cannot be audited"),
    ],
)
def test_bad_input_is_refused_before_any_experiment(predictors, settings, message, monkeypatch):
    steps = Run.steps

    def only_contracts(run, *executor):
        assert len(run.plan) == 1
        return steps(run, *executor)

    monkeypatch.setattr(Run, "steps", only_contracts)
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.audit(predictors, **SMALL | settings)
