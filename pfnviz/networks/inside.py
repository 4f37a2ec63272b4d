"""Every step of one pass of a `Transformer`, for a reader who wants to watch it. Importing this loads torch."""

from dataclasses import dataclass

import torch
from torch import Tensor

from pfnviz.arrays import Floats, Integers
from pfnviz.networks.transformer import Transformer


@dataclass(frozen=True)
class Inside:
    """One pass over one data set of n rows, with m queries. The heads' arithmetic is that of the first query.

        scores[i] = sharpness * query_vector · keys[i] / sqrt(e)
        weights = softmax(scores)
        mean = Σ_i weights[i] values[i]

    e is the width of a head. A network that was trained on absolute positions has one learned token in its context,
    which then follows the rows as entry n + 1 of every axis that is marked n.
    """

    row_tokens: Floats  # [1 + layers, n, width]: before the first layer, and after each
    query_tokens: Floats  # [1 + layers, m, width]
    guesses: Floats  # [layers, m]: P(Y=1) if the last norm and the read-out came after this layer
    query_vectors: Floats  # [layers, heads, e]
    keys: Floats  # [layers, heads, n, e]
    scores: Floats  # [layers, heads, n]
    weights: Floats  # [layers, heads, n]
    values: Floats  # [layers, heads, n, e]
    means: Floats  # [layers, heads, e]


@torch.inference_mode()
def look_inside(network: Transformer, x: Floats, y: Integers, query: Floats, sharpness: float = 1.0) -> Inside:
    """The pass over x [n, d], y [n] and `query` [m, d], with n and m of at least 1.

    A prediction does not update the rows' tokens in the last layer, as nothing reads them. Here they are updated.
    """
    tokens = network.tokens(network.rows(_batch(x), _batch(query)), _batch(y))
    context_length = tokens.shape[1] - len(query)
    all_tokens = [tokens]
    heads = []
    for block in network.layers:
        first_query = block.attention_norm(tokens[:, context_length, None])  # [1, 1, width]
        tokens, context = block(tokens, context_length, 0, sharpness)
        all_tokens.append(tokens)
        query_vector = block.attention.query(first_query).reshape(1, block.attention.heads, -1)
        heads.append((query_vector, *context, block.attention.scores(first_query, context.key, sharpness)[:, :, 0]))

    tokens = torch.cat(all_tokens)  # [1 + layers, t, width]
    query_vectors, keys, values, scores = (torch.cat(layers) for layers in zip(*heads, strict=True))
    weights = scores.softmax(-1)
    anchor_last = torch.arange(context_length).roll(len(x) - context_length)
    return Inside(
        row_tokens=_array(tokens[:, anchor_last]),
        query_tokens=_array(tokens[:, context_length:]),
        guesses=_array(network.read_out(tokens[1:, context_length:]).double().sigmoid()),
        query_vectors=_array(query_vectors),
        keys=_array(keys[:, :, anchor_last]),
        scores=_array(scores[:, :, anchor_last]),
        weights=_array(weights[:, :, anchor_last]),
        values=_array(values[:, :, anchor_last]),
        means=_array((weights[..., None] * values).sum(-2)),
    )


def _batch(array: Floats | Integers) -> Tensor:
    return torch.from_numpy(array[None].copy())


def _array(tensor: Tensor) -> Floats:
    return tensor.double().cpu().numpy()
