"""The commands read values, and write their help, from the declarations of the studies."""

import argparse
import inspect
import io
import shlex
import subprocess
import sys

import pandas as pd
import pytest

import pfnviz
from pfnviz.cli import declared, main
from pfnviz.studies import STUDIES


def help_of(command, capsys):
    with pytest.raises(SystemExit) as stop:
        main([*command.split(), "--help"])
    assert stop.value.code == 0
    return " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("name", STUDIES.entries)
def test_the_help_lists_every_setting_with_a_default_that_can_be_typed(name):
    study = STUDIES.load(name)
    lines = [shlex.split(line)[0] for line in declared.settings_text(study).splitlines() if not line.startswith("   ")]
    shown = dict(line.partition("=")[::2] for line in lines)
    defaults = {setting: parameter.default for setting, parameter in inspect.signature(study).parameters.items()}
    assert list(shown) == list(defaults)
    for setting, text in shown.items():
        assert as_list(declared.read(study, setting, text) if text else None) == as_list(defaults[setting])


def as_list(value):
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def test_the_help_of_run_gives_the_studies_or_the_label_range_and_default_of_each_setting(capsys):
    assert "bias_variance, boosting" in help_of("run", capsys)
    text = help_of("run locality", capsys)
    assert "datasets=" in text
    assert "Simulated data sets: a whole number from 3 to 1,000,000" in text
    assert main(["run", "nope", "--help"]) == 2


def test_the_help_of_a_command_follows_the_library(capsys):
    text = help_of("bias-variance", capsys)
    assert f"(default: {','.join(map(str, STUDIES.load('bias_variance').sizes))})" in text
    assert "--datasets R a whole number from 3 to 1,000,000" in text


def test_an_option_with_a_default_of_its_own_is_not_taken_for_the_setting_of_that_name():
    parser = argparse.ArgumentParser()
    table = parser.add_argument("--table", default="table", help="another table")
    split = parser.add_argument("--split")
    declared.add_defaults(parser, STUDIES.load("evaluation"))
    assert table.help == "another table"
    assert split.help == "one of stratified, grouped, time (default: stratified)"


@pytest.mark.parametrize("truths", ["[sine(d=1,frequency=3),step]", "sine(d=1,frequency=3),step"])
def test_run_takes_several_truths(truths, capsys):
    words = f"run bias_variance predictors=knn truth={truths} sizes=20 datasets=4 --format csv"
    assert main(words.split()) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    wanted = pfnviz.bias_variance("knn", ["sine(d=1,frequency=3)", "step"], sizes=20, datasets=4).table
    assert list(table.truth) == list(wanted.truth)
    assert list(table.mse) == pytest.approx(list(wanted.mse))


def test_a_study_of_one_truth_refuses_several(capsys):
    assert main(["run", "locality", "truth=sine,step"]) == 2
    assert "['sine', 'step']" in capsys.readouterr().err


def test_an_object_is_loaded_wherever_a_predictor_is_declared_and_nowhere_else(lab):
    champion = declared.read(STUDIES.load("optimality"), "champion", "lab_models:mean")
    runs = declared.read(STUDIES.load("bias_variance"), "predictors", "{'mine': ['lab_models:mean', 'knn']}")
    assert champion.title == runs["mine"][0].title == "mean"
    assert runs["mine"][1] == "knn"
    assert declared.read(STUDIES.load("evaluation"), "target", "lab_models:mean") == "lab_models:mean"


def test_the_main_help_loads_no_study():
    script = "import sys, pfnviz.cli; pfnviz.cli._parser().format_help(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "pandas", "pfnviz.studies"} & set(loaded)
