"""Attention on many rows, with its two products as convolutions (see `linear.py`). Importing this loads torch."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from pfnviz.networks.linear import padded, prefers_convolutions, product

_FEWEST = 700  # tokens, and rows; with fewer, torch's own attention is as fast
_TILE_TOKENS = 1024  # the scores of one tile stay in the processor's cache
_TILE_ROWS = 256
_SAFE_TOTALS = (1e-20, 1e30)  # of exp(score); between these, no term that matters is beyond the range of float32


def weighted_means(query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
    """softmax(scale * query @ key.T) @ value as [B, heads, t, e], for `key` and `value` [B, heads, n, e]."""
    if not prefers_convolutions(query) or min(query.shape[2], key.shape[2]) < _FEWEST:
        return functional.scaled_dot_product_attention(query, key, value, scale=scale)
    heads = zip(query.flatten(0, 1), key.flatten(0, 1), value.flatten(0, 1), strict=True)
    return torch.stack([_one_head(*head, scale) for head in heads]).unflatten(0, query.shape[:2])


def _one_head(query: Tensor, key: Tensor, value: Tensor, scale: float) -> Tensor:
    """Σ_i exp(score_i) value_i / Σ_i exp(score_i) as [t, e], summed over tiles of rows.

    A softmax first takes off the largest score, which costs a pass over them. Here the few tokens that need that,
    as their sum is extreme, are computed again by torch.
    """
    keys = padded(key * (scale / math.log(2)), _TILE_ROWS).split(_TILE_ROWS)  # exp2 is quicker than exp
    values = [tile.T.contiguous() for tile in padded(value, _TILE_ROWS).split(_TILE_ROWS)]
    padding = torch.arange(len(keys) * _TILE_ROWS) >= len(key)
    biases = torch.where(padding, -torch.inf, 0.0).to(key).split(_TILE_ROWS)

    tokens = padded(query)
    sums = tokens.new_zeros(len(tokens), value.shape[1])
    totals = tokens.new_zeros(len(tokens))
    for start in range(0, len(tokens), _TILE_TOKENS):
        part = slice(start, start + _TILE_TOKENS)
        for tile_keys, tile_values, bias in zip(keys, values, biases, strict=True):
            weights = product(tokens[part], tile_keys, bias).exp2_()  # [tokens, rows] of one tile
            totals[part].add_(weights.sum(-1))
            sums[part].add_(product(weights, tile_values))

    totals = totals[: len(query)]
    means = sums[: len(query)] / totals[:, None]
    extreme = ~((totals > _SAFE_TOTALS[0]) & (totals < _SAFE_TOTALS[1]))
    if extreme.any():
        means[extreme] = functional.scaled_dot_product_attention(
            query[extreme][None, None], key[None, None], value[None, None], scale=scale
        )[0, 0]
    return means
