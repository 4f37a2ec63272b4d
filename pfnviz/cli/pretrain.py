"""`pfnviz pretrain`."""

import argparse
from dataclasses import asdict
from pathlib import Path

from pfnviz.cli import objects
from pfnviz.cli.common import Commands, add_command, add_device, given, say
from pfnviz.errors import whole_number
from pfnviz.networks.settings import Architecture
from pfnviz.paths import user_path
from pfnviz.pretraining.recipe import Recipe

_MAX_WORKERS = 1024
_OPTIONS = {  # fields of a Recipe or its Architecture, each with its help
    "steps": "updates of the weights",
    "prior": "a prior's spec, or module:object",
    "seed": "decides the first weights and every data set",
    "max_size": "rows in the largest data set",
    "learning_rate": "at its peak",
    "batch_rows": "rows in each of a step's two batches",
    "features": "the most that the network takes; by default, no more than the prior has",
    "width": "of a token",
    "layers": "attention blocks",
    "heads": "per block",
    "hidden": "units in a feed-forward step",
}


def register(commands: Commands) -> None:
    parser = add_command(commands, "pretrain", _pretrain)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="such as my.safetensors")
    defaults = asdict(Recipe()) | asdict(Architecture())
    for name, meaning in _OPTIONS.items():
        flag = f"--{name.replace('_', '-')}"
        default = defaults[name]
        parser.add_argument(flag, type=type(default), help=f"{meaning} (default: {default})")
    parser.add_argument(
        "--absolute",
        action="store_true",
        default=None,
        help="leave the features unscaled, and let the network sense n",
    )
    parser.add_argument(
        "--start",
        default="",
        metavar="FILE",
        help="train on from this checkpoint, or pfn, with its prior; features and layers may grow",
    )
    parser.add_argument("--localized", action="store_true", help="train on neighbourhoods of larger data sets")
    parser.add_argument("--workers", type=int, default=2, metavar="N", help="threads; at most 2 help (default: 2)")
    add_device(parser)


def _pretrain(arguments: argparse.Namespace) -> None:
    """Pre-train a network, or train one further. A killed run resumes."""
    from pfnviz.networks import devices
    from pfnviz.pretraining import options

    settings = objects.loaded(given(arguments, *_OPTIONS, "absolute", "start", "localized"))
    recipe, prior = options.recipe_and_prior(settings)
    workers = whole_number("--workers", arguments.workers, 1, _MAX_WORKERS)
    output = user_path(arguments.output)
    options.check_output(output)
    device = devices.chosen(arguments.device)
    from pfnviz.pretraining import loop  # this import is slow, so bad input is refused before it

    loop.pretrain(recipe, output, workers=workers, prior=prior, device=device, shows_bar=True)
    say(f"Use it as the predictor pfn(checkpoint={str(output)!r}).")
