"""The small networks that ship with the package. `python -m pfnviz.pretraining.small` trains any that is missing."""

import json
from dataclasses import asdict, replace

import numpy as np
import torch
from joblib import Parallel, delayed
from torch.nn import functional

from pfnviz.engine.seeds import stream
from pfnviz.networks import one_layer
from pfnviz.networks.one_layer import OneLayer
from pfnviz.predictors.small_pfn import SMALL_PRIORS, small_path
from pfnviz.pretraining.loop import pretrain
from pfnviz.pretraining.objective import draw_batch
from pfnviz.pretraining.recipe import SMALL, Recipe
from pfnviz.priors import as_prior

VARIANTS = {
    "standard": SMALL,
    "short": replace(SMALL, max_size=8),
    "narrow": replace(SMALL, architecture=replace(SMALL.architecture, width=4, heads=1, layers=1, hidden=4)),
}
_STARTS = 6
ONE_LAYER = {"prior": "gp(length=1.5)", "steps": 3000, "max_size": 256, "seed": 0}


def pretrain_one_layer(d: int, heads: int, *, prior: str, steps: int, max_size: int, seed: int) -> OneLayer:
    """Few heads often end in a poor optimum, so they get the best of several starts, by the loss on the prior."""
    starts = range(seed, seed + max(1, _STARTS // heads**2))
    return min((_descend(d, heads, prior, steps, max_size, seed, start) for start in starts), key=lambda run: run[0])[1]


def _descend(
    d: int, heads: int, prior: str, steps: int, max_size: int, seed: int, start: int
) -> tuple[float, OneLayer]:
    """Objective (4) for the network of section 6.3, by Adam; and the loss on the last tenth of the batches."""
    first, losses = asdict(OneLayer.random(d, heads, start)), []
    weights = {name: torch.tensor(value, dtype=torch.float32, requires_grad=True) for name, value in first.items()}
    network, optimizer = OneLayer(**weights), torch.optim.Adam(weights.values())
    schedule = Recipe(steps=steps, learning_rate=0.03)
    for step in range(steps):
        batch = draw_batch(stream(seed, "prior", step), as_prior(prior), features=d, largest=max_size, rows=1024)
        rows, v = torch.cat([batch.y[..., None], batch.x], -1), functional.pad(batch.query, (1, 0))
        logits = network.logits(v, network.means(rows, v))
        optimizer.zero_grad()
        loss = functional.binary_cross_entropy_with_logits(logits[..., 1] - logits[..., 0], batch.target)
        loss.backward()
        losses.append(loss.item())
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.param_groups[0]["lr"] = schedule.rate(step)
        optimizer.step()
    trained = {name: np.round(value.detach().double().numpy(), 5) for name, value in weights.items()}
    return float(np.mean(losses[-max(1, steps // 10) :])), OneLayer(**trained)


def main() -> None:
    if not one_layer.PRETRAINED.exists():
        shapes = [(d, heads) for d in one_layer.PRETRAINED_DIMENSIONS for heads in one_layer.PRETRAINED_HEADS]
        trained = Parallel(2)(delayed(pretrain_one_layer)(*shape, **ONE_LAYER) for shape in shapes)
        networks = {f"d={d}, heads={heads}": asdict(net) for (d, heads), net in zip(shapes, trained, strict=True)}
        content = {"format": one_layer.FORMAT, "training": ONE_LAYER, "networks": networks}
        one_layer.PRETRAINED.write_text(json.dumps(content, default=np.ndarray.tolist) + "\n")
    Parallel(2)(
        delayed(pretrain)(replace(recipe, prior=prior), path, workers=1, report=print)
        for prior in SMALL_PRIORS
        for variant, recipe in VARIANTS.items()
        if not (path := small_path(prior, variant)).exists()
    )


if __name__ == "__main__":
    main()
