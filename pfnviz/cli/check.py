"""`pfnviz check`."""

import argparse
import textwrap

from pfnviz import temporary
from pfnviz.cli.common import (
    Commands,
    add_command,
    add_format,
    add_seed,
    add_workers,
    defaults_of,
    executor,
    given,
    table_text,
)
from pfnviz.engine.progress import progress_bar

_LINE_WIDTH = 100
_INDENT = "    "


def register(commands: Commands) -> None:
    defaults = defaults_of("pfnviz.studies.claims.claims:Claims")
    parser = add_command(commands, "check", _check, complete_help=defaults)
    add_seed(parser)
    add_format(parser)
    add_workers(parser)


def _check(arguments: argparse.Namespace) -> str:
    """Measure the claims of the paper and the post afresh, using no stored result."""
    from pfnviz.api.studies import complete
    from pfnviz.engine.store import Store
    from pfnviz.studies.claims.claims import CAVEAT, Claims

    study = Claims(**given(arguments, "seed"))
    with temporary.folder() as folder, progress_bar("check") as report:
        empty_store = Store(folder, shipped=None)
        result = complete(study, executor=executor(arguments), report=report, store=empty_store)
    if arguments.format != "table":
        return table_text(result.table, arguments.format)
    lines = []
    for row in result.table.itertuples():
        lines.append(f"{row.claim}: {row.verdict}")
        for text in (row.predicts, row.measured, row.criterion):
            lines.append(textwrap.fill(text, _LINE_WIDTH, initial_indent=_INDENT, subsequent_indent=_INDENT))
    return "\n".join([*lines, "", textwrap.fill(CAVEAT, _LINE_WIDTH), ""])
