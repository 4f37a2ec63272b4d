"""`pfnviz audit`."""

import argparse
import os
from pathlib import Path

from pfnviz.cli import objects
from pfnviz.cli.common import (
    Commands,
    add_command,
    add_output,
    add_seed,
    add_sizes,
    add_workers,
    given,
    result_text,
    say,
    use_device,
)
from pfnviz.errors import InputError
from pfnviz.paths import user_path


def register(commands: Commands) -> None:
    parser = add_command(commands, "audit", _audit)
    parser.add_argument("predictor", metavar="SPEC|module:object")
    parser.add_argument(
        "--truth", dest="truths", action="append", metavar="SPEC", help="or module:object; repeat it for more"
    )
    parser.add_argument(
        "-o", "--output", type=user_path, metavar="FILE", help="the HTML report (default: a new audit.html)"
    )
    parser.add_argument("--data", type=user_path, metavar="FOLDER", help="also write the tables and figures there")
    add_sizes(parser)
    add_seed(parser)
    parser.add_argument("--datasets", type=int, metavar="R")
    add_workers(parser)
    add_output(parser)


def _audit(arguments: argparse.Namespace) -> str:
    """Does a predictor's bias vanish? Measures its properties, and writes an HTML report."""
    from pfnviz.api.auditing import audit

    output = arguments.output or _unused_report_path()
    if output.is_dir() or not os.access(output.parent, os.W_OK):
        raise InputError(f"The report cannot be written to {output}. Choose another --output.")
    use_device(arguments)
    settings = given(arguments, "predictor", "truths", "sizes", "datasets", "seed", "workers", "scheduler")
    result = audit(**objects.loaded(settings))
    result.save(output)
    if arguments.data:
        result.save_data(arguments.data)

    say(result.answer, *result.findings, f"The report is {output}.")
    if arguments.format != "table" or arguments.table != "table":
        return result_text(result, arguments)
    lines = []  # the sentences are too long for columns
    for row in result.table.itertuples():
        lines.append(f"{row.property}: {row.verdict}")
        lines += [f"    {line}" for line in row.measured.splitlines()]
    return "\n".join([*lines, ""])


def _unused_report_path() -> Path:
    """The first of audit.html, audit-2.html, ... that does not exist."""
    path = Path("audit.html")
    number = 1
    while path.exists():
        number += 1
        path = Path(f"audit-{number}.html")
    return path
