"""Every output survives a full disk, and the second try succeeds."""

import errno
import os
import subprocess
import sys
import time

import pytest

import pfnviz
from pfnviz import outputs, temporary
from pfnviz.pretraining import loop, resume_file
from pfnviz.reports import images
from pfnviz.reports.site import folder as site_folder
from tests.disks import failing, room_for, snapshot, without_locks
from tests.studies.audit.predictors import SMALL, label_mean

TRAINING = {"steps": 2, "max_size": 16, "batch_rows": 32, "width": 8, "layers": 1, "hidden": 8, "progress": False}


def result(seed):
    return pfnviz.bias_variance("knn", "linear(d=1)", sizes=8, datasets=4, test_points=2, seed=seed)


def site(seed):
    return {"index.html": f'<meta name="generator" content="pfnviz 0">{seed}', "site.js": "x" * 5000}


def prepared(what, place, seed):
    """A function that writes that output, and does nothing else that needs the disk."""
    if what == "site":
        return lambda: site_folder.write(site(seed), place)
    if what == "export_datasets":
        return lambda: pfnviz.export_datasets(place, sizes=8, datasets=4)
    if what == "pretrain":
        return lambda: pfnviz.pretrain("gp", output=place, **TRAINING)
    source = pfnviz.pretrain("gp", **TRAINING) if what == "save_checkpoint" else result(seed)
    return lambda: getattr(source, what)(place)


@pytest.fixture
def folder(tmp_path):
    """An empty folder, apart from the store."""
    (tmp_path / "outputs").mkdir()
    return tmp_path / "outputs"


@pytest.mark.parametrize(
    ("what", "name", "replaces"),
    [
        ("save", "report.html", True),
        ("save_data", "data", True),
        ("save_figure", "figure.svg", True),
        ("site", "site", True),
        ("save_checkpoint", "weights", False),
        ("export_datasets", "sets", False),
        ("pretrain", "weights", False),
    ],
)
def test_a_full_disk_changes_nothing_and_the_second_try_succeeds(what, name, replaces, folder, monkeypatch):
    monkeypatch.setattr(images, "render", lambda figure, *_: figure.to_json().encode())
    if replaces:
        prepared(what, folder / name, seed=0)()
    earlier = snapshot(folder)
    write = prepared(what, folder / name, seed=1)
    with room_for(1000), pytest.raises(pfnviz.InputError, match=r"cannot be written to .*Make room"):
        write()
    assert snapshot(folder) == earlier
    write()
    assert snapshot(folder) != earlier
    assert [path.name for path in folder.iterdir()] == [name]


def test_a_figure_is_not_drawn_for_a_file_that_cannot_be_written(folder, monkeypatch):
    monkeypatch.setattr(images, "render", lambda *_: pytest.fail("It was drawn."))
    with pytest.raises(pfnviz.InputError, match="not a folder"):
        result(0).save_figure(folder / "absent" / "figure.svg")


def test_a_killed_export_does_not_block_the_next(folder):
    script = (
        "import os, pfnviz, pfnviz.api.exchange as e; e._write_training_rows = lambda *_: os._exit(9); "
        "pfnviz.export_datasets('.', sizes=8, datasets=4)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=folder).returncode == 9
    assert [temporary.is_temporary(path) for path in folder.iterdir()] == [True]
    pfnviz.export_datasets(folder, sizes=8, datasets=4)
    assert snapshot(folder).keys() == {"train.csv", "test.csv", "fits.csv", "queries.csv", "manifest.json"}


def test_a_failed_save_of_a_run_keeps_the_previous_save(folder, monkeypatch):
    write = resume_file.write

    def write_once(path, state):
        write(path, state)
        monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))

    monkeypatch.setattr(loop, "_SAVE_EVERY", 1)
    monkeypatch.setattr(resume_file, "write", write_once)
    with pytest.raises(pfnviz.InputError, match=r"The unfinished run cannot be written .* No space left"):
        pfnviz.pretrain("gp", output=folder / "a", **TRAINING)
    assert snapshot(folder).keys() == {"a.resume"}
    assert resume_file.read(folder / "a.resume")["progress"]["step"] == 1


def test_a_run_whose_checkpoint_fails_is_kept(folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(outputs, "replace_files", full_for_checkpoints(outputs.replace_files))
        with pytest.raises(pfnviz.InputError, match="The finished run is kept"):
            pfnviz.pretrain("gp", output=folder / "a", **TRAINING)
    assert resume_file.read(folder / "a.resume")["progress"]["step"] == 2
    pfnviz.pretrain("gp", output=folder / "a", **TRAINING)
    assert snapshot(folder).keys() == {"a"}


def full_for_checkpoints(replace_files):
    """The disk is full for checkpoints, which are the writes with `only_new`."""
    return lambda files, only_new: failing(errno.ENOSPC)() if only_new else replace_files(files)


@pytest.mark.filterwarnings("ignore:.*flock")
def test_pretraining_works_on_a_file_system_without_locks(folder, monkeypatch):
    without_locks(monkeypatch)
    pfnviz.pretrain("gp", output=folder / "a", **TRAINING)
    assert snapshot(folder).keys() == {"a"}


def test_a_lock_that_the_system_refuses_is_explained(folder, monkeypatch):
    without_locks(monkeypatch, errno.ENOLCK)
    with pytest.raises(pfnviz.InputError, match="No locks available"):
        pfnviz.pretrain("gp", output=folder / "a", **TRAINING)


def test_an_audit_clears_those_that_were_killed_over_a_week_ago(cache_dir):
    days_by_name = {"a" * 32: 8, "b" * 32: 6, "notes": 8}
    for name, days in days_by_name.items():
        entry = cache_dir / "unfinished" / name / "entry"
        entry.parent.mkdir(parents=True)
        entry.touch()
        then = time.time() - days * 24 * 3600
        for path in (entry, entry.parent):
            os.utime(path, (then, then))
    pfnviz.audit(label_mean, **SMALL)
    assert {path.name for path in (cache_dir / "unfinished").iterdir()} == {"b" * 32, "notes"}
