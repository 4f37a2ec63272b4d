"""A file is replaced only when the new one is whole, and a failed write leaves everything as it was."""

import errno
import os
import stat
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pfnviz import InputError, outputs, temporary
from tests.disks import failing, room_for, snapshot

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="links, permissions and pipes differ there")
NEW = {"a": "new a", "b": "new b", "c": "new c"}


@pytest.fixture(params=["hard links", "no hard links"])
def any_file_system(request, monkeypatch):
    if request.param == "no hard links":
        monkeypatch.setattr(os, "link", failing(errno.EPERM))


@pytest.fixture
def earlier(tmp_path):
    """The snapshot of a folder that holds two of the three files, and one of the user's."""
    for name in ("a", "c", "notes"):
        (tmp_path / name).write_text(f"old {name}")
    return snapshot(tmp_path)


def test_a_folder_gets_its_files_and_keeps_the_others(tmp_path, earlier, any_file_system):
    outputs.write_folder("It", tmp_path, {"a": "α", "b": b"bytes", "c": lambda file: file.write(b"written")})
    assert snapshot(tmp_path) == {"a": "α".encode(), "b": b"bytes", "c": b"written", "notes": b"old notes"}


@pytest.mark.parametrize("folder", [".", "new/deeper"])
def test_a_last_file_that_does_not_fit_changes_nothing(tmp_path, earlier, folder):
    with room_for(100), pytest.raises(InputError, match=r"It cannot be written to .*: File too large\. Make room"):
        outputs.write_folder("It", tmp_path / folder, NEW | {"c": bytes(101)})
    assert snapshot(tmp_path) == earlier


@pytest.mark.parametrize("renames", range(3))
@pytest.mark.parametrize("fault", ["refusal", "Ctrl+C"])
def test_a_fault_among_the_renames_is_taken_back(tmp_path, earlier, any_file_system, monkeypatch, renames, fault):
    replace = os.replace
    calls = []

    def replace_with_one_fault(draft, path):
        calls.append(path)
        is_due = len(calls) == renames + 1
        if is_due and fault == "refusal":
            raise OSError(errno.EBUSY, "Busy")
        replace(draft, path)
        if is_due:
            raise KeyboardInterrupt

    monkeypatch.setattr(os, "replace", replace_with_one_fault)
    with pytest.raises(InputError if fault == "refusal" else KeyboardInterrupt):
        outputs.write_folder("It", tmp_path, NEW)
    assert snapshot(tmp_path) == earlier


def test_ctrl_c_in_the_middle_of_a_file_changes_nothing(tmp_path, earlier):
    def interrupted(file):
        file.write(b"half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        outputs.write_file("It", tmp_path / "a", interrupted)
    assert snapshot(tmp_path) == earlier


def test_a_killed_write_keeps_the_file_and_the_next_clears_its_draft(tmp_path, earlier):
    script = (
        "import os, sys, pathlib, pfnviz.outputs as o; o.write_file('It', pathlib.Path('a'), lambda _: os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 9
    assert snapshot(tmp_path).items() > earlier.items()
    outputs.write_file("It", tmp_path / "a", "new")
    assert snapshot(tmp_path) == earlier | {"a": b"new"}


def test_the_drafts_of_others_stay_for_a_week(tmp_path, monkeypatch):
    temporary.new_path(tmp_path).touch()
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr("socket.gethostname", lambda: "another computer")
        elsewhere.setattr(os, "getpid", lambda: 999_999_999)
        temporary.new_path(tmp_path).touch()
    temporary.clear_abandoned(tmp_path)
    assert len(snapshot(tmp_path)) == 2
    assert not outputs.holds_files(tmp_path)
    later = time.time() + 8 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    temporary.clear_abandoned(tmp_path)
    assert snapshot(tmp_path) == {}


def test_the_temporary_folder_of_a_killed_process_goes_with_the_next(tmp_path, monkeypatch):
    script = "import os, pfnviz.temporary as t\nwith t.folder() as folder: (folder / 'a').touch(); os._exit(9)"
    subprocess.run([sys.executable, "-c", script], env=os.environ | {"TMPDIR": str(tmp_path)})
    assert len(snapshot(tmp_path)) == 2
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with temporary.folder() as folder:
        assert list(tmp_path.iterdir()) == [folder]
    assert snapshot(tmp_path) == {}


def test_a_file_that_appears_meanwhile_is_not_replaced_by_a_new_one(tmp_path, any_file_system):
    with pytest.raises(FileExistsError):
        outputs.write_folder("It", tmp_path, {"a": "a", "b": lambda _: (tmp_path / "b").write_text("?")}, only_new=True)
    outputs.write_file("It", tmp_path / "c", "c", only_new=True)
    assert snapshot(tmp_path) == {"b": b"?", "c": b"c"}


def test_links_stay_links(tmp_path, earlier):
    links = {"to a": "a", "to nothing": "made", "to no folder": "made folder"}
    for name, target in links.items():
        (tmp_path / name).symlink_to(target)
    outputs.write_file("It", tmp_path / "to a", "new")
    outputs.write_file("It", tmp_path / "to nothing", "new")
    outputs.write_folder("It", tmp_path / "to no folder", {"a": "new"})
    assert all((tmp_path / name).is_symlink() for name in links)
    assert [(tmp_path / name).read_text() for name in ("a", "made", "made folder/a")] == ["new"] * 3


@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_permissions_are_kept_from_the_first_byte_and_a_new_file_has_the_usual_ones(tmp_path, earlier, mode):
    (tmp_path / "a").chmod(mode)
    seen = []
    outputs.write_file("It", tmp_path / "a", lambda file: seen.append(os.fstat(file.fileno()).st_mode))
    outputs.write_file("It", tmp_path / "b", "new")
    assert stat.S_IMODE(seen[0]) == stat.S_IMODE((tmp_path / "a").stat().st_mode) == mode
    assert (tmp_path / "b").stat().st_mode == (tmp_path / "notes").stat().st_mode


def test_a_read_only_file_is_refused(tmp_path, earlier, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).name != "c")  # root may write to any file
    with pytest.raises(InputError, match="c: the file is read-only"):
        outputs.write_folder("It", tmp_path, NEW)
    assert snapshot(tmp_path) == earlier


def test_another_users_file_in_a_folder_like_tmp_is_refused(tmp_path, earlier, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    outputs.check_file("It", tmp_path / "a")
    tmp_path.chmod(0o1777)
    with pytest.raises(InputError, match="another user's"):
        outputs.check_file("It", tmp_path / "a")


@pytest.mark.parametrize(
    ("check", "name", "cause"),
    [
        (outputs.check_file, ".", "it is a folder"),
        (outputs.check_file, "absent/a", "absent is not a folder"),
        (outputs.check_file, "a/b", "a is not a folder"),
        (outputs.check_file, "n" * 300, "too long"),
        (outputs.check_file, "circle", "symbolic links"),
        (outputs.check_file, "/dev/fd/987", "Bad file descriptor"),
        (outputs.check_folder, "a", "a is not a folder"),
        (outputs.check_folder, "a/b/c", "a is not a folder"),
        (outputs.check_folder, "n" * 300, "too long"),
        (outputs.check_folder, "circle", "symbolic links"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_a_check_names_the_cause(tmp_path, earlier, check, name, cause):
    (tmp_path / "circle").symlink_to("circle")
    with pytest.raises(InputError, match=cause):
        check("It", tmp_path / name)


def test_a_check_sees_a_full_disk_and_leaves_nothing(tmp_path):
    outputs.check_folder("It", tmp_path / "new")
    with room_for(0), pytest.raises(InputError, match="Make room"):
        outputs.check_file("It", tmp_path / "new")
    assert snapshot(tmp_path) == {}


def test_a_pipe_is_written_into(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with ThreadPoolExecutor(1) as pool:
        heard = pool.submit(pipe.read_text)
        outputs.write_file("It", pipe, "new")
    assert heard.result() == "new"
    assert pipe.is_fifo()


def test_standard_output_keeps_its_file_and_its_order(tmp_path):
    write = "o.write_file('It', pathlib.Path('/dev/stdout'), '2')"
    script = f"import pathlib, pfnviz.outputs as o; print(1, end=''); {write}; print(3, end='')"
    with (tmp_path / "log").open("w") as log:
        subprocess.run([sys.executable, "-c", script], stdout=log, check=True)
    assert snapshot(tmp_path) == {"log": b"123"}
