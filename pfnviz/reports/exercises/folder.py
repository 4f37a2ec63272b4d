"""Writing homework into a folder. Sheets may have been handed out and a key annotated, so neither is ever changed."""

from collections.abc import Mapping
from pathlib import Path

from pfnviz import outputs
from pfnviz.errors import InputError
from pfnviz.reports.exercises.homework import KEY

_WHAT = "The homework"
_REMEDY = "Choose a new or empty folder. To add students to a class, give its folder, its seed and its address."


def check(sheets: Mapping[str, str], folder: Path) -> None:
    """Refuse a folder that cannot be written to, or that holds anything but the homework of the same class."""
    outputs.check_folder(_WHAT, folder, [KEY, *sheets])
    with outputs.explaining(_WHAT, folder):
        if outputs.holds_files(folder) and not (folder / KEY).exists():
            raise InputError(f"{folder} already holds other files. {_REMEDY}")
        others = sorted(path.name for path in folder.glob("student-[0-9][0-9][0-9].html") if path.name not in sheets)
    if others:
        raise InputError(f"{folder} holds a larger class, up to {others[-1]}. {_REMEDY}")
    _refuse_changes(sheets, folder)


def write(sheets: Mapping[str, str], key: str, folder: Path) -> None:
    """Write all of the files or none."""
    files = {**sheets, KEY: key}
    outputs.check_folder(_WHAT, folder, files)
    _refuse_changes(files, folder)
    outputs.write_folder(_WHAT, folder, files)


def _refuse_changes(files: Mapping[str, str], folder: Path) -> None:
    """A file that is there already may only grow, as the key does with more students."""
    for name, text in files.items():
        path = folder / name
        with outputs.explaining(_WHAT, path):
            if path.exists() and not text.encode().startswith(path.read_bytes()):
                raise InputError(f"{path} is there already, and this homework would change it. {_REMEDY}")
