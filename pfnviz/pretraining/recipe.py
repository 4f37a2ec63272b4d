"""All that decides a pre-training run. Importing this does not load torch."""

import math
from dataclasses import dataclass, field

from pfnviz.errors import real_number, whole_number
from pfnviz.networks.settings import Architecture, RealArchitecture

_SIZE_GROWTH = 8
_WARM_UP_SHARE = 0.02  # of the steps


@dataclass(frozen=True)
class Recipe:
    """The settings of one pre-training run. The defaults are those of the bundled network's first stage.

    They include the four factors of section 4: the prior, the size prior (`max_size`), the network
    (`architecture`), and the number of data sets (through `steps`, `batches` and `batch_rows`).
    """

    architecture: Architecture = field(default_factory=Architecture)
    prior: str = "shallow"  # a spec
    steps: int = 18_000
    seed: int = 0
    max_size: int = 1023  # the rows in the largest data set
    batches: int = 2  # per step; the data sets of one batch share a size
    batch_rows: int = 1280  # about how many rows and queries one batch has
    learning_rate: float = 2e-3  # at its peak
    start: str = ""  # the path of a checkpoint to train on from
    localized: bool = False  # train on neighbourhoods of larger data sets

    stored_name = "pretraining.recipe.Recipe"

    def __post_init__(self) -> None:
        for name in ("steps", "max_size", "batches", "batch_rows"):
            whole_number(name, getattr(self, name), 1)
        whole_number("seed", self.seed, 0, 2**63 - 1)
        real_number("learning_rate", self.learning_rate, 0, 1, strict=True)

    @property
    def guessing(self) -> float:
        """The log loss of ignoring the data: of predicting 1/2, or a normal with the prior's mean and spread."""
        if isinstance(self.architecture, RealArchitecture):
            return math.log(self.architecture.spread) + math.log(2 * math.pi * math.e) / 2
        return math.log(2)

    def largest_size(self, step: int) -> int:
        """Return the largest size of a data set at this step.

        Small data sets are cheap, so for a new network this size grows eightfold over the first half of the run.
        """
        if self.start:
            return self.max_size
        exponent = min(0.0, 2 * step / self.steps - 1)  # It rises from -1 to 0, and stays there.
        return max(1, round(self.max_size * _SIZE_GROWTH**exponent))

    def rate(self, step: int) -> float:
        """Return the learning rate at this step. After a short warm-up it falls in a straight line to zero."""
        warm_up = (step + 1) / (_WARM_UP_SHARE * self.steps + 1)
        decay = 1 - step / self.steps
        return self.learning_rate * min(warm_up, decay)


# A network for one feature, which can be compared with the exact PPD of its prior.
SMALL = Recipe(
    Architecture(features=1, width=32, layers=3, heads=2, hidden=64, absolute=True),
    prior="gp",
    steps=3000,
    max_size=128,
    batches=1,
    batch_rows=768,
    learning_rate=6e-3,
)

# The same for real responses. Its exact posterior is much sharper, so it is larger and trains for longer.
SMALL_REAL = Recipe(
    RealArchitecture(features=1, width=48, layers=4, heads=3, hidden=64, absolute=True, spread=math.hypot(1.5, 0.3)),
    prior="gp(noise=0.3)",
    steps=8000,
    max_size=128,
    batches=1,
    batch_rows=768,
    learning_rate=5e-3,
)
