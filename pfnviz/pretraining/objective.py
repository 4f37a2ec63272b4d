"""Objective (4) of section 2.3: the log likelihood of held-out labels, on data sets drawn from the prior.

    Σ_j log q(Y_j | X_j, D_j)

Each data set D_j has its own draw p from the prior, and its size comes from the size prior.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.nn import functional

from pfnviz.priors.base import Prior
from pfnviz.priors.sizes import draw_size
from pfnviz.truths.responses import responses

_FEWEST_QUERIES = 24
_MOST_QUERIES = 128

_LOCAL_QUERIES = 8
_QUERY_REACH = 0.2  # A local query lies at most this share of the way from the centre to one of the rows.
_LARGEST_POOL = 16  # A neighbourhood of n rows is cut from up to this many times n rows.
_WIDE_SHARE = 0.2  # This share of the neighbourhoods may have any number of features.
_NARROW_D = 8  # The others have at most this many.


@dataclass(frozen=True)
class Batch:
    """B data sets of n rows, each with m queries."""

    x: Tensor  # [B, n, d]
    y: Tensor  # [B, n]
    query: Tensor  # [B, m, d]
    target: Tensor  # [B, m]: the mean of Y at the queries under the drawn p, which for labels is P(Y=1)
    noise: float | None = None  # the standard deviation of a real response around its mean

    @classmethod
    def from_arrays(
        cls, *, x: ArrayLike, y: ArrayLike, query: ArrayLike, target: ArrayLike, noise: float | None
    ) -> "Batch":
        return cls(_as_tensor(x), _as_tensor(y), _as_tensor(query), _as_tensor(target), noise)

    def to(self, device: str) -> "Batch":
        return Batch(self.x.to(device), self.y.to(device), self.query.to(device), self.target.to(device), self.noise)

    def padded(self, features: int) -> "Batch":
        """The same batch with zero columns, so that it has that many features."""
        padding = (0, features - self.x.shape[-1])
        return replace(self, x=functional.pad(self.x, padding), query=functional.pad(self.query, padding))

    @classmethod
    def concatenate(cls, batches: Sequence["Batch"]) -> "Batch":
        return cls(
            x=torch.cat([batch.x for batch in batches]),
            y=torch.cat([batch.y for batch in batches]),
            query=torch.cat([batch.query for batch in batches]),
            target=torch.cat([batch.target for batch in batches]),
            noise=batches[0].noise,
        )


def _as_tensor(values: ArrayLike) -> Tensor:
    return torch.tensor(values, dtype=torch.float32)


def draw_batch(rng: np.random.Generator, prior: Prior, *, features: int, largest: int, rows: int) -> Batch:
    """Draw data sets of one random size up to `largest`, with about `rows` rows and queries in all."""
    n = draw_size(rng, largest)
    m = int(np.clip(n // 2, _FEWEST_QUERIES, _MOST_QUERIES))
    datasets = max(1, round(rows / (n + m)))
    x, p1 = prior.batch(rng, datasets, n + m, prior.fixed_d or features)
    y = responses(p1[:, :n], prior.response_noise, rng.random((datasets, n)))
    return Batch.from_arrays(x=x[:, :n], y=y, query=x[:, n:], target=p1[:, n:], noise=prior.response_noise)


def draw_neighbourhoods(rng: np.random.Generator, prior: Prior, *, features: int, largest: int, rows: int) -> Batch:
    """Draw a batch as `draw_batch` does, but of the data sets that a localized network sees (section 6.4)."""
    n = draw_size(rng, largest)
    datasets = max(1, round(rows / (n + _LOCAL_QUERIES)))
    return Batch.concatenate([_draw_neighbourhood(rng, prior, features, n) for _ in range(datasets)])


def _draw_neighbourhood(rng: np.random.Generator, prior: Prior, features: int, n: int) -> Batch:
    """Draw a batch of one data set: the n rows nearest to a random centre, out of a larger pool.

    The queries are the centre and a few points close to it. Zero columns pad the data set to `features`.
    """
    is_wide = rng.random() < _WIDE_SHARE
    largest_d = features if is_wide else min(features, _NARROW_D)
    d = prior.fixed_d or int(rng.integers(1, largest_d + 1))
    draw = prior.draw(rng, d)

    pool_size = round(n * _LARGEST_POOL ** rng.random())
    points = draw.draw_features(rng, 1 + pool_size)
    centre = points[:1]
    pool = points[1:]
    nearest = np.argsort(np.linalg.norm(pool - centre, axis=1))[:n]
    x = pool[nearest]

    towards = rng.choice(x, _LOCAL_QUERIES)
    shares = np.linspace(0, _QUERY_REACH, _LOCAL_QUERIES)[:, None]
    query = centre + shares * (towards - centre)
    y = responses(draw.p1(x), prior.response_noise, rng.random(n))

    padding = ((0, 0), (0, features - d))
    return Batch.from_arrays(
        x=np.pad(x, padding)[None],
        y=y[None],
        query=np.pad(query, padding)[None],
        target=draw.p1(query)[None],
        noise=prior.response_noise,
    )


def log_loss(network: nn.Module, batch: Batch) -> Tensor:
    """Return minus objective (4), as a mean over the queries."""
    return loss_of(network(batch.x, batch.y, batch.query), batch)


def loss_of(output: Tensor, batch: Batch) -> Tensor:
    """The log loss of logits [B, m], or for real responses of means and log standard deviations [B, m, 2].

    The loss at a query is averaged over its Y exactly, which leaves the expectation the same and lowers the noise.
    """
    target = batch.target.to(output.dtype)
    if batch.noise is None:
        return functional.binary_cross_entropy_with_logits(output, target)
    mean, log_sd = output.unbind(-1)
    squared_error = (mean - target) ** 2 + batch.noise**2
    return (log_sd + squared_error * torch.exp(-2 * log_sd) / 2).mean() + math.log(2 * math.pi) / 2
