"""Networks other than the bundled one: two changes that section 7 suggests, and one that was just trained."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pfnviz.errors import whole_number
from pfnviz.networks.checkpoint import BUNDLED, Checkpoint, shipped, write
from pfnviz.predictors.pfn import Pfn


@dataclass(frozen=True)
class LocalPfn(Pfn):
    """The bundled network, trained further on neighbourhoods. It expects them: use `localized(local_pfn)`."""

    checkpoint: None = field(default=None, init=False)

    stored_name = "predictors.pfn_variants.LocalPfn"

    @cached_property
    def weights(self) -> Checkpoint:
        return shipped(BUNDLED.with_name("local_pfn.safetensors"))

    @property
    def title(self) -> str:
        return "Retrained network"


@dataclass(frozen=True)
class SharpenedPfn(Pfn):
    """A network whose attention grows sharper with n, so that it does not spread over ever more rows.

    Every attention score is multiplied by max(1, log n / log `pivot`).
    """

    pivot: int = 1023

    stored_name = "predictors.pfn_variants.SharpenedPfn"

    def __post_init__(self) -> None:
        super().__post_init__()
        whole_number("pivot", self.pivot, 2)

    @property
    def identity(self) -> object:
        return super().identity, self.pivot

    @property
    def title(self) -> str:
        title = f"Sharpened n{super().title[1:]}"
        return title if self.pivot == SharpenedPfn.pivot else f"{title} (beyond {self.pivot:,} rows)"

    def sharpness(self, n: int) -> float:
        return math.log(max(n, self.pivot), self.pivot)


@dataclass(frozen=True, repr=False)
class TrainedPfn(Pfn):
    """A network that `pfnviz.pretrain` has just trained. It holds its weights, so it needs no file."""

    checkpoint: None = field(default=None, init=False)
    trained: Checkpoint = field(kw_only=True)

    stored_name = "predictors.pfn_variants.TrainedPfn"

    def __repr__(self) -> str:
        return f"PFN (trained, {self.trained.digest[:6]})"  # its name in a table's column `predictor`

    @cached_property
    def weights(self) -> Checkpoint:
        return self.trained

    @property
    def title(self) -> str:
        return f"Trained network {self.trained.digest[:6]}"

    def write_weights(self, path: Path, training: Mapping[str, Any]) -> None:
        """Write the weights to a new file, with the settings of their `training`."""
        write(path, replace(self.trained, training=training))
