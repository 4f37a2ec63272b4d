"""Putting new files in place, all of them or none. Every file that pfnviz writes goes through `replace_files`."""

import os
import shutil
import stat
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from pfnviz import temporary

Content = str | bytes | Callable[[BinaryIO], object]  # a function writes into the open file
_READER_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)  # seconds between tries to replace a file that is being read


def replace_files(files: Mapping[Path, Content], *, only_new: bool = False, syncs: bool = True) -> None:
    """Write a draft beside each file, and rename the drafts when all are whole. No reader sees half a file.

    An OSError or Ctrl+C leaves the earlier files as they were. With `only_new`, an existing file raises
    FileExistsError. With `syncs`, a draft is on the disk before it is renamed, so that a power cut leaves a whole file.
    """
    drafts = {path: temporary.new_path(path.parent) for path in files}
    try:
        for path, content in files.items():
            with _open_draft(drafts[path], path) as file:
                put(content, file)
                if syncs:
                    file.flush()
                    os.fsync(file.fileno())
        _rename_all(drafts, _rename_to_new if only_new else _rename_past_readers)
    finally:
        for draft in drafts.values():
            temporary.delete(draft)


def put(content: Content, file: BinaryIO) -> None:
    if isinstance(content, str):
        file.write(content.encode("utf-8"))
    elif isinstance(content, bytes):
        file.write(content)
    else:
        content(file)


def _open_draft(draft: Path, path: Path) -> BinaryIO:
    """A new file with the permissions, the group and the owner of the one at `path`, as far as they can be given."""
    try:
        earlier = path.stat()
    except FileNotFoundError:
        return draft.open("xb")
    mode = stat.S_IMODE(earlier.st_mode)
    file = open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    with suppress(OSError):  # some file systems have no permissions
        draft.chmod(mode)  # the umask may have taken some away
    if hasattr(os, "chown"):  # Windows has none
        with suppress(OSError):
            os.chown(draft, -1, earlier.st_gid)
            os.chown(draft, earlier.st_uid, -1)  # only an administrator may give a file away
    return file


def _rename_all(drafts: dict[Path, Path], rename: Callable[[Path, Path], None]) -> None:
    """Rename each draft to its path. If one of several fails, the others are taken back."""
    if len(drafts) == 1:
        ((path, draft),) = drafts.items()
        rename(draft, path)
        return
    spares = {path: temporary.new_path(path.parent) for path in drafts if path.exists()}
    try:
        for path, spare in spares.items():
            _link_or_copy(path, spare)
        for path, draft in drafts.items():
            rename(draft, path)
    except BaseException:
        renamed = [path for path, draft in drafts.items() if not draft.exists()]
        for path in renamed:
            if path in spares:
                _rename_past_readers(spares[path], path)
            else:
                temporary.delete(path)
        raise
    finally:
        for spare in spares.values():
            temporary.delete(spare)


def _link_or_copy(path: Path, spare: Path) -> None:
    try:
        os.link(path, spare)
    except OSError:  # some file systems have no hard links
        shutil.copy2(path, spare)


def _rename_past_readers(draft: Path, path: Path) -> None:
    """Rename `draft` to `path`. Windows refuses that while another process or thread has either of them open."""
    for pause in _READER_PAUSES:
        try:
            os.replace(draft, path)
            return
        except PermissionError:
            time.sleep(pause)
    os.replace(draft, path)


def _rename_to_new(draft: Path, path: Path) -> None:
    """Rename `draft` to `path`, unless something is there. A hard link tests and takes the name in one step."""
    try:
        os.link(draft, path)
    except FileExistsError:
        raise
    except OSError:  # without hard links, an empty file takes the name first
        path.touch(exist_ok=False)
        try:
            _rename_past_readers(draft, path)
        finally:
            if draft.exists():
                temporary.delete(path)
    else:
        temporary.delete(draft)
