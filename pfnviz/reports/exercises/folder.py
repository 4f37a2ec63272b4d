"""Writing homework into a folder. Sheets may have been handed out and a key annotated, so neither is ever changed."""

from collections.abc import Mapping
from pathlib import Path

from pfnviz import outputs
from pfnviz.errors import InputError
from pfnviz.reports.exercises.homework import KEY

_WHAT = "The homework"
_REMEDY = "Choose a new or empty folder. To add students to a class, give its folder, its seed and its address."


def check(folder: Path) -> None:
    """Refuse a folder that cannot be written to, or that holds something other than homework."""
    outputs.check_folder(_WHAT, folder, [KEY])
    with outputs.explaining(_WHAT, folder):
        if outputs.holds_files(folder) and not (folder / KEY).exists():
            raise InputError(f"{folder} already holds other files. {_REMEDY}")


def write(files: Mapping[str, str], folder: Path) -> None:
    """Write all of the `files` or none. One that is there already may only grow, as the key does with more students."""
    outputs.check_folder(_WHAT, folder, files)
    for name, text in files.items():
        path = folder / name
        with outputs.explaining(_WHAT, path):
            if path.exists() and not text.encode().startswith(path.read_bytes()):
                raise InputError(f"{path} is there already, and this homework would change it. {_REMEDY}")
    outputs.write_folder(_WHAT, folder, files)
