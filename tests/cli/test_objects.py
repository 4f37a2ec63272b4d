"""A user's own predictors, truths and priors on the command line."""

import io
import json
import re
import subprocess
import sys

import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LinearRegression
from sklearn.svm import LinearSVC

import pfnviz
from pfnviz.cli import main
from pfnviz.networks import checkpoint
from pfnviz.predictors import plugins
from tests.pages.harness import ROOT, python_snippets, settle, stop_jobs, visit

MODULE = """
import ctypes, os
import numpy as np
import pfnviz

print("on import")

def mean(x, y, query):
    return np.full(len(query), y.mean())

def loud(x, y, query):
    print("in Python")
    os.write(1, b"on the descriptor")
    ctypes.CDLL(None).printf(b"in C")
    return mean(x, y, query)

truth = pfnviz.Truth(lambda x: 0.2 + 0.6 * (x[:, 0] > 0), d=1)
prior = pfnviz.Prior(lambda rng: lambda x: np.full(len(x), 0.25), d=1)
"""
SMALL = "--sizes 12,20 --datasets 3"


@pytest.fixture
def bench(lab, monkeypatch):
    (lab / "bench.py").write_text(MODULE)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.delitem(sys.modules, "bench", raising=False)
    return lab


def printed_table(command, capsys):
    assert main([*command.split(), "--format", "csv"]) == 0
    return pd.read_csv(io.StringIO(capsys.readouterr().out))


def test_objects_give_the_librarys_numbers_also_inside_a_spec(bench, capsys):
    table = printed_table(
        f"bias-variance -p bench:mean -p localized(bench:mean,k=5) --truth bench:truth {SMALL}", capsys
    )
    assert list(table.predictor.unique()) == ["bench:mean", "localized(bench:mean,k=5)"]
    module = sys.modules["bench"]
    wanted = pfnviz.bias_variance([module.mean, "knn(k=5)"], module.truth, sizes=[12, 20], datasets=3)
    assert list(table.mse) == pytest.approx(list(wanted.table.mse))


@pytest.mark.parametrize(
    "command",
    [
        "run decomposition predictor=bench:mean truth=bench:truth sizes=12 datasets=3",
        "run sensitivity predictors=bench:mean,knn sizes=12,20 datasets=3",
        "run priors prior=bench:prior",
        f"audit bench:mean --truth bench:truth --truth step(d=1) {SMALL}",
        "evaluate cases.csv --target y --network bench:mean --sizes 20",
    ],
)
def test_each_command_takes_them(bench, capsys, command):
    pd.DataFrame({"x": range(60), "y": [0, 1] * 30}).to_csv("cases.csv", index=False)
    assert len(printed_table(command, capsys))


def test_a_prior_is_pretrained_on_and_a_truth_is_exported(bench, capsys):
    assert (
        main(["pretrain", "-o", "a", "--prior", "bench:prior", "--steps", "2", "--layers", "1", "--max-size", "8"]) == 0
    )
    assert checkpoint.load(bench / "a").architecture.features == 1

    assert main(f"export-datasets sets --truth bench:truth --test-points 2 {SMALL}".split()) == 0
    (bench / "bench.py").unlink()
    points = pd.read_csv("sets/queries.csv").assign(p1=0.5)
    pd.read_csv("sets/fits.csv").merge(points, on="dataset").to_csv("predictions.csv", index=False)
    assert list(printed_table("import-predictions sets predictions.csv", capsys).bias2) == pytest.approx([0.09] * 2)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("bias-variance --truth bench:mean", "must be a pfnviz.Truth"),
        ("pretrain -o a --prior bench:truth", "must be a pfnviz.Prior"),
        ("bias-variance -p bench:absent", "cannot be imported"),
        ("bias-variance -p pfn(checkpoint='c:x')", "checkpoint c:x cannot be read"),
        ("precompute -p bench:mean", "cache_key"),
    ],
)
def test_a_wrong_object_is_named(bench, capsys, command, message):
    assert main(command.split()) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("workers", [1, 2])
def test_what_a_model_prints_goes_to_standard_error(bench, workers):
    command = f"-m pfnviz bias-variance -p bench:loud {SMALL} --format json --workers {workers}"
    finished = subprocess.run([sys.executable, *command.split()], capture_output=True, text=True, check=True)
    assert len(json.loads(finished.stdout)) == 2
    assert "on import" in finished.stderr
    assert "on the descriptor" in finished.stderr


def test_a_pages_snippet_for_a_plugin_runs_in_a_process_that_does_not_know_it(bench, monkeypatch):
    monkeypatch.setenv(plugins.VARIABLE, "mine=bench:mean,other=lab_models:mean")
    snippet = python_snippets(settle(visit("decomposition", predictor="plugin(mine)", datasets=3)))[0]
    stop_jobs()
    monkeypatch.delenv(plugins.VARIABLE)
    assert "other" not in snippet
    script = snippet.replace(".show()", "\nprint(len(result.table))")
    assert int(subprocess.check_output([sys.executable, "-c", script], text=True).split()[-1]) > 0


@pytest.mark.parametrize("model", [LinearRegression(), LinearSVC()])
def test_the_advice_for_an_estimator_without_probabilities_works(model):
    with pytest.raises(pfnviz.InputError, match="has no predict_proba") as refusal:
        pfnviz.bias_variance(model, "linear(d=2)")
    (advice,) = re.findall("`(.*)`", str(refusal.value))
    predictor = eval(advice, {"model": model, "CalibratedClassifierCV": CalibratedClassifierCV})
    table = pfnviz.bias_variance([predictor, "constant"], "linear(d=2)", sizes=100, datasets=3).table
    assert table.mse[0] < table.mse[1] / 4
