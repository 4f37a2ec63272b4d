"""`pfnviz precompute`."""

import argparse
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pfnviz import outputs
from pfnviz.cli import objects
from pfnviz.cli.common import Commands, add_command, add_workers, executor, given, say
from pfnviz.engine.progress import progress_bar
from pfnviz.errors import InputError
from pfnviz.paths import user_path

if TYPE_CHECKING:
    from pfnviz.engine.executors import Executor
    from pfnviz.engine.store import Store
    from pfnviz.studies.base import Study


def register(commands: Commands) -> None:
    parser = add_command(commands, "precompute", _precompute)
    parser.add_argument("studies", nargs="*", metavar="STUDY", help="default: all")
    parser.add_argument(
        "--output",
        type=user_path,
        metavar="FOLDER",
        help="write a self-contained layer of results there, such as pfnviz/assets/results (default: the result store)",
    )
    parser.add_argument(
        "-p",
        "--predictor",
        metavar="SPEC",
        help="compute Figure 1 alone, for this predictor, plain and localized; such as 'tabpfn(mode=plain)'",
    )
    parser.add_argument("--datasets", type=int, metavar="R", help="with --predictor (default: 100)")
    add_workers(parser)


def _precompute(arguments: argparse.Namespace) -> None:
    """Compute the results that the pages open on."""
    from pfnviz.engine.store import Store

    chosen_executor = executor(arguments)
    store = Store(arguments.output, math.inf, shipped=None) if arguments.output else Store.from_environment()
    outputs.check_folder("The results", store.folder)
    for name, studies in _studies_by_name(arguments).items():
        for study in studies:
            _compute_and_store(name, study, store, chosen_executor)
        say(f"{name}: stored")


def _studies_by_name(arguments: argparse.Namespace) -> "dict[str, Sequence[Study]]":
    """The presets of the named studies, or Figure 1 for the predictor that was given."""
    from pfnviz.engine.keys import key
    from pfnviz.studies import STUDIES
    from pfnviz.studies.error.bias_variance import BiasVariance

    predictor = arguments.predictor
    if not predictor and arguments.datasets is None:
        names = arguments.studies or STUDIES.entries
        return {name: STUDIES.load(name).presets() for name in names}
    if arguments.studies or not predictor:
        raise InputError("--predictor computes Figure 1, and takes --datasets but no study's name.")
    specs = (predictor, f"localized({predictor}, k=paper)", f"localized({predictor}, k=scaled)")
    study = BiasVariance(predictors=[objects.predictor(spec) for spec in specs], **given(arguments, "datasets"))
    if any(key(each) is None for each in study.predictors.values()):
        raise InputError(f"The results of {predictor} cannot be stored. Wrap it in as_predictor(model, cache_key=...).")
    return {"bias_variance": [study]}


def _compute_and_store(name: str, study: "Study", store: "Store", chosen_executor: "Executor") -> None:
    """Other commands go on when the store cannot be written to. This one stops, as storing is its purpose."""
    from pfnviz.engine.run import Run

    run = Run(study.plan(), store)
    with progress_bar(name) as report:
        for _ in run.steps(chosen_executor):
            if run.warning:
                raise InputError(f"Nothing more can be written to {store.folder}. What is stored so far stays.")
            report(run.progress)
