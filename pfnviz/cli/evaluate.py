"""`pfnviz evaluate`."""

import argparse

from pfnviz.cli import objects
from pfnviz.cli.common import (
    Commands,
    add_command,
    add_output,
    add_seed,
    add_sizes,
    add_workers,
    check_table,
    defaults_of,
    executor,
    given,
    result_text,
    say,
)
from pfnviz.engine.progress import progress_bar

_READING_OPTIONS = ("delimiter", "decimal", "encoding", "sheet", "header", "missing", "not_missing")
_STUDY_OPTIONS = ("target", "network", "split", "by", "drop", "sizes", "test_rows", "seed")


def register(commands: Commands) -> None:
    defaults = defaults_of("pfnviz.studies.evaluation.evaluation:Evaluation")
    parser = add_command(commands, "evaluate", _evaluate, complete_help=defaults)
    parser.add_argument("file", metavar="TABLE", help="a file, or an example: breast_cancer, wine, iris or rings")
    parser.add_argument("--target", metavar="COLUMN")
    parser.add_argument("--network", metavar="SPEC", help="such as tabpfn, or module:object")
    parser.add_argument("--split", choices=("stratified", "grouped", "time"))
    parser.add_argument("--by", metavar="COLUMN", help="the groups or times to split by")
    parser.add_argument("--drop", action="append", metavar="COLUMN", help="leave it out; repeat it for more")
    parser.add_argument("--test-rows", type=int, metavar="M", help="at most, over all folds")
    _add_reading_options(parser)
    add_sizes(parser)
    add_seed(parser)
    add_workers(parser)
    add_output(parser)


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--delimiter", help="a character, or tab (default: as found)")
    parser.add_argument("--decimal", help="the decimal mark, . or , (default: as found)")
    parser.add_argument("--encoding", help="such as windows-1252 (default: as found)")
    parser.add_argument("--sheet", help="of a workbook (default: as found)")
    parser.add_argument("--header", type=int, metavar="ROW", help="from 1; 0 for none (default: as found)")
    parser.add_argument("--missing", action="append", metavar="TEXT", help="also means missing; repeat it for more")
    parser.add_argument("--not-missing", action="append", metavar="TEXT", help="is a value, such as NA; repeatable")


def _evaluate(arguments: argparse.Namespace) -> str:
    """Does localization help on a table? Prints learning curves of held-out losses."""
    from pfnviz.api.studies import complete
    from pfnviz.studies.evaluation.evaluation import Evaluation
    from pfnviz.studies.evaluation.settings import is_example
    from pfnviz.tables.reading import read_table

    check_table(Evaluation, arguments)
    table = arguments.file
    if not is_example(table):
        table = read_table(table, **given(arguments, *_READING_OPTIONS))
        say(*table.notes)
    study = Evaluation(table=table, **objects.loaded(given(arguments, *_STUDY_OPTIONS)))
    with progress_bar("evaluate") as report:
        result = complete(study, executor=executor(arguments), report=report)
    text = result_text(result, arguments)
    say(*result.findings)
    return text
