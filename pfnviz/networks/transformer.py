"""A two-class PFN: one token per row, no positions, plain softmax attention over the context."""

from collections.abc import Iterable
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from pfnviz.networks.settings import Architecture

_CLIP = 6.0  # in standard deviations of the context


def standardize(x: Tensor, query: Tensor) -> Tensor:
    """Context [B, n, d] and queries [B, m, d] as one [B, n + m, d], scaled by the context alone.

    A column that is constant in the context says nothing, and becomes zero. The arithmetic is in
    the inputs' precision, so that float64 features with a large offset keep their digits.
    """
    low, high = x.aminmax(dim=1, keepdim=True)
    rows = (torch.cat([x, query], dim=1) - low) / torch.where(high > low, high - low, torch.inf)
    spread, mean = torch.std_mean(rows[:, : x.shape[1]], dim=1, keepdim=True, correction=0)
    return ((rows - mean) / spread.clamp_min(1e-6)).clamp(-_CLIP, _CLIP)


class Embedding(nn.Module):
    """Rows [B, t, features] and their signs [B, t, 1] (label -1 or +1; 0 for a query) to tokens."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.linear = nn.Linear(2 * shape.features + 2, shape.width)
        self.expand = nn.Linear(2 * shape.features, shape.hidden)
        self.reduce = nn.Linear(shape.hidden, shape.width)

    def forward(self, x: Tensor, sign: Tensor) -> Tensor:
        curved = self.reduce(functional.gelu(self.expand(torch.cat([x, x * x / 2], dim=-1))))
        return self.linear(torch.cat([x, x * sign, 2 * sign, sign.abs()], dim=-1)) + curved


class Attention(nn.Module):
    """Tokens [B, t, width] attend to context tokens [B, n, width]. No t-by-n matrix is kept."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.heads = shape.heads
        self.query, self.key, self.value, self.output = (
            nn.Linear(shape.width, shape.width, bias=False) for _ in range(4)
        )

    def _split(self, tokens: Tensor) -> Tensor:
        return tokens.unflatten(-1, (self.heads, -1)).transpose(1, 2)  # [B, heads, rows, width / heads]

    def weights(self, tokens: Tensor, context: Tensor, sharpness: float = 1.0) -> Tensor:
        """The softmax weights [B, heads, t, n] that `forward` applies."""
        query, key = self._split(self.query(tokens)), self._split(self.key(context))
        return (query @ key.mT * (sharpness / query.shape[-1] ** 0.5)).softmax(-1)

    def forward(self, tokens: Tensor, context: Tensor, sharpness: float = 1.0) -> Tensor:
        query, key, value = map(self._split, (self.query(tokens), self.key(context), self.value(context)))
        mixed = functional.scaled_dot_product_attention(query, key, value, scale=sharpness / query.shape[-1] ** 0.5)
        return self.output(mixed.transpose(1, 2).flatten(2))


class Block(nn.Module):
    """Attention, then a gated feed-forward step; both pre-norm and residual."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(shape.width)
        self.attention = Attention(shape)
        self.feed_norm = nn.LayerNorm(shape.width)
        self.gate = nn.Linear(shape.width, shape.hidden, bias=False)
        self.expand = nn.Linear(shape.width, shape.hidden, bias=False)
        self.reduce = nn.Linear(shape.hidden, shape.width, bias=False)

    def forward(self, tokens: Tensor, n: int, first: int, sharpness: float) -> Tensor:
        """The updated tokens from position `first` on. The first n tokens are the context."""
        normed = self.attention_norm(tokens)
        tokens = tokens[:, first:] + self.attention(normed[:, first:], normed[:, :n], sharpness)
        normed = self.feed_norm(tokens)
        return tokens + self.reduce(functional.silu(self.gate(normed)) * self.expand(normed))


class Transformer(nn.Module):
    """(x [B, n, d], y [B, n], query [B, m, d]) -> the logit of P(Y=1), [B, m]. Needs n >= 1.

    `sharpness` multiplies every attention score.
    """

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = Embedding(shape)
        self.blocks = nn.ModuleList(Block(shape) for _ in range(shape.layers))
        self.norm = nn.LayerNorm(shape.width)
        self.head = nn.Linear(shape.width, 1)
        self.anchor = nn.Parameter(torch.empty(1, 1, shape.width)) if shape.absolute else None

    @classmethod
    def blank(cls, shape: Architecture) -> "Transformer":
        """A network whose weights are not set yet. Building it draws no random number."""
        with torch.device("meta"):
            network = cls(shape)
        return network.to_empty(device="cpu")

    @classmethod
    def initial(cls, shape: Architecture, seed: int) -> "Transformer":
        """Random weights. Keys start equal to queries, so attention starts as a similarity."""
        network, generator = cls.blank(shape), torch.Generator().manual_seed(seed)
        for module in network.modules():
            if isinstance(module, nn.LayerNorm):
                module.reset_parameters()
            elif isinstance(module, nn.Linear):
                for weights in module.parameters():
                    bound = module.in_features**-0.5
                    nn.init.uniform_(weights, -bound, bound, generator=generator)
        for module in network.modules():
            if isinstance(module, Attention):
                module.key.weight.data.copy_(module.query.weight.data.mul_(1.5))
        if network.anchor is not None:
            nn.init.normal_(network.anchor, generator=generator)
        return network

    def _tokens(self, x: Tensor, y: Tensor, query: Tensor) -> Tensor:
        """[B, context + m, width], the queries last."""
        rows = torch.cat([x, query], dim=1).clamp(-_CLIP, _CLIP) if self.shape.absolute else standardize(x, query)
        rows = rows.to(self.head.weight)
        sign = functional.pad(2 * y.to(rows) - 1, (0, query.shape[1]))
        tokens = self.embedding(functional.pad(rows, (0, self.shape.features - x.shape[2])), sign[..., None])
        return tokens if self.anchor is None else torch.cat([self.anchor.expand(len(x), -1, -1), tokens], dim=1)

    def attention(self, x: Tensor, y: Tensor, query: Tensor, sharpness: float = 1.0) -> Tensor:
        """The queries' weights on the data rows, [B, layers, heads, m, n]."""
        tokens, n, layers = self._tokens(x, y, query), x.shape[1] + self.shape.absolute, []
        for block in cast(Iterable[Block], self.blocks):
            normed = block.attention_norm(tokens)
            layers.append(block.attention.weights(normed[:, n:], normed[:, :n], sharpness)[..., -x.shape[1] :])
            tokens = block(tokens, n, 0, sharpness)
        return torch.stack(layers, dim=1)

    def forward(self, x: Tensor, y: Tensor, query: Tensor, sharpness: float = 1.0) -> Tensor:
        tokens, n = self._tokens(x, y, query), x.shape[1] + self.shape.absolute
        for layer, block in enumerate(self.blocks, start=1):
            # Nothing reads the context after the last layer, so there only queries are updated.
            tokens = block(tokens, n, n if layer == len(self.blocks) else 0, sharpness)
        return self.head(self.norm(tokens))[..., 0]
