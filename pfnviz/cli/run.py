"""`pfnviz run`."""

import argparse

from pfnviz.cli import studies
from pfnviz.cli.common import Commands, add_command, add_output, add_workers
from pfnviz.errors import InputError


def register(commands: Commands) -> None:
    parser = add_command(commands, "run", _run, complete_help=_list_studies_or_settings)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("study", help="such as localization; `pfnviz run STUDY --help` lists its settings")
    parser.add_argument(
        "settings",
        nargs="*",
        metavar="NAME=VALUE",
        help="such as n=500, sizes=50,200, predictors=pfn,knn or 'truth=rings(d=2)'",
    )
    add_workers(parser)
    add_output(parser)


def _list_studies_or_settings(parser: argparse.ArgumentParser, so_far: argparse.Namespace) -> None:
    from pfnviz.cli import declared
    from pfnviz.studies import STUDIES

    if so_far.study:
        parser.epilog = f"settings of {so_far.study}:\n{declared.settings_text(STUDIES.load(so_far.study))}"
    else:
        parser.epilog = f"studies:\n{declared.wrapped(', '.join(STUDIES.entries), indent=2)}"


def _run(arguments: argparse.Namespace) -> str:
    """Run any study by name."""
    from pfnviz.cli import declared
    from pfnviz.studies import STUDIES

    study_class = STUDIES.load(arguments.study)
    settings = {}
    for word in arguments.settings:
        name, equals, text = word.partition("=")
        if not equals:
            raise InputError(f"Write a setting as NAME=VALUE, not {word!r}.")
        settings[name] = declared.read(study_class, name, text)
    return studies.run_study(arguments.study, settings, arguments)
