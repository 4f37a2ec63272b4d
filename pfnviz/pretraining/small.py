"""The small networks that ship with the package. `python -m pfnviz.pretraining.small` trains any that is missing."""

import json
from dataclasses import asdict, replace
from itertools import product

import numpy as np
from joblib import Parallel, delayed

from pfnviz import outputs
from pfnviz.networks import one_layer
from pfnviz.predictors.small_pfn import REAL_PRIOR, SMALL_PRIORS, small_path
from pfnviz.pretraining.loop import pretrain
from pfnviz.pretraining.one_layer import pretrain_one_layer
from pfnviz.pretraining.recipe import SMALL, SMALL_REAL

# Beside the standard network, one has a short size prior and one has too little capacity (section 4).
VARIANTS = {
    "standard": SMALL,
    "short": replace(SMALL, max_size=8),
    "narrow": replace(SMALL, architecture=replace(SMALL.architecture, width=4, heads=1, layers=1, hidden=4)),
}
ONE_LAYER = {"prior": "gp(length=1.5)", "steps": 3000, "max_size": 256, "seed": 0}
_PROCESSES = 2


def _write_one_layer_networks() -> None:
    """Train a network of section 6.3 for each dimension and number of heads, and write them all to one file."""
    outputs.check_file("The networks", one_layer.PRETRAINED)
    shapes = list(product(one_layer.PRETRAINED_DIMENSIONS, one_layer.PRETRAINED_HEADS))
    jobs = [delayed(pretrain_one_layer)(d, heads, **ONE_LAYER) for d, heads in shapes]
    trained = Parallel(_PROCESSES)(jobs)

    networks = {}
    for (d, heads), network in zip(shapes, trained, strict=True):
        networks[f"d={d}, heads={heads}"] = asdict(network)
    content = {"format": one_layer.FORMAT, "training": ONE_LAYER, "networks": networks}
    outputs.write_file("The networks", one_layer.PRETRAINED, json.dumps(content, default=np.ndarray.tolist) + "\n")


def _write_missing_small_networks() -> None:
    """Train each variant on each prior, and the network for real responses, unless its checkpoint exists."""
    recipes = {small_path(REAL_PRIOR, "standard"): SMALL_REAL}
    for prior, (variant, recipe) in product(SMALL_PRIORS, VARIANTS.items()):
        recipes[small_path(prior, variant)] = replace(recipe, prior=prior)
    missing = [path for path in recipes if not path.exists()]
    Parallel(_PROCESSES)(delayed(pretrain)(recipes[path], path, workers=1, report=print) for path in missing)


def main() -> None:
    if not one_layer.PRETRAINED.exists():
        _write_one_layer_networks()
    _write_missing_small_networks()


if __name__ == "__main__":
    main()
