"""`pfnviz.pretrain_runs`: the same pre-training from several seeds."""

import sys
from collections.abc import Iterable
from copy import deepcopy
from typing import Any

import torch

from pfnviz.api.pretraining import Trained, pretrain
from pfnviz.errors import InputError, whole_number
from pfnviz.networks.alterable import Transformer
from pfnviz.priors.custom import Prior
from pfnviz.studies.fields import MAX_SEED

_REFUSED_OPTIONS = {  # of `pretrain`, each with its remedy
    "seed": "Give one for each run, as in seeds=[0, 1, 2].",
    "output": "Write each run with its save_checkpoint.",
}


def pretrain_runs(
    prior: str | Prior | None = None,
    *,
    seeds: Iterable[int] = (0, 1, 2),
    network: Any = None,
    progress: bool = True,
    **options: Any,
) -> list[Trained]:
    """Call `pretrain` once for each of the `seeds`. Under one name in `bias_variance`, the list is a set of runs.

    Each run draws its own first weights and data sets. `network` is therefore a `Transformer`, of which each run
    trains a copy, or else a class or a function without arguments that builds a module. That is called with torch's
    generator set to the run's seed. The other `options` are those of `pretrain`, except `seed` and `output`.
    """
    for name, remedy in _REFUSED_OPTIONS.items():
        if name in options:
            raise InputError(f"Several runs cannot share one {name}. {remedy}")
    checked_seeds = _checked(seeds)
    modules = [_module_for(network, seed) for seed in checked_seeds]
    _check_apart(modules)

    runs = []
    for number, (seed, module) in enumerate(zip(checked_seeds, modules, strict=True), start=1):
        if progress:
            print(f"Run {number} of {len(modules)}, with seed {seed}.", file=sys.stderr)
        runs.append(pretrain(prior, network=module, seed=seed, progress=progress, **options))
    return runs


def _checked(seeds: object) -> list[int]:
    if isinstance(seeds, str) or not isinstance(seeds, Iterable):
        raise InputError(f"seeds must be a list with one seed for each run, such as [0, 1, 2]; not {seeds!r}.")
    checked = [whole_number("Each seed", seed, 0, MAX_SEED) for seed in seeds]
    if not checked:
        raise InputError("The list of seeds is empty. Give one for each run, such as [0, 1, 2].")
    if len(set(checked)) < len(checked):
        raise InputError(f"The seeds {checked} hold one twice, which would give the same run twice. Make them differ.")
    return checked


def _module_for(network: Any, seed: int) -> Any:
    """The module for one run, or None for pfnviz's own network."""
    if network is None:
        return None
    if isinstance(network, Transformer):
        return deepcopy(network)  # `pretrain` draws its weights from the seed
    if isinstance(network, torch.nn.Module):
        raise InputError(
            "All runs would start from this module's weights, and so vary less than real repeats. "
            f"Pass what builds it, as in network=lambda: {type(network).__name__}(...)."
        )
    if not callable(network):
        raise InputError(f"network must be a pfnviz.Transformer, or a function that builds a module; not {network!r}.")
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        module = network()
    if not isinstance(module, torch.nn.Module):
        raise InputError(f"The function given as network must return a torch module, not {module!r}.")
    return module


def _check_apart(modules: list[Any]) -> None:
    """Training is in place, so a run would go on from an earlier one whose weights it shares."""
    own = [module for module in modules if module is not None]
    weights = [id(each) for module in own for each in module.parameters() if each.requires_grad]
    if len(set(weights)) < len(weights):
        raise InputError("The modules of two runs share weights. The function must build a new module at every call.")
