"""Reading and writing the file from which an interrupted run goes on.

It holds the fields of Recipe and Progress by name, and the optimizers' states in order. Files that users already have
stop resuming if any of these change. They may lack "losses", "measurements", "own", "start", "memory" and
"behaviour".
"""

import pickle
import zipfile
from io import BytesIO
from pathlib import Path
from typing import Any

import torch

from pfnviz import outputs
from pfnviz.errors import InputError

FORMAT = 1
State = dict[str, Any]


def check(path: Path) -> None:
    """Refuse, before any training, a file that could not be written."""
    outputs.check_file("The unfinished run", path)


def write(path: Path, state: State) -> None:
    """A run that is killed or that fills the disk leaves the file of its previous save."""
    content = BytesIO()  # torch would hide the system's reason for a failed write behind an error of its own
    wanted_checksums = torch.serialization.get_crc32_options()  # a user may have turned them off
    torch.serialization.set_crc32_options(True)
    try:
        torch.save(state, content)
    finally:
        torch.serialization.set_crc32_options(wanted_checksums)
    outputs.write_file("The unfinished run", path, content.getvalue())


def read(path: Path) -> State:
    """The file is a zip archive with a checksum for each part. Torch writes those, but does not compare them."""
    damaged = InputError(f"{path} is damaged. Delete it to start again.")
    try:
        with zipfile.ZipFile(path) as archive:
            is_whole = archive.testzip() is None
        state = torch.load(path, weights_only=True, map_location="cpu") if is_whole else None
    except PermissionError as error:
        raise InputError(f"{path} cannot be read: {error}") from error
    except (OSError, EOFError, RuntimeError, LookupError, ValueError, zipfile.BadZipFile, pickle.PickleError) as error:
        raise damaged from error
    if not isinstance(state, dict) or not {"format", "recipe"} <= state.keys():
        raise damaged
    return state
