"""From the options of `pfnviz pretrain` and `pfnviz.pretrain` to a recipe. Importing this does not load torch."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pfnviz import outputs
from pfnviz.errors import InputError, whole_number
from pfnviz.networks.checkpoint import BUNDLED, load
from pfnviz.networks.settings import Architecture, architecture_of
from pfnviz.paths import user_path
from pfnviz.pretraining.recipe import Recipe
from pfnviz.priors import PRIORS, as_prior
from pfnviz.priors.base import Prior

_OF_OUR_NETWORK = ("width", "layers", "heads", "hidden", "absolute", "start")  # none applies to a user's module


def recipe_and_prior(
    options: dict[str, Any], *, has_module: bool = False, module_features: int | None = None
) -> tuple[Recipe, Prior]:
    """What the options describe. They are the fields of a `Recipe` and of its `Architecture` that a user has given.

    The option `prior` is a spec or a `Prior`. With `start`, that checkpoint's shape and prior are the defaults.
    `module_features` is the most that a user's module takes, if that is known.
    """
    settings = dict(options)
    if has_module and (unused := [name for name in _OF_OUR_NETWORK if name in settings]):
        raise InputError(f"{unused[0]} describes pfnviz's own network, so it cannot go with a module of yours.")
    shape = asdict(Architecture())
    if settings.get("start"):
        settings["start"] = str(BUNDLED if settings["start"] == "pfn" else user_path(settings["start"]))
        start = load(Path(settings["start"]))
        shape = asdict(start.architecture)
        if "prior" not in settings:
            settings["prior"] = _recorded_prior(start.training.get("prior", Recipe.prior))

    given_prior = settings.get("prior", Recipe.prior)
    prior = as_prior(given_prior)
    settings["prior"] = given_prior if isinstance(given_prior, str) else PRIORS.spec(prior)
    if not settings.get("start"):
        shape["features"] = prior.fixed_d or min(shape["features"], prior.max_d)
    if module_features is not None:
        shape["features"] = min(module_features, prior.max_d)
    for name in shape:
        if name in settings:
            shape[name] = settings.pop(name)
    if settings.get("start"):
        _check_same_responses(settings["prior"], is_real=prior.response_noise is not None, was_real="spread" in shape)
    elif prior.response_noise is not None:
        features = whole_number("features", shape["features"], 1)
        shape["centre"], shape["spread"] = prior.response_scale(prior.fixed_d or min(features, prior.max_d))
    return Recipe(architecture_of(shape), **settings), prior


def _check_same_responses(spec: str, *, is_real: bool, was_real: bool) -> None:
    if is_real != was_real:
        kinds = {False: "labels", True: "real responses"}
        raise InputError(
            f"That checkpoint predicts {kinds[was_real]}, and the prior {spec} has {kinds[is_real]}. "
            "Leave out start, to train a new network."
        )


def _recorded_prior(text: str) -> str:
    spec = text.partition("/")[0]  # the prior's version may follow a slash
    if spec.partition("(")[0] not in PRIORS.entries:
        raise InputError(f"That checkpoint was trained on {spec}, which a file cannot hold. Give the prior again.")
    return spec


def check_output(output: Path) -> None:
    """Refuse, before any training, a checkpoint that would replace a file or that cannot be written."""
    if os.path.lexists(output):
        raise output_exists(output)
    outputs.check_file("The checkpoint", output)


def output_exists(output: Path) -> InputError:
    return InputError(f"{output} exists. Choose another output, or delete it first.")
