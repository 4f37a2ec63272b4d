"""`pfnviz.Transformer`: the bundled architecture, with attention scores that a user may alter.

Importing this loads torch. In the shapes, t counts the tokens that attend, and n the rows that they attend to.
"""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from pfnviz.engine.cancel import blocks
from pfnviz.errors import InputError
from pfnviz.networks import checkpoint, own_module, transformer
from pfnviz.networks import scores as own_scores
from pfnviz.networks.scores import Scores
from pfnviz.networks.settings import Architecture, RealArchitecture, architecture_of

_BLOCK_SCORES = 2**20  # the most scores that are computed at once
_SCALE = "response_scale"  # in a `state_dict` for real responses: their centre and their spread


class Transformer(transformer.Transformer):
    """The bundled network's architecture, untrained, as a torch module for `pretrain(network=...)` and `Network`.

    It takes up to `features` columns. The other sizes and `absolute` are those of `pretrain`.

    `scores` is a function or a module `f(scores[B, heads, t, n], rows[B, t, d], context[B, n, d])`. Every layer calls
    it, and puts what it returns into the softmax. `context` holds the features of the n rows, and `rows` those of the
    t tokens that attend to them, which may be any of the rows and queries. Both are as the network sees them:
    standardized unless `absolute`, and padded with zeros to d = `features`. A module is trained with the network.

    Until the weights are changed, `pretrain` draws them from its own `seed`. So twins start alike.

    A new one predicts labels. Pre-training on a prior with `noise` turns it into a network for real responses, and so
    does loading the `state_dict` of such a network.
    """

    def __init__(
        self,
        *,
        features: int = Architecture.features,
        width: int = Architecture.width,
        layers: int = Architecture.layers,
        heads: int = Architecture.heads,
        hidden: int = Architecture.hidden,
        absolute: bool = Architecture.absolute,
        scores: Scores | None = None,
    ) -> None:
        architecture = Architecture(features, width, layers, heads, hidden, bool(absolute))
        if scores is not None:
            own_scores.check(scores, architecture)
        with torch.device("meta"):  # so that no global random number is drawn
            super().__init__(architecture)
        self.load_state_dict(self._first_weights(seed=0), assign=True)
        self.scores = scores

    def _first_weights(self, seed: int) -> dict[str, Tensor]:
        return transformer.Transformer.initial(self.architecture, seed).state_dict()

    @property
    def is_real(self) -> bool:
        """Whether it predicts real responses, and not labels."""
        return isinstance(self.architecture, RealArchitecture)

    @property
    def is_untouched(self) -> bool:
        """Whether the weights are those that it was built with, and have not been trained, loaded or edited."""
        weights = self.state_dict()
        untouched = self._first_weights(seed=0).items()
        return all(name in weights and torch.equal(weights[name], first.to(weights[name])) for name, first in untouched)

    def reseed(self, seed: int) -> None:
        """Draw the weights from `seed`, if they are untouched."""
        if self.is_untouched:
            self.load_state_dict(self._first_weights(seed), strict=False)

    def start_on_real_responses(self, centre: float, spread: float) -> None:
        """Become a new network for real responses, which it reads as (Y - centre) / spread."""
        self._set_scale(centre, spread)
        self.load_state_dict(self._first_weights(seed=0), strict=False)

    def _set_scale(self, centre: float, spread: float) -> None:
        """A network for labels also gets the head for a normal distribution, whose weights are then to be loaded."""
        architecture = architecture_of(asdict(self.architecture) | {"centre": centre, "spread": spread})
        if not self.is_real:
            old_weights = self.head.weight
            self.head = transformer.Transformer.initial(architecture, seed=0).head.to(old_weights)
            self.head.requires_grad_(old_weights.requires_grad)
        self.architecture = architecture

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        """Torch calls this. The weights for real responses mean nothing without their scale, so it goes with them."""
        super()._save_to_state_dict(destination, prefix, keep_vars)
        if isinstance(self.architecture, RealArchitecture):
            scale = [self.architecture.centre, self.architecture.spread]
            destination[prefix + _SCALE] = torch.tensor(scale, dtype=torch.float64)

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, metadata: Any, strict: bool, missing: list[str], *others: Any
    ) -> None:
        """Torch calls this with a copy of the `state_dict`, before it loads the layers."""
        if prefix + _SCALE in state_dict:
            self._set_scale(*state_dict.pop(prefix + _SCALE).tolist())
        elif self.is_real:
            missing.append(prefix + _SCALE)
        elif len(state_dict.get(f"{prefix}head.bias", ())) > 1:  # it gives a mean and a spread
            raise InputError(
                "These weights are for real responses, and lack the responses' scale, which is in their file's header. "
                'Open the file as pfn(checkpoint="FILE").'
            )
        super()._load_from_state_dict(state_dict, prefix, metadata, strict, missing, *others)

    @property
    def title(self) -> str:
        name = type(self).__name__
        return name if self.scores is None else f"{name} with {own_scores.name_of(self.scores)}"

    def write_weights(self, path: Path, training: Mapping[str, Any]) -> None:
        """Write a new file. `pfn(checkpoint=...)` opens it only if the weights say it all, as no file holds code."""
        plain = transformer.Transformer.blank(self.architecture)
        is_plain = self.scores is None and type(self) is Transformer and _layout(self) == _layout(plain)
        if is_plain:
            plain.load_state_dict(self.state_dict(), strict=False, assign=True)  # the scale goes into the header
            checkpoint.save(path, plain, training)
        else:
            own_module.save(path, self, training)

    def forward(self, x: Tensor, y: Tensor, query: Tensor, sharpness: float = 1.0) -> Tensor:
        """The logits of Y=1 as [B, m], from x [B, n, d], y [B, n] and `query` [B, m, d].

        For real responses, it is the means and the log standard deviations, as [B, m, 2].
        """
        if self.scores is None:
            return super().forward(x, y, query, sharpness)
        return self.read_out(self._altered_pass(self.scores, x, y, query, sharpness))

    def attention(self, x: Tensor, y: Tensor, query: Tensor, sharpness: float = 1.0) -> Tensor:
        """The queries' weights on the data rows, as [B, layers, heads, m, n]."""
        if self.scores is None:
            return super().attention(x, y, query, sharpness)
        of_queries: list[Tensor] = []
        self._altered_pass(self.scores, x, y, query, sharpness, of_queries)
        return torch.cat(of_queries, dim=2).unflatten(2, (len(self.layers), -1)).transpose(1, 2)

    def _altered_pass(
        self, function: Scores, x: Tensor, y: Tensor, query: Tensor, sharpness: float, noted: list[Tensor] | None = None
    ) -> Tensor:
        """The queries' last tokens [B, m, width]. Their weights on the rows are added to `noted`, layer by layer.

        The anchor has no features, so its scores and those for it stay as they are.
        """
        n = x.shape[1]
        rows = self.rows(x, query)  # [B, n + m, features]
        tokens = self.tokens(rows, y)
        anchors = tokens.shape[1] - rows.shape[1]  # 1 or 0
        first_query = anchors + n
        for block in self.layers:
            normed = block.attention_norm(tokens)
            key, value = block.attention.read(normed[:, :first_query])
            first = first_query if block is self.layers[-1] else 0  # nothing reads the context after the last block
            means = [value[:, :, :0]]
            for part in _parts([0, anchors, first_query, tokens.shape[1]], first, key.shape[:3].numel()):
                scores = block.attention.scores(normed[:, part], key, sharpness)  # [B, heads, t, anchors + n]
                if part.start >= anchors:
                    attending = rows[:, part.start - anchors : part.stop - anchors]
                    for_rows = own_scores.altered(function, scores[..., anchors:], attending, rows[:, :n])
                    scores = torch.cat([scores[..., :anchors], for_rows], dim=-1) if anchors else for_rows
                weights = scores.softmax(-1)
                means.append(weights @ value)
                if noted is not None and part.start >= first_query:
                    noted.append(weights[..., anchors:])
            tokens = block.feed_forward(tokens[:, first:] + block.attention.join(torch.cat(means, dim=2)))
        return tokens


def _parts(edges: list[int], first: int, scores_each: int) -> Iterator[slice]:
    """The tokens from `first` on, in slices that cross none of the `edges` and whose scores fit into memory."""
    for start, stop in pairwise(edges):
        if start >= first:
            for part in blocks(stop - start, scores_each, _BLOCK_SCORES):
                yield slice(start + part.start, start + part.stop)


def _layout(module: torch.nn.Module) -> list[tuple[str, type]]:
    return [(name, type(layer)) for name, layer in module.named_modules() if name]


def altered_parts(module: torch.nn.Module) -> list[tuple[Scores, Architecture]]:
    """The function of the scores and the architecture of each `Transformer` in a user's module that has one."""
    parts = [layer for layer in module.modules() if isinstance(layer, Transformer)]
    return [(part.scores, part.architecture) for part in parts if part.scores is not None]


def trial_weights(module: torch.nn.Module) -> list[Tensor]:
    """What each of those functions does on inputs that are always the same."""
    return [own_scores.trial_weights(*part) for part in altered_parts(module)]


def features_for(module: object, given: int | None) -> int | None:
    """The number of columns to give a user's module: the one `given`, and by default what a `Transformer` takes."""
    if not isinstance(module, Transformer):
        return given
    most = module.architecture.features
    if given is not None and given > most:
        raise InputError(f"features is {given}, and this Transformer takes {most}. Build it with features={given}.")
    return given or most
