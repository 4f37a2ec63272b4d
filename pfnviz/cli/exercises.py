"""`pfnviz exercises`."""

import argparse

from pfnviz.cli.common import Commands, add_command, add_seed, defaults_of, given, say
from pfnviz.engine.progress import progress_bar
from pfnviz.paths import user_path


def register(commands: Commands) -> None:
    defaults = defaults_of("pfnviz.reports.exercises.homework:Homework")
    parser = add_command(commands, "exercises", _exercises, complete_help=defaults)
    parser.add_argument(
        "folder",
        type=user_path,
        metavar="FOLDER",
        help="a new or empty one, or that of the same class, to add students",
    )
    parser.add_argument("--students", type=int, metavar="N")
    add_seed(parser)
    parser.add_argument("--address", metavar="URL", help="of the dashboard that the links lead to")


def _exercises(arguments: argparse.Namespace) -> None:
    """Write a sheet of homework for each student, with their own numbers, and a key."""
    from pfnviz.reports.exercises import folder
    from pfnviz.reports.exercises.homework import KEY, Homework

    homework = Homework(**given(arguments, "students", "seed", "address"))
    sheets = homework.sheets()
    folder.check(sheets, arguments.folder)  # before the slow part
    with progress_bar("sheets") as report:
        key = homework.key(report)
    folder.write(sheets, key, arguments.folder)
    say(f"Wrote a sheet for each student into {arguments.folder}. The answers are in {KEY}, so keep that to yourself.")
