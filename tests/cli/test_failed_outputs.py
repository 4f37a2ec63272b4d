"""Commands check their outputs before the work, and say so when one fails."""

import errno
import os
import subprocess
import sys
from argparse import Namespace
from types import SimpleNamespace

import pytest

from pfnviz import InputError, temporary
from pfnviz.api.result import Result
from pfnviz.cli import main, printing, serve
from pfnviz.cli.common import check_table
from pfnviz.engine.run import Run
from pfnviz.pretraining.training import Training
from pfnviz.studies import STUDIES
from tests.disks import failing, snapshot

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell and its devices")
AUDIT = "audit lab_models:mean --truth step(d=1) --sizes 20,40"
STUDY = "bias-variance -p constant --sizes 8 --datasets 4 --test-points 2"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{AUDIT} --data file", "file is not a folder"),
        (f"{AUDIT} --data file/below", "file is not a folder"),
        (f"{AUDIT} --data taken", "curves.csv: it is a folder"),
        (f"{AUDIT} -o taken", "it is a folder"),
        (f"{AUDIT} -o file/report.html", "file is not a folder"),
        (f"{AUDIT} -o same --data same", "both the report and a folder"),
        (f"{AUDIT} --table nope", "curves"),
        (f"{STUDY} --table nope", "slopes"),
        ("evaluate iris --table nope", "calibration"),
        ("import-predictions taken file --table nope", "slopes"),
        ("precompute observables --output file", "file is not a folder"),
        ("export-site file/below", "file is not a folder"),
        ("export-datasets file", "file is not a folder"),
        ("pretrain -o blocked --steps 1", "blocked.resume: it is a folder"),
        ("fetch-tabpfn", "file is not a folder"),
    ],
)
def test_a_bad_output_is_refused_before_the_work(line, message, lab, monkeypatch, capsys):
    def work(*_, **__):
        pytest.fail("The work began.")

    (lab / "file").write_text("mine")
    (lab / "taken" / "curves.csv").mkdir(parents=True)
    (lab / "blocked.resume").mkdir()
    earlier = snapshot(lab)
    monkeypatch.setenv("TABPFN_MODEL_CACHE_DIR", "file/weights")
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    monkeypatch.setattr(Run, "__init__", work)
    monkeypatch.setattr(Training, "step", work)
    monkeypatch.setattr(temporary, "folder", work)  # where the site's pages are run
    assert main(line.split()) == 2
    assert message in capsys.readouterr().err
    assert snapshot(lab) == earlier


@pytest.mark.parametrize("name", STUDIES.entries)
def test_the_tables_of_every_study_are_known_before_it_runs(name):
    with pytest.raises(InputError, match="--table must be one of table"):
        check_table(STUDIES.load(name), Namespace(table="nope"))


def test_the_verdicts_are_shown_if_the_disk_fills_during_an_audit(lab, monkeypatch, capsys):
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    assert main(AUDIT.split()) == 2
    said = capsys.readouterr().err
    assert "bias vanishes: disagrees" in said
    assert "The report cannot be written to audit.html: No space left" in said


def test_a_report_to_standard_output_is_alone_there(lab, monkeypatch, capsys):
    monkeypatch.setattr(Result, "_report", lambda result: "<html></html>")
    assert main([*AUDIT.split(), "-o", "/dev/stdout"]) == 0
    out, err = capsys.readouterr()
    assert out == "<html></html>"
    assert "bias vanishes: disagrees" in err


def shell(line, **options):
    command = ["sh", "-c", line.replace("pfnviz", '"$0" -m pfnviz'), sys.executable]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"ulimit -f 0; pfnviz {STUDY} > table", "File too large"),
        ("ulimit -f 0; pfnviz --version > table", "File too large"),
        ("ulimit -f 1; PYTHONUNBUFFERED=1 pfnviz --help > table", "File too large"),
        ("pfnviz check >&-", "closed"),
    ],
)
def test_a_full_or_closed_standard_output_gives_a_message(line, cause, tmp_path):
    finished = shell(line, cwd=tmp_path)
    assert finished.returncode == 2
    assert "Traceback" not in finished.stderr
    last_line = finished.stderr.splitlines()[-1]
    assert last_line.startswith("pfnviz: The result cannot be written to standard output")
    assert cause in last_line


def test_a_server_that_cannot_print_its_address_says_so(monkeypatch, capsys):
    monkeypatch.setattr(serve, "_serve", lambda arguments: print("an address"))
    monkeypatch.setattr(printing, "_lead_nowhere", lambda descriptor: None)
    with monkeypatch.context() as full:
        full.setattr(sys, "stdout", SimpleNamespace(write=failing(errno.ENOSPC)))
        assert main(["serve"]) == 2
    assert "standard output: No space left" in capsys.readouterr().err


def test_a_reader_that_has_left_is_no_fault():
    reading, writing = os.pipe()
    os.close(reading)
    finished = shell("pfnviz --help", stdout=writing)
    os.close(writing)
    assert (finished.returncode, finished.stderr) == (0, "")


def test_a_command_that_prints_no_table_needs_no_open_streams(tmp_path):
    assert shell("pfnviz export-datasets sets --sizes 8 --datasets 4 >&- 2>&-", cwd=tmp_path).returncode == 0
    assert (tmp_path / "sets" / "manifest.json").exists()
