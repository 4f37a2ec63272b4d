"""A PFN for two classes or a real response: one token per row, no positions, plain softmax attention over the context.

In the shapes, t counts tokens: the n rows of the context, followed by the m queries.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from pfnviz.errors import InputError
from pfnviz.networks.linear import Linear
from pfnviz.networks.settings import CLIP, Architecture, RealArchitecture
from pfnviz.networks.tiles import weighted_means

_LEAST_SPREAD = 1e-6
_INITIAL_SIMILARITY = 1.5  # the factor on the first weights of queries and keys


def standardize(x: Tensor, query: Tensor) -> Tensor:
    """Context [B, n, d] and queries [B, m, d] as one [B, n + m, d], scaled by the context alone.

    A column that is constant in the context says nothing, and becomes zero. The arithmetic is in
    the inputs' precision, so that float64 features with a large offset keep their digits.
    """
    low = x.amin(dim=1, keepdim=True)
    high = x.amax(dim=1, keepdim=True)
    extent = torch.where(high > low, high - low, torch.inf)
    rows = (torch.cat([x, query], dim=1) - low) / extent
    spread, mean = torch.std_mean(rows[:, : x.shape[1]], dim=1, keepdim=True, correction=0)
    standardized = (rows - mean) / spread.clamp_min(_LEAST_SPREAD)
    return standardized.clamp(-CLIP, CLIP)


def clipped(x: Tensor, query: Tensor) -> Tensor:
    """Context [B, n, d] and queries [B, m, d] as one [B, n + m, d], where they are."""
    return torch.cat([x, query], dim=1).clamp(-CLIP, CLIP)


class Embedding(nn.Module):
    """Turns rows [B, t, features], their responses [B, t, 1] and `is_known` [B, t, 1] into tokens [B, t, width].

    The response is -1 for the label 0, +1 for the label 1, or a standardized real one. Both are 0 for a query.
    """

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.linear = Linear(2 * architecture.features + 2, architecture.width)
        self.expand = Linear(2 * architecture.features, architecture.hidden)
        self.reduce = Linear(architecture.hidden, architecture.width)

    def forward(self, x: Tensor, response: Tensor, is_known: Tensor) -> Tensor:
        powers = torch.cat([x, x * x / 2], dim=-1)
        curved = self.reduce(functional.gelu(self.expand(powers)))
        with_labels = torch.cat([x, x * response, 2 * response, is_known], dim=-1)
        return self.linear(with_labels) + curved


class KeysAndValues(NamedTuple):
    """All that one layer's attention reads of the context. Each is [B, heads, n, width / heads]."""

    key: Tensor
    value: Tensor


class Attention(nn.Module):
    """Tokens [B, t, width] attend to context tokens [B, n, width]. No t-by-n matrix is kept."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.heads = architecture.heads
        self.query = Linear(architecture.width, architecture.width, bias=False)
        self.key = Linear(architecture.width, architecture.width, bias=False)
        self.value = Linear(architecture.width, architecture.width, bias=False)
        self.output = Linear(architecture.width, architecture.width, bias=False)

    def _split_heads(self, tokens: Tensor) -> Tensor:
        """[B, t, width] as [B, heads, t, width / heads]."""
        return tokens.unflatten(-1, (self.heads, -1)).transpose(1, 2)

    def read(self, context: Tensor) -> KeysAndValues:
        return KeysAndValues(self._split_heads(self.key(context)), self._split_heads(self.value(context)))

    def scores(self, tokens: Tensor, key: Tensor, sharpness: float = 1.0) -> Tensor:
        """What goes into the softmax, as [B, heads, t, n]."""
        query = self._split_heads(self.query(tokens))
        scale = sharpness / query.shape[-1] ** 0.5
        return query @ key.mT * scale

    def join(self, means: Tensor) -> Tensor:
        """The heads' weighted means [B, heads, t, width / heads], as what is added to the tokens [B, t, width]."""
        return self.output(means.transpose(1, 2).flatten(2))

    def forward(self, tokens: Tensor, context: KeysAndValues, sharpness: float = 1.0) -> Tensor:
        query = self._split_heads(self.query(tokens))
        scale = sharpness / query.shape[-1] ** 0.5
        return self.join(weighted_means(query, context.key, context.value, scale))


class Block(nn.Module):
    """Attention, and then a gated feed-forward step. Each reads normalized tokens, and adds to the tokens."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(architecture.width)
        self.attention = Attention(architecture)
        self.feed_norm = nn.LayerNorm(architecture.width)
        self.gate = Linear(architecture.width, architecture.hidden, bias=False)
        self.expand = Linear(architecture.width, architecture.hidden, bias=False)
        self.reduce = Linear(architecture.hidden, architecture.width, bias=False)

    def feed_forward(self, tokens: Tensor) -> Tensor:
        normed = self.feed_norm(tokens)
        hidden = functional.silu(self.gate(normed)) * self.expand(normed)  # [B, t, hidden]
        return tokens + self.reduce(hidden)

    def forward(self, tokens: Tensor, n: int, first: int, sharpness: float) -> tuple[Tensor, KeysAndValues]:
        """The updated tokens from position `first` on, and what they read. The first n tokens are the context."""
        normed = self.attention_norm(tokens)
        context = self.attention.read(normed[:, :n])
        tokens = tokens[:, first:] + self.attention(normed[:, first:], context, sharpness)
        return self.feed_forward(tokens), context

    def answer(self, queries: Tensor, context: KeysAndValues, sharpness: float) -> Tensor:
        """The updated tokens of queries, from a context that has been read before."""
        return self.feed_forward(queries + self.attention(self.attention_norm(queries), context, sharpness))


class Transformer(nn.Module):
    """Gives the logit of P(Y=1) as [B, m], from x [B, n, d], y [B, n] and `query` [B, m, d]. It needs n >= 1.

    With a `RealArchitecture` it gives the mean and the log standard deviation of a normal distribution, [B, m, 2].

    The inputs may be on any device, as the network moves them to its own. `sharpness` multiplies every
    attention score.
    """

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.embedding = Embedding(architecture)
        self.blocks = nn.ModuleList(Block(architecture) for _ in range(architecture.layers))
        self.norm = nn.LayerNorm(architecture.width)
        self.head = nn.Linear(architecture.width, 2 if isinstance(architecture, RealArchitecture) else 1)
        self.anchor = nn.Parameter(torch.empty(1, 1, architecture.width)) if architecture.absolute else None

    @classmethod
    def blank(cls, architecture: Architecture) -> "Transformer":
        """A network whose weights are not set yet. Building it draws no random number."""
        with torch.device("meta"):
            network = cls(architecture)
        # `to_empty` does the same, but its first call imports most of a second's worth of torch's compiler.
        unset = {name: torch.empty(weights.shape) for name, weights in network.state_dict().items()}
        network.load_state_dict(unset, assign=True)
        return network

    @classmethod
    def initial(cls, architecture: Architecture, seed: int) -> "Transformer":
        """Random weights. Keys start equal to queries, so attention starts as a similarity."""
        network = cls.blank(architecture)
        generator = torch.Generator().manual_seed(seed)
        for module in network.modules():
            if isinstance(module, nn.LayerNorm):
                module.reset_parameters()
            elif isinstance(module, nn.Linear):
                bound = module.in_features**-0.5
                for weights in module.parameters():
                    nn.init.uniform_(weights, -bound, bound, generator=generator)
        for module in network.modules():
            if isinstance(module, Attention):
                module.query.weight.data.mul_(_INITIAL_SIMILARITY)
                module.key.weight.data.copy_(module.query.weight.data)
        if network.anchor is not None:
            nn.init.normal_(network.anchor, generator=generator)
        return network

    @property
    def layers(self) -> list[Block]:
        return list(cast(Iterable[Block], self.blocks))

    def rows(self, x: Tensor, query: Tensor) -> Tensor:
        """The rows and then the queries as the network sees them, [B, n + m, features]."""
        if x.shape[2] > self.architecture.features:
            most = self.architecture.features
            raise InputError(f"The network takes at most {most} features, not {x.shape[2]}. Build it with more.")
        rows = clipped(x, query) if self.architecture.absolute else standardize(x, query)
        rows = rows.to(self.head.weight)  # the network's device and precision
        unused_features = self.architecture.features - x.shape[2]
        return functional.pad(rows, (0, unused_features))

    def tokens(self, rows: Tensor, y: Tensor) -> Tensor:
        """The first tokens [B, t, width]: the anchor if there is one, then the rows, and then the queries."""
        if isinstance(self.architecture, RealArchitecture):
            known = ((y - self.architecture.centre) / self.architecture.spread).to(rows)
        else:
            known = 2 * y.to(rows) - 1
        queries = (0, rows.shape[1] - y.shape[1])
        response = functional.pad(known, queries)  # [B, n + m]
        is_known = functional.pad(torch.ones_like(known), queries)
        tokens = self.embedding(rows, response[..., None], is_known[..., None])
        if self.anchor is None:
            return tokens
        return torch.cat([self.anchor.expand(len(rows), -1, -1), tokens], dim=1)

    def read_out(self, queries: Tensor) -> Tensor:
        """The logits [B, m], or the normal distributions [B, m, 2], for the queries' tokens [B, m, width]."""
        output = self.head(self.norm(queries))
        if not isinstance(self.architecture, RealArchitecture):
            return output[..., 0]
        mean = self.architecture.centre + self.architecture.spread * output[..., 0]
        log_sd = math.log(self.architecture.spread) + output[..., 1]
        return torch.stack([mean, log_sd], dim=-1)

    def attention(self, x: Tensor, y: Tensor, query: Tensor, sharpness: float = 1.0) -> Tensor:
        """The queries' weights on the data rows, as [B, layers, heads, m, n]."""
        queries = self._query_tokens(x, query)
        layers = []
        for block, context in zip(self.layers, self.read(x, y, sharpness), strict=True):
            weights = block.attention.scores(block.attention_norm(queries), context.key, sharpness).softmax(-1)
            layers.append(weights[..., -x.shape[1] :])  # without the anchor
            queries = block.answer(queries, context, sharpness)
        return torch.stack(layers, dim=1)

    def forward(self, x: Tensor, y: Tensor, query: Tensor, sharpness: float = 1.0) -> Tensor:
        tokens = self.tokens(self.rows(x, query), y)
        context_length = tokens.shape[1] - query.shape[1]
        *earlier_blocks, last_block = self.layers
        for block in earlier_blocks:
            tokens, _ = block(tokens, context_length, 0, sharpness)
        # Nothing reads the context after the last block, so that block updates only the queries.
        queries, _ = last_block(tokens, context_length, context_length, sharpness)  # [B, m, width]
        return self.read_out(queries)

    def read(self, x: Tensor, y: Tensor, sharpness: float = 1.0) -> list[KeysAndValues]:
        """The first half of `forward`: each layer's keys and values. No query has a part in them."""
        tokens = self.tokens(self.rows(x, x[:, :0]), y)
        *earlier_blocks, last_block = self.layers
        layers = []
        for block in earlier_blocks:
            tokens, context = block(tokens, tokens.shape[1], 0, sharpness)
            layers.append(context)
        return [*layers, last_block.attention.read(last_block.attention_norm(tokens))]

    def answer(self, x: Tensor, layers: list[KeysAndValues], query: Tensor, sharpness: float = 1.0) -> Tensor:
        """The second half of `forward`: the logits [B, m], from what `read` gave. x only scales the queries."""
        queries = self._query_tokens(x, query)
        for block, context in zip(self.layers, layers, strict=True):
            queries = block.answer(queries, context, sharpness)
        return self.read_out(queries)

    def _query_tokens(self, x: Tensor, query: Tensor) -> Tensor:
        rows = self.rows(x, query)[:, x.shape[1] :]
        unknown = torch.zeros_like(rows[..., :1])
        return self.embedding(rows, unknown, unknown)
