"""Objective (4): the log loss of held-out labels, on data sets drawn from the prior."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pfnviz.priors.base import Prior
from pfnviz.priors.sizes import draw_size

_LOCAL_QUERIES = 8


@dataclass(frozen=True)
class Batch:
    x: Tensor  # [B, n, d]
    y: Tensor  # [B, n]
    query: Tensor  # [B, m, d]
    target: Tensor  # [B, m]: P(Y=1 | query) under the drawn p


def draw_batch(rng: np.random.Generator, prior: Prior, *, features: int, largest: int, rows: int) -> Batch:
    """Data sets of one random size, about `rows` rows in all, each from its own draw of `prior`."""
    n = draw_size(rng, largest)
    m = int(np.clip(n // 2, 24, 128))
    x, p1 = prior.batch(rng, max(1, round(rows / (n + m))), n + m, features)
    y = rng.random((len(x), n)) < p1[:, :n]
    return Batch(*(torch.tensor(part, dtype=torch.float32) for part in (x[:, :n], y, x[:, n:], p1[:, n:])))


def draw_neighbourhoods(rng: np.random.Generator, prior: Prior, *, features: int, largest: int, rows: int) -> Batch:
    """As `draw_batch`, but each data set is the n rows nearest to a random point, out of up to 16 times as many.

    The queries are that point and a few others close to it.
    """
    n, tasks = draw_size(rng, largest), []
    for _ in range(max(1, round(rows / (n + _LOCAL_QUERIES)))):
        d = int(rng.integers(1, features + 1) if rng.random() < 0.2 else rng.integers(1, min(features, 8) + 1))
        draw = prior.draw(rng, d)
        centre, pool = np.split(draw.draw_features(rng, 1 + round(n * 16 ** rng.random())), [1])
        x = pool[np.argsort(np.linalg.norm(pool - centre, axis=1))[:n]]
        query = centre + np.linspace(0, 0.2, _LOCAL_QUERIES)[:, None] * (rng.choice(x, _LOCAL_QUERIES) - centre)
        padding = ((0, 0), (0, features - d))
        tasks.append((np.pad(x, padding), rng.random(n) < draw.p1(x), np.pad(query, padding), draw.p1(query)))
    return Batch(*(torch.tensor(np.stack(part), dtype=torch.float32) for part in zip(*tasks, strict=True)))


def log_loss(network: nn.Module, batch: Batch) -> Tensor:
    """Minus (4), per query. The label is replaced by its probability: the same mean, less noise."""
    return functional.binary_cross_entropy_with_logits(network(batch.x, batch.y, batch.query), batch.target)
