"""The paper's one-layer network as a predictor (section 6.3)."""

from dataclasses import dataclass, replace

import numpy as np

from pfnviz.arrays import Floats
from pfnviz.engine.cancel import blocks
from pfnviz.errors import InputError, one_of, real_number, whole_number
from pfnviz.networks import one_layer
from pfnviz.networks.one_layer import PRETRAINED_DIMENSIONS, PRETRAINED_HEADS, OneLayer, with_label
from pfnviz.predictors.base import Context, InputLimits, Predictor
from pfnviz.predictors.naming import counted

_BLOCK_ENTRIES = 2_000_000
_LARGEST_ENTRY = 10  # of an edited W_q, in absolute value


@dataclass(frozen=True, kw_only=True)
class Attention(Predictor):
    """The one-layer transformer of section 6.3, for two classes. `OneLayer` has its formulas.

    Its `weights` are pretrained (for d up to 2), or random from `seed`. If the matrix `w_q` [1 + d, 1 + d]
    is given, it replaces the first head's W_q.
    """

    heads: int = 4
    weights: str = "pretrained"
    seed: int = 0
    w_q: tuple[tuple[float, ...], ...] | None = None

    stored_name = "predictors.attention.Attention"

    def __post_init__(self) -> None:
        whole_number("heads", self.heads, 1, 16)
        whole_number("seed", self.seed, 0)
        one_of("weights", self.weights, ("pretrained", "random"))
        if self._is_pretrained and self.heads not in PRETRAINED_HEADS:
            raise InputError(f"Pretrained heads number one of {PRETRAINED_HEADS}. For others use weights=random.")
        if self.w_q is not None:
            _check_matrix(self.w_q)

    @property
    def _is_pretrained(self) -> bool:
        return self.weights == "pretrained"

    @property
    def identity(self) -> tuple[object, ...]:
        if not self._is_pretrained:
            return self.heads, self.seed, self.w_q
        networks = [one_layer.pretrained(d, self.heads) for d in PRETRAINED_DIMENSIONS]
        return self.heads, networks, self.w_q

    @property
    def title(self) -> str:
        parts = ["One layer", counted(self.heads, "head")]
        if not self._is_pretrained:
            parts.append(f"random (seed {self.seed})" if self.seed else "random")
        if self.w_q is not None:
            parts.append("edited")
        return ", ".join(parts)

    @property
    def phrase(self) -> str:
        edited = "" if self.w_q is None else "edited "
        heads = counted(self.heads, "head" if self._is_pretrained else "random head")
        seed = f" (seed {self.seed})" if self.seed and not self._is_pretrained else ""
        return f"the {edited}one-layer network with {heads}{seed}"

    @property
    def limits(self) -> InputLimits:
        features = max(PRETRAINED_DIMENSIONS) if self._is_pretrained else None
        return InputLimits(features=features, classes=2)

    def seconds(self, n: int, m: int, d: int) -> float:
        return 3e-5 + n * m * self.heads * 1.5e-8

    def check(self, *, d: int, classes: int = 2) -> None:
        super().check(d=d, classes=classes)
        if self.w_q is not None and len(self.w_q) != d + 1:
            raise InputError(f"For d = {d}, w_q must have {d + 1} rows and columns, not {len(self.w_q)}.")

    def network(self, d: int) -> OneLayer:
        """The weights for d features."""
        self.check(d=d)
        network = (
            one_layer.pretrained(d, self.heads) if self._is_pretrained else OneLayer.random(d, self.heads, self.seed)
        )
        if self.w_q is None:
            return network
        other_heads = network.w_q[1:]
        return replace(network, w_q=np.concatenate([[self.w_q], other_heads]))

    def predict(self, context: Context, query: Floats) -> Floats:
        self.check(d=context.d, classes=context.classes)
        network = self.network(context.d)
        rows = with_label(context.x, context.y)  # [B, n, 1 + d]
        v = with_label(query)  # [B, m, 1 + d]
        weights_per_query = len(rows) * context.n * self.heads
        answers = []
        for block in blocks(query.shape[1], weights_per_query, _BLOCK_ENTRIES):
            means = network.means(rows, v[:, block])
            answers.append(network.output(v[:, block], means))
        return np.concatenate(answers, axis=1)

    def attention(self, context: Context, query: Floats) -> Floats:
        rows = with_label(context.x, context.y)
        weights = self.network(context.d).attention(rows, with_label(query))
        return weights[:, None]  # there is one layer


def _check_matrix(w_q: object) -> None:
    rows = w_q if isinstance(w_q, tuple) else ()
    is_square = all(isinstance(row, tuple) and len(row) == len(rows) for row in rows)
    if len(rows) < 2 or not is_square:
        raise InputError(f"w_q must be a square matrix, such as [[0, 0], [0, 1]]; not {w_q!r}.")
    for row in rows:
        for entry in row:
            real_number("Each entry of w_q", entry, -_LARGEST_ENTRY, _LARGEST_ENTRY)
