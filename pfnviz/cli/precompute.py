"""`pfnviz precompute`."""

import argparse
import math
import sys
from pathlib import Path

from pfnviz.cli.common import Commands, add_command, add_workers, progress_bar
from pfnviz.errors import InputError


def register(commands: Commands) -> None:
    parser = add_command(commands, "precompute", _precompute)
    parser.add_argument("studies", nargs="*", metavar="STUDY", help="default: all")
    parser.add_argument(
        "--output", type=Path, metavar="FOLDER",
        help="write a self-contained layer of results there, such as pfnviz/assets/results (default: the result store)",
    )  # fmt: skip
    add_workers(parser)


def _precompute(arguments: argparse.Namespace) -> None:
    """Compute the results that the pages open on."""
    from pfnviz.engine.run import Run
    from pfnviz.engine.store import Store
    from pfnviz.errors import whole_number
    from pfnviz.studies import STUDIES

    workers = whole_number("--workers", arguments.workers, 1, 1024)
    store = Store(arguments.output, math.inf, shipped=None) if arguments.output else Store.from_environment()
    for name, study in [(name, STUDIES.load(name)) for name in arguments.studies or STUDIES.entries]:
        for preset in study.presets():
            run = Run(preset.plan(), store)
            with progress_bar(name) as report:
                for _ in run.steps(workers):
                    if run.warning:  # saving is the whole point here
                        raise InputError(f"Nothing can be written to {store.folder}.")
                    report(run.progress)
        print(f"{name}: stored", file=sys.stderr)
