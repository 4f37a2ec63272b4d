"""`pfnviz export-site`."""

import argparse

from pfnviz.cli.common import Commands, add_command, say
from pfnviz.engine.progress import progress_bar
from pfnviz.errors import whole_number
from pfnviz.paths import user_path

_MOST_WORKERS = 4  # by default, as each holds torch in memory


def register(commands: Commands) -> None:
    parser = add_command(commands, "export-site", _export_site)
    parser.add_argument(
        "folder", type=user_path, metavar="FOLDER", help="a new or empty one, or that of an earlier export"
    )
    parser.add_argument(
        "--workers",
        type=int,
        metavar="N",
        help=f"processes to compute on (default: one for each core, up to {_MOST_WORKERS})",
    )


def _export_site(arguments: argparse.Namespace) -> None:
    """Write the course as static pages, which need no server and no network."""
    from pfnviz.engine import cores
    from pfnviz.reports.site import export, folder

    workers = min(cores.usable(), _MOST_WORKERS)
    if arguments.workers is not None:
        workers = whole_number("--workers", arguments.workers, 1, 1024)
    folder.check(arguments.folder)  # before the slow part
    with progress_bar("pages") as report:
        files = export.files(workers=workers, report=report)
    home_page = folder.write(files, arguments.folder)
    pages = sum(name.endswith(".html") for name in files)
    say(f"Wrote {pages} pages. Open {home_page} in a browser.")
