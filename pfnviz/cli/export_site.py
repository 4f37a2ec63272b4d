"""`pfnviz export-site`."""

import argparse

from pfnviz.cli.common import Commands, add_command, say
from pfnviz.engine.progress import progress_bar
from pfnviz.paths import user_path


def register(commands: Commands) -> None:
    parser = add_command(commands, "export-site", _export_site)
    parser.add_argument(
        "folder", type=user_path, metavar="FOLDER", help="a new or empty one, or that of an earlier export"
    )


def _export_site(arguments: argparse.Namespace) -> None:
    """Write the course as static pages, which need no server and no network."""
    from pfnviz.reports.site import folder

    folder.check(arguments.folder)  # before the slow part
    from pfnviz.lessons.lesson import app_folder
    from pfnviz.ui import recording

    with progress_bar("pages") as report:
        course = recording.record(app_folder() / "pages", report)
    home_page = folder.write(course, arguments.folder)
    say(f"Wrote {len(course.pages)} pages. Open {home_page} in a browser.")
