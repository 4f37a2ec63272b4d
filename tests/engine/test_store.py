import errno
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pfnviz
from pfnviz import InputError, StoreWarning
from pfnviz.engine.store import Store, length
from tests.disks import without_locks
from tests.engine.interruptions import parsing_at_every_collection


def rows(count):
    return {"value": np.arange(count, dtype=float)}


def key(name):
    """A key of the usual form, as only those count towards the bound."""
    return f"{name:0>32}"


def test_the_longest_entry_wins_across_writes_and_layers(tmp_path):
    shipped = Store(tmp_path / "shipped", shipped=None)
    shipped.write("k", rows(5))
    store = Store(tmp_path / "own", shipped=shipped.folder)
    for written, expected in ((3, 5), (9, 9), (7, 9)):
        store.write("k", rows(written))
        np.testing.assert_array_equal(store.read("k")["value"], np.arange(expected))
    assert length(shipped.read("k")) == 5


def test_damage_never_gives_wrong_numbers(tmp_path):
    store = Store(tmp_path)
    store.write("k", rows(100))
    (path,) = tmp_path.glob("*.npz")
    whole = path.read_bytes()

    @given(st.integers(0, len(whole) - 1), st.booleans())
    def check(position, truncate):
        rest = b"" if truncate else bytes([whole[position] ^ 0x55]) + whole[position + 1 :]
        path.write_bytes(whole[:position] + rest)
        assert {name: list(values) for name, values in store.read("k").items()} in ({}, {"value": list(range(100))})
        store.write("k", rows(100))
        assert length(store.read("k")) == 100

    check()


@pytest.mark.parametrize(
    "entry",
    [
        {"_format": 1, "_key": "k", "value": np.array([{}], dtype=object)},
        {"_format": 1, "_key": "another", "value": np.zeros(3)},
        {"_format": 2, "_key": "k", "value": np.zeros(3)},
    ],
    ids=["pickle", "misplaced", "later format"],
)
def test_foreign_entries_are_not_read(tmp_path, entry):
    np.savez(tmp_path / "k.v1.npz", **entry)
    assert Store(tmp_path).read("k") == {}


def test_the_least_recently_used_entries_make_room(tmp_path):
    store = Store(tmp_path, max_bytes=30_000)
    for age, name in enumerate("abc"):
        store.write(key(name), rows(1000))
        os.utime(tmp_path / f"{key(name)}.v1.npz", (age, age))
    store.read(key("a"))
    store.write(key("d"), rows(1000))
    assert [name for name in "abcd" if store.read(key(name))] == ["a", "c", "d"]
    with pytest.warns(StoreWarning, match="larger than"):
        store.write("e", rows(10_000))
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 30_000


def test_a_full_disk_warns_and_keeps_the_old_entry(tmp_path, monkeypatch):
    def fill(file, **_):
        file.write(b"PK")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    store = Store(tmp_path)
    store.write("k", rows(3))
    monkeypatch.setattr(np, "savez", fill)
    with pytest.warns(StoreWarning, match="No space left"):
        store.write("k", rows(9))
    assert length(store.read("k")) == 3


def test_several_processes_write_at_once(tmp_path):
    script = """
import sys, pathlib, numpy as np
from pfnviz.engine.store import Store
store = Store(pathlib.Path(sys.argv[1]))
for count in range(int(sys.argv[2]), 150, 3):
    assert store.write("k", {"value": np.arange(count)}) is None
    seen = store.read("k")["value"]
    assert len(seen) >= count and (seen == np.arange(len(seen))).all()
"""
    writers = [subprocess.Popen([sys.executable, "-c", script, tmp_path, str(start)]) for start in (1, 2, 3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert length(Store(tmp_path).read("k")) == 149


def test_a_bad_bound_is_named(monkeypatch):
    monkeypatch.setenv("PFNVIZ_CACHE_MB", "lots")
    with pytest.raises(InputError, match="PFNVIZ_CACHE_MB"):
        Store.from_environment()


def test_an_entry_is_not_taken_for_damaged_when_other_code_parses_meanwhile(tmp_path):
    store = Store(tmp_path)
    store.write("k", rows(3))
    with parsing_at_every_collection():
        assert length(store.read("k")) == 3


@pytest.fixture
def open_on_windows(monkeypatch):
    """The names of files that a reader has open, each with the number of tries that Windows will refuse."""
    refusals = {}

    def guarded(change, target_at):
        def change_unless_open(*paths, **options):
            name = Path(paths[target_at]).name
            if refusals.get(name):
                refusals[name] -= 1
                raise PermissionError(errno.EACCES, "Access is denied")
            return change(*paths, **options)

        return change_unless_open

    monkeypatch.setattr(os, "replace", guarded(os.replace, target_at=1))
    monkeypatch.setattr(os, "unlink", guarded(os.unlink, target_at=0))
    monkeypatch.setattr("pfnviz.replacing._READER_PAUSES", (0,) * 5)
    return refusals


def test_a_writer_waits_for_a_reader_but_not_for_ever(tmp_path, open_on_windows):
    store = Store(tmp_path)
    store.write("k", rows(3))
    open_on_windows["k.v1.npz"] = 5
    assert store.write("k", rows(5)) is None
    open_on_windows["k.v1.npz"] = 6
    with pytest.warns(StoreWarning, match="Access is denied"):
        store.write("k", rows(7))
    assert length(store.read("k")) == 5


def test_an_entry_that_is_being_read_stays_and_the_next_makes_room(tmp_path, open_on_windows):
    store = Store(tmp_path, max_bytes=30_000)
    for age, name in enumerate("abc"):
        store.write(key(name), rows(1000))
        os.utime(tmp_path / f"{key(name)}.v1.npz", (age, age))
    open_on_windows[f"{key('a')}.v1.npz"] = 1
    assert store.write(key("d"), rows(1000)) is None
    assert [name for name in "abcd" if store.read(key(name))] == ["a", "c", "d"]


def test_a_full_store_is_not_added_up_for_every_write_and_stays_within_its_bound(tmp_path, monkeypatch):
    scans = []
    evict = Store._evict
    monkeypatch.setattr(Store, "_evict", lambda store: scans.append(1) or evict(store))
    store = Store(tmp_path, max_bytes=200_000)
    for name in range(400):
        store.write(key(name), rows(10))
        assert sum(entry.stat().st_size for entry in os.scandir(tmp_path)) <= 200_000
    assert not store.read(key(0))
    assert len(scans) < 60


def test_a_read_only_store_keeps_nothing(tmp_path):
    assert Store(tmp_path, read_only=True).write("k", rows(3)) is None
    assert not list(tmp_path.iterdir())


def test_a_users_files_in_the_folder_are_neither_deleted_nor_counted(tmp_path):
    names = ["experiment.validation.npz", "experiment.v1.npz", f"{key('a')}.v1.npz.bak", "draft"]
    for name in names:
        (tmp_path / name).write_bytes(bytes(40_000))
        os.utime(tmp_path / name, (0, 0))
    store = Store(tmp_path, max_bytes=30_000)
    for name in "abcde":
        store.write(key(name), rows(1000))
    assert [(tmp_path / name).stat().st_size for name in names] == [40_000] * len(names)
    assert sum(bool(store.read(key(name))) for name in "abcde") == 3


def test_the_keys_of_real_tasks_count_towards_the_bound(cache_dir, monkeypatch):
    monkeypatch.setenv("PFNVIZ_CACHE_MB", "0.004")
    for seed in range(8):
        pfnviz.bias_variance("constant", "linear(d=1)", sizes=8, datasets=4, test_points=2, seed=seed)
    assert 0 < sum(path.stat().st_size for path in (cache_dir / "results").iterdir()) <= 4000


@pytest.mark.filterwarnings("ignore:.*flock")
def test_a_file_system_without_locks_holds_a_store(tmp_path, monkeypatch):
    without_locks(monkeypatch)
    store = Store(tmp_path)
    assert [store.write("k", rows(count)) for count in (3, 5)] == [None, None]
    assert length(store.read("k")) == 5
