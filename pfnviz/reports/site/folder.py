"""The files of the static site."""

from importlib.resources import files
from pathlib import Path

from plotly.offline import get_plotlyjs

from pfnviz import outputs
from pfnviz.errors import InputError
from pfnviz.reports.site import page
from pfnviz.reports.site.content import Course

_OWN_MARK = b'<meta name="generator" content="pfnviz '  # in every page
_SHARED_FILES = ("site.css", "figures.js", "plotly.js")


def check(folder: Path) -> None:
    """Refuse a folder that cannot be written to, or in which the site could overwrite someone's files.

    An earlier export may be written over.
    """
    outputs.check_folder("The site", folder)
    with outputs.explaining("The site", folder):
        if not outputs.holds_files(folder):
            return
        earlier_pages = [path.name for path in folder.glob("*.html") if _is_own_page(path)]
    if page.file_name(page.HOME) not in earlier_pages:
        raise InputError(
            f"{folder} already holds other files. Choose a new or empty folder, or that of an earlier export."
        )
    outputs.check_folder("The site", folder, [*earlier_pages, *_SHARED_FILES])


def _is_own_page(path: Path) -> bool:
    return path.is_file() and _OWN_MARK in path.read_bytes()


def write(course: Course, folder: Path) -> Path:
    """Write the course into `folder`, and return the path of its home page."""
    check(folder)
    texts = {page.file_name(one.address): page.to_html(one, course) for one in course.pages}
    texts["site.css"] = course.style + _asset("page.css")
    texts["figures.js"] = course.figure_script + _asset("figures.js")
    texts["plotly.js"] = get_plotlyjs()
    outputs.write_folder("The site", folder, texts)
    return folder / page.file_name(page.HOME)


def _asset(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")
