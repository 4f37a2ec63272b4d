"""The files and folders that users ask for: checking them before the work, and writing them after it.

`what` begins each message, as in "The report". A symbolic link is followed, and stays a link.
"""

import errno
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from pfnviz import temporary
from pfnviz.errors import InputError
from pfnviz.replacing import Content, put, replace_files

_DESCRIPTOR = re.compile(r"/(?:dev|proc/(?P<process>\d+))/fd/(?P<number>\d+)")
_MOST_LINKS = 40  # in a chain, as in Linux
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def check_file(what: str, path: Path) -> None:
    """Refuse a file that could not be written now. What a killed run left beside it is cleared."""
    with explaining(what, path):
        _check_existing(path)
        if not _is_stream(path):
            _try_folder(_real(path).parent)


def check_folder(what: str, folder: Path, names: Iterable[str] = ()) -> None:
    """Refuse a folder that could not be made or written to now, or in which one of `names` could not be replaced."""
    with explaining(what, folder):
        missing = _missing_folders(folder)
        _try_folder(missing[-1].parent if missing else folder)
    for name in names:
        with explaining(what, folder / name):
            _check_existing(folder / name)


def write_file(what: str, path: Path, content: Content, *, only_new: bool = False) -> None:
    """Write the file whole, or leave it as it was. With `only_new`, an existing one raises FileExistsError.

    A pipe, a device or a name such as /dev/stdout cannot be replaced, and is written into.
    """
    if only_new and os.path.lexists(path):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))
    check_file(what, path)
    with explaining(what, path):
        _write({path: content}, only_new)


def write_folder(what: str, folder: Path, files: Mapping[str, Content], *, only_new: bool = False) -> None:
    """Write all of the files into `folder`, which is made if need be, or leave everything as it was."""
    check_folder(what, folder, files)
    with explaining(what, folder):
        missing = _missing_folders(folder)
        try:
            _real(folder).mkdir(parents=True, exist_ok=True)
            _write({folder / name: content for name, content in files.items()}, only_new)
        except BaseException:
            for made in missing:
                with suppress(OSError):
                    made.rmdir()
            raise


def holds_files(folder: Path) -> bool:
    """Whether the folder exists and has anything in it but the drafts of a write."""
    return folder.exists() and not all(map(temporary.is_temporary, folder.iterdir()))


def descriptor(path: Path) -> int | None:
    """The number of the open file of this process that `path` names, as 1 for /dev/stdout; or else None."""
    for _ in range(_MOST_LINKS):
        path = _real(path.parent) / path.name
        named = _DESCRIPTOR.fullmatch(path.as_posix())
        if named and named["process"] in (None, str(os.getpid())):
            return int(named["number"])
        if not os.path.islink(path):
            break
        path = path.parent / path.readlink()
    return None


@contextmanager
def explaining(what: str, place: Path | str) -> Iterator[None]:
    """Turn the system's refusal to write into an `InputError` with the cause and a remedy."""
    try:
        yield
    except FileExistsError:
        raise  # only `only_new` gives it, and the caller knows what it means
    except OSError as error:
        remedy = "Make room, or choose another place." if error.errno in _FULL else "Choose another place."
        raise InputError(f"{what} cannot be written to {place}: {error.strerror or error}. {remedy}") from error


def _write(files: dict[Path, Content], only_new: bool) -> None:
    streams = [path for path in files if _is_stream(path)]
    for path in streams:
        _write_stream(path, files[path])
    replace_files({_real(path): files[path] for path in files if path not in streams}, only_new=only_new)


def _write_stream(path: Path, content: Content) -> None:
    """An open file is not opened again, as that would empty it or lose the place in it."""
    number = descriptor(path)
    if number is not None and sys.stdout:
        sys.stdout.flush()  # what was printed earlier comes first
    with path.open("wb") if number is None else open(number, "wb", closefd=False) as file:
        put(content, file)


def _is_stream(path: Path) -> bool:
    return descriptor(path) is not None or (path.exists() and not path.is_file() and not path.is_dir())


def _check_existing(path: Path) -> None:
    """Raise an OSError if what is at `path` must not be replaced, or if no file can have that name."""
    number = descriptor(path)
    if number is not None:
        os.write(number, b"")  # fails if it is closed, or open for reading
        return
    try:
        owner = path.stat().st_uid  # fails for too long a name, and for a circle of links
    except (FileNotFoundError, NotADirectoryError):
        return
    if path.is_dir():
        raise OSError("it is a folder")
    if not os.access(path, os.W_OK):
        raise OSError("the file is read-only")
    folder = _real(path).parent.stat()
    guards_owners = folder.st_mode & stat.S_ISVTX  # as /tmp does
    if guards_owners and path.is_file() and os.geteuid() not in (0, owner, folder.st_uid):
        raise OSError("the file is another user's")


def _try_folder(folder: Path) -> None:
    """Write a byte there and delete it. Permissions alone would not show a full or a read-only disk."""
    if not folder.is_dir():
        raise OSError(f"{folder} is not a folder")
    temporary.clear_abandoned(folder)
    trial = temporary.new_path(folder)
    try:
        with trial.open("xb") as file:
            file.write(b"\0")
    except PermissionError as error:
        raise OSError(f"the folder {folder} does not allow new files") from error
    finally:
        temporary.delete(trial)


def _missing_folders(folder: Path) -> list[Path]:
    """The folders that must be made for `folder` to exist, from itself outwards."""
    real = _real(folder)
    with suppress(FileNotFoundError, NotADirectoryError):
        real.stat()  # fails for too long a name, and for a circle of links
    return [each for each in (real, *real.parents) if not each.exists()]


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
