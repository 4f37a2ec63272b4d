import re
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import pfnviz
from pfnviz.cli import main

SETTINGS = {"truth": "sine(d=2)", "sizes": [30, 60], "datasets": 4, "test_points": 5}


ROWS = np.random.default_rng(0).normal(size=(40, 2))


def own_truth(features):
    return pfnviz.Truth(lambda x: 0.1 + 0.8 * (x[:, 0] > x[:, 1]), d=2, features=features)


class StandIn(GaussianNB):
    def fit(self, x, y, overwrite_warning=False):
        assert overwrite_warning, "the package refuses large data sets without it"
        return super().fit(x, y)


@pytest.fixture
def answers(tmp_path, monkeypatch):
    """What the docs' script for tabpfn 0.1.8 writes, with another classifier in that package's place."""
    monkeypatch.chdir(tmp_path)
    command = "export-datasets sets --truth sine(d=2) --sizes 30,60 --datasets 4 --test-points 5"
    assert main(command.split()) == 0
    assert main(command.split()) == 2, "a folder is never overwritten"
    doc = (Path(__file__).parents[2] / "docs" / "your-predictor.md").read_text(encoding="utf-8")
    monkeypatch.setitem(sys.modules, "tabpfn", SimpleNamespace(TabPFNClassifier=lambda **_: StandIn()))
    script = next(block for block in re.findall(r"```py\n(.*?)```", doc, re.DOTALL) if "from tabpfn" in block)
    exec(script, {})
    return pd.read_csv("predictions.csv")


def test_imported_predictions_give_the_same_curves(answers, capsys):
    wanted = pfnviz.bias_variance({"old": GaussianNB()}, **SETTINGS)
    answers.sample(frac=1, random_state=0).to_csv("from_r.csv", sep=";", decimal=",")
    got = pfnviz.import_predictions("sets", "from_r.csv", name="old")
    pd.testing.assert_frame_equal(got.table, wanted.table)
    assert [trace.name for trace in got.figure().data] == [trace.name for trace in wanted.figure().data]
    assert main(["import-predictions", "sets", "predictions.csv"]) == 0
    assert "bias2" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda frame: frame[1:], "1 predictions are missing. The first is that for dataset 0, n 30, point 0"),
        (lambda frame: pd.concat([frame, frame[:1]]), "come twice"),
        (lambda frame: frame.assign(point=frame.point + 1), "count from 0"),
        (lambda frame: frame.assign(p1=frame.p1.mask(frame.point == 2)), "4 predictions are not probabilities"),
        (lambda frame: frame.drop(columns="n"), "n is not one"),
    ],
)
def test_faulty_predictions_are_named(answers, spoil, message):
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.import_predictions("sets", spoil(answers))


@pytest.mark.parametrize("shared_points", [False, True])
@pytest.mark.parametrize("truth", ["xor", own_truth("gaussian"), own_truth(ROWS)], ids=["named", "own", "on rows"])
def test_a_script_that_predicts_at_every_point_of_the_folder_gets_the_same_tables(tmp_path, truth, shared_points):
    settings = {"truth": truth, "sizes": [30], "datasets": 21, "test_points": 3, "shared_points": shared_points}
    pfnviz.export_datasets(tmp_path, **settings)
    train = pd.read_csv(tmp_path / "train.csv")
    test = pd.read_csv(tmp_path / "test.csv", index_col="point")
    parts = []
    for dataset, n in pd.read_csv(tmp_path / "fits.csv").values:
        rows = train[train.dataset == dataset]
        p1 = GaussianNB().fit(rows[test.columns], rows.y).predict_proba(test)[:, 1]
        parts.append(pd.DataFrame({"dataset": dataset, "n": n, "point": test.index, "p1": p1}))
    got = pfnviz.import_predictions(tmp_path, pd.concat(parts), name="old")
    wanted = pfnviz.bias_variance({"old": GaussianNB()}, **settings)
    assert got.table.bias2_se.notna().all()
    for name in ("table", "points", "fits"):
        pd.testing.assert_frame_equal(got.tables[name], wanted.tables[name], atol=1e-7)
