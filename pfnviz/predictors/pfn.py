"""A pre-trained transformer as a predictor. Torch loads at the first prediction."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.cancel import blocks
from pfnviz.errors import InputError
from pfnviz.networks.checkpoint import BUNDLED, Checkpoint, load, shipped
from pfnviz.networks.settings import RealArchitecture
from pfnviz.paths import user_path
from pfnviz.predictors.base import Context, InputLimits, Predictor
from pfnviz.predictors.keeping import Allowance, Kept
from pfnviz.specs import LOCAL
from pfnviz.stats.normal import Normal

if TYPE_CHECKING:
    from pfnviz.networks.inside import Inside

_BATCH_ROWS = 2048  # the activations of this many rows stay in the processor's cache
_QUERY_ROWS = 16_384  # the most queries in one pass
_KEPT_QUERY_ROWS = 2048  # the most queries that read a kept context at once
_OPERATIONS_PER_SECOND = 5e10  # of one core in float32, roughly


@dataclass(frozen=True)
class Pfn(Predictor):
    """A prior-data fitted network (section 2.3): the bundled one, or the `checkpoint` that `pfnviz pretrain` wrote.

        q(1 | x, D) = 1 / (1 + exp(-f(x, D)))

    The logit f is one forward pass of a `Transformer`. It takes two classes, and at most as many features as
    its architecture has. One that was pre-trained on real responses takes those, and predicts a normal distribution.
    """

    checkpoint: str | None = field(default=None, metadata=LOCAL)
    precision: int = field(default=32, kw_only=True)  # bits

    stored_name = "predictors.pfn.Pfn"

    def __post_init__(self) -> None:
        if self.precision not in (32, 64):
            raise InputError(f"precision must be 32 or 64, not {self.precision!r}.")
        if not isinstance(self.checkpoint, str | None):
            raise InputError(f'checkpoint must be a path in quotes, as in "my.safetensors"; not {self.checkpoint!r}.')
        _ = self.weights  # read now, so that the key and the predictions come from the same bytes

    @cached_property
    def weights(self) -> Checkpoint:
        if self.checkpoint is None:
            return shipped(BUNDLED)
        return load(user_path(self.checkpoint))

    @property
    def identity(self) -> object:
        if self.precision == 32:
            return self.weights.digest
        return self.weights.digest, self.precision

    @property
    def provenance(self) -> dict[str, str]:
        return {"checkpoint": self.weights.digest}

    @property
    def title(self) -> str:
        return "Network" if self.checkpoint is None else f"Network “{Path(self.checkpoint).stem}”"

    @property
    def phrase(self) -> str:
        return f"the {self.title[0].lower()}{self.title[1:]}"

    @property
    def limits(self) -> InputLimits:
        is_real = self.has_distribution
        features = self.weights.architecture.features
        return InputLimits(features=features, classes=2, takes_labels=not is_real, takes_real=is_real)

    @property
    def has_distribution(self) -> bool:
        return isinstance(self.weights.architecture, RealArchitecture)

    @property
    def pretrained_up_to(self) -> int | None:
        largest = 0
        stage = self.weights.training
        while stage:
            largest = max(largest, stage.get("max_size", 0))
            stage = stage.get("start") or {}  # the training that this stage continued
        return largest or None

    @property
    def _is_unchanged(self) -> bool:
        return type(self) is Pfn  # a subclass is a changed network, or has other weights

    @property
    def is_bundled_network(self) -> bool:
        return self._is_unchanged and self.checkpoint is None

    def retrained(self) -> Predictor | None:
        from pfnviz.predictors.pfn_variants import LocalPfn

        return LocalPfn() if self._is_unchanged and self.weights == shipped(BUNDLED) else None

    def sharpened(self) -> Predictor | None:
        from pfnviz.predictors.pfn_variants import SharpenedPfn

        if not self._is_unchanged:
            return None
        pivot = max(2, self.pretrained_up_to or SharpenedPfn.pivot)
        return SharpenedPfn(self.checkpoint, pivot, precision=self.precision)

    def operations(self, n: int, m: int, d: int) -> float:
        return self.weights.architecture.operations(n, m)

    def seconds(self, n: int, m: int, d: int) -> float:
        return self.operations(n, m, d) * self.precision / 32 / _OPERATIONS_PER_SECOND

    def sharpness(self, n: int) -> float:
        """The factor on the attention scores, for n rows."""
        return 1.0

    def predict(self, context: Context, query: Floats) -> Floats:
        self.check(d=context.d, classes=context.classes)
        if context.is_real:
            return self.distribution(context, query).mean[..., None]
        if context.n == 0 or context.classes == 1:
            return context.uniform(query)
        return self._answers(self._outputs(context, query))

    def distribution(self, context: Context, query: Floats) -> Normal:
        """The network was never trained without rows, so the prior's mean and spread then stand in for it."""
        architecture = self.weights.architecture
        if not isinstance(architecture, RealArchitecture):
            return super().distribution(context, query)
        self.check(d=context.d, classes=context.classes)
        if context.n == 0:
            return Normal(np.full(query.shape[:2], architecture.centre), np.full(query.shape[:2], architecture.spread))
        return Normal.from_output(self._outputs(context, query))

    def keep(self, context: Context, allowance: Allowance | None = None) -> Kept:
        """Rows never attend to queries, so each layer's keys and values are computed now, and once."""
        self.check(d=context.d, classes=context.classes)
        if context.n == 0 or context.classes == 1:
            return super().keep(context)
        bytes_each = self.weights.architecture.kept_numbers(context.n) * self.precision // 8 + context.x[:1].nbytes
        count = (allowance or Allowance()).take(len(context.x), bytes_each)
        batches = [(part, self._read(context.select(part))) for part in blocks(count, context.n, _BATCH_ROWS)]
        others = context.select(slice(count, None))

        def kept(query: Floats) -> Floats:
            outputs = self._room_for_outputs(query)
            for datasets, answer in batches:
                outputs[datasets] = answer(query[datasets])
            outputs[count:] = self._outputs(others, query[count:])
            return self._answers(outputs)

        return kept

    def _read(self, context: Context) -> Callable[[Floats], Floats]:
        """Run the network on the rows of one batch. The result gives the `_outputs` at any queries."""
        import torch

        network = self.weights.network(self.precision)
        sharpness = self.sharpness(context.n)
        with torch.inference_mode():
            x = torch.tensor(context.x)
            layers = network.read(x, torch.tensor(context.y), sharpness)

        @torch.inference_mode()
        def answer(query: Floats) -> Floats:
            outputs = self._room_for_outputs(query)
            for block in blocks(query.shape[1], len(query), _KEPT_QUERY_ROWS):
                outputs[:, block] = network.answer(x, layers, torch.tensor(query[:, block]), sharpness).cpu().numpy()
            return outputs

        return answer

    def _room_for_outputs(self, query: Floats) -> Floats:
        return np.empty((*query.shape[:2], 2) if self.has_distribution else query.shape[:2])

    def _answers(self, outputs: Floats) -> Floats:
        """What `predict` returns for these outputs: the means [B, m, 1], or the probabilities [B, m, 2]."""
        return outputs[..., :1] if self.has_distribution else np.stack([expit(-outputs), expit(outputs)], axis=-1)

    def _outputs(self, context: Context, query: Floats) -> Floats:
        """The logits of Y=1 as [B, m], or the means and log standard deviations as [B, m, 2], computed in batches."""
        import torch

        network = self.weights.network(self.precision)
        sharpness = self.sharpness(context.n)
        m = query.shape[1]
        outputs = self._room_for_outputs(query)
        with torch.inference_mode():
            for datasets in blocks(len(query), context.n + m, _BATCH_ROWS):
                x = torch.tensor(context.x[datasets])
                y = torch.tensor(context.y[datasets])
                for block in blocks(m, 1, _QUERY_ROWS):
                    points = torch.tensor(query[datasets, block])
                    outputs[datasets, block] = network(x, y, points, sharpness).cpu().numpy()
        return outputs

    def inside(self, x: Floats, y: Integers, query: Floats) -> "Inside":
        from pfnviz.networks.inside import look_inside

        if len(x) == 0 or len(query) == 0:
            raise InputError("A pass of the network needs at least one row and one query.")
        self.check(d=x.shape[1], classes=max(int(y.max()) + 1, 2))
        return look_inside(self.weights.network(self.precision), x, y, query, self.sharpness(len(x)))

    def attention(self, context: Context, query: Floats) -> Floats:
        import torch

        with torch.inference_mode():
            x = torch.tensor(context.x)
            y = torch.tensor(context.y)
            weights = self.weights.network().attention(x, y, torch.tensor(query), self.sharpness(context.n))
        return weights.cpu().numpy()
