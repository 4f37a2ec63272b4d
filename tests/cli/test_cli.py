"""What holds for every command."""

import os
import subprocess
import sys

import pytest

from pfnviz.cli import main

STUDY = ["bias-variance", "-p", "knn(k=5)", "-p", "localized(window, k=9)", "--sizes", "20,40", "--datasets", "4"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["bias-variance", "-p", "nope"], "no predictor named"),
        (["bias-variance", "--sizes", "ten"], "250,1000"),
        (["bias-variance", "--datasets", "many"], "--datasets"),
        ([*STUDY, "--table", "nope"], "slopes"),
        (["run", "nope"], "no study named"),
        (["run", "localization", "size=3"], "It takes"),
        (["run", "localization", "n"], "NAME=VALUE"),
        (["pretrain", "-o", "absent/folder/file"], "not a folder"),
        (["pretrain", "-o", "file", "--heads", "5"], "multiple of heads"),
        (["--port", "70000"], "--port"),
        (["dance"], "invalid choice"),
    ],
)
def test_bad_input_exits_2_with_one_line(words, message, capsys):
    assert main(words) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert err.count("\n") == 1
    assert message in err


@pytest.mark.parametrize(
    ("script", "allowed"),
    [
        ("import pfnviz.cli", set()),
        ("import pfnviz; pfnviz.run('bias_variance').figure()", set()),
        (
            "from tests.pages.harness import *; from pfnviz.lessons.tour import *; "
            "app = visit('home'); [go(app, address) for address in ENTRIES]",
            {"streamlit", "sklearn"},  # the example tables are scikit-learn's
        ),
    ],
    ids=["help", "stored study", "stored pages"],
)
def test_heavy_packages_stay_unloaded(script, allowed):
    listing = subprocess.check_output([sys.executable, "-c", f"{script}; import sys; print(*sys.modules)"], text=True)
    assert {"torch", "tabpfn", "streamlit", "sklearn"} & set(listing.split()) == allowed


def test_redirected_output_is_utf_8_whatever_the_systems_encoding():
    command = [sys.executable, "-m", "pfnviz", "run", "claims"]
    finished = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert finished.returncode == 0, finished.stderr
    printed = (finished.stdout + finished.stderr).decode("utf-8")
    assert any("α" <= letter <= "ω" for letter in printed)
