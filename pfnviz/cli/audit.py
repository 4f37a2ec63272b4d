"""`pfnviz audit`."""

import argparse
import os
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

from pfnviz import outputs
from pfnviz.cli import objects, printing
from pfnviz.cli.common import (
    Commands,
    add_command,
    add_output,
    add_seed,
    add_sizes,
    add_workers,
    check_table,
    defaults_of,
    given,
    result_text,
    say,
    use_device,
)
from pfnviz.errors import InputError
from pfnviz.paths import user_path

if TYPE_CHECKING:
    import pandas as pd

    from pfnviz.api.result import Result


def register(commands: Commands) -> None:
    defaults = defaults_of("pfnviz.studies.audit.audit:Audit")
    parser = add_command(commands, "audit", _audit, complete_help=defaults)
    parser.add_argument("predictors", nargs="+", metavar="SPEC|module:object", help="several are audited side by side")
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

    _check_outputs(arguments)
    use_device(arguments)
    settings = given(arguments, "truths", "sizes", "datasets", "seed", "workers", "scheduler")
    result = audit(_predictors(arguments.predictors), **objects.loaded(settings))
    verdicts = _verdicts(result, arguments)
    output = arguments.output or _unused_report_path()  # chosen now, as another audit may have ended meanwhile
    prints_report = outputs.descriptor(output) == printing.OUTPUT
    try:
        if not prints_report:
            result.save(output)
        if arguments.data:
            result.save_data(arguments.data)
    except InputError:
        say(result.answer, verdicts)  # a disk that filled up meanwhile must not cost the whole audit
        raise
    say(result.answer, *result.findings, f"The report is {output}.")
    if prints_report:
        say(verdicts)
        return result._report()
    return verdicts


def _predictors(texts: list[str]) -> object:
    """One predictor, or several by the texts that were typed."""
    if len(texts) == 1:
        return objects.predictor(texts[0])
    for text in texts:
        if texts.count(text) > 1:
            raise InputError(f"{text} is given twice. Name each predictor once.")
    return objects.loaded({"predictors": texts})["predictors"]


def _check_outputs(arguments: argparse.Namespace) -> None:
    from pfnviz.api.result import check_report_name
    from pfnviz.figures.audit.audit import FIGURES
    from pfnviz.reports.document import data_file_names
    from pfnviz.studies.audit.audit import Audit
    from pfnviz.studies.audit.result import AuditResult

    check_table(Audit, arguments)
    report = arguments.output or _unused_report_path()
    check_report_name(report)
    outputs.check_file("The report", report)
    if arguments.data:
        outputs.check_folder("The data", arguments.data, data_file_names(AuditResult.tables, FIGURES))
        if Path(os.path.realpath(arguments.data)).is_relative_to(os.path.realpath(report)):
            raise InputError(f"{report} cannot be both the report and a folder for --data. Choose another --output.")


def _verdicts(result: "Result", arguments: argparse.Namespace) -> str:
    if arguments.format != "table" or arguments.table != "table":
        return result_text(result, arguments)
    table = result.table
    if "predictor" not in table:
        return _in_lines(table)
    blocks = [f"{name}\n{indent(_in_lines(rows), '    ')}" for name, rows in table.groupby("predictor", sort=False)]
    return "\n".join(blocks)


def _in_lines(table: "pd.DataFrame") -> str:
    """The sentences are too long for columns."""
    lines = []
    for row in table.itertuples():
        lines.append(f"{row.property}: {row.verdict}")
        lines += [f"    {line}" for line in row.measured.splitlines()]
    return "\n".join([*lines, ""])


def _unused_report_path() -> Path:
    """The first of audit.html, audit-2.html, ... that does not exist."""
    path = Path("audit.html")
    number = 1
    while os.path.lexists(path):
        number += 1
        path = Path(f"audit-{number}.html")
    return path
