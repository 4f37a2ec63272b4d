"""Writing the static site into a folder."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pfnviz import outputs
from pfnviz.errors import InputError
from pfnviz.reports.site import assets, boards
from pfnviz.reports.site.contents import FILE_WITH_SETTINGS

_HOME_PAGE = "index.html"
_OWN_MARK = b'<meta name="generator" content="pfnviz '  # in every page


def check(folder: Path) -> None:
    """Refuse a folder that cannot be written to, or in which the site could overwrite someone's files.

    An earlier export may be written over.
    """
    outputs.check_folder("The site", folder)
    with outputs.explaining("The site", folder):
        if not outputs.holds_files(folder):
            return
        earlier_pages = _own_pages(folder)
    if _HOME_PAGE not in earlier_pages:
        raise InputError(
            f"{folder} already holds other files. Choose a new or empty folder, or that of an earlier export."
        )
    outputs.check_folder("The site", folder, [*earlier_pages, *assets.FILE_NAMES, *boards.FILE_NAMES])


def write(files: Mapping[str, str | bytes], folder: Path) -> Path:
    """Write all the `files` into `folder` or none of them, and return the path of the home page.

    The runs of an earlier export to which no page leads any more are then deleted.
    """
    check(folder)
    outputs.write_folder("The site", folder, files)
    with suppress(OSError):  # one that stays does no harm
        for name in _own_pages(folder):
            if name not in files and FILE_WITH_SETTINGS.fullmatch(name):
                (folder / name).unlink()
    return folder / _HOME_PAGE


def _own_pages(folder: Path) -> list[str]:
    return [path.name for path in folder.glob("*.html") if path.is_file() and _OWN_MARK in path.read_bytes()]
