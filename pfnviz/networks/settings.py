"""The shape of a network. Importing this does not load torch."""

from dataclasses import dataclass
from typing import Any

from pfnviz.errors import InputError, real_number, whole_number

CLIP = 6.0  # features are cut off here: in standard deviations of the context, or in their own units if `absolute`
_LARGEST = 1e30  # within float32
_LEAST_RELATIVE_SPREAD = 1e-5  # of the responses' mean; float32 then tells about a hundred values apart


@dataclass(frozen=True)
class Architecture:
    """The sizes of a `Transformer`."""

    features: int = 8  # the most that it takes
    width: int = 64  # of a token
    layers: int = 6
    heads: int = 2
    hidden: int = 128  # the width inside a feed-forward step
    # For a prior with a fixed feature law, whose PPD depends on where x lies and on n. The features are
    # then not standardized, and one learned token joins the context: its share of attention reveals n.
    absolute: bool = False

    stored_name = "networks.settings.Architecture"

    def __post_init__(self) -> None:
        for name in ("features", "width", "layers", "heads", "hidden"):
            whole_number(name, getattr(self, name), 1, 4096)
        if self.width % self.heads:
            raise InputError(f"width ({self.width}) must be a multiple of heads ({self.heads}).")

    def kept_numbers(self, n: int) -> int:
        """How many numbers the keys and values of all layers hold, for n rows."""
        context = n + 1 if self.absolute else n
        return context * self.layers * 2 * self.width

    def operations(self, n: int, m: int) -> int:
        """The floating-point operations in the matrix products of one pass over n rows and m queries."""
        # Each term counts products of two numbers, and a product comes with one addition.
        linear_embedding = (2 * self.features + 2) * self.width
        curved_embedding = (2 * self.features + self.width) * self.hidden
        embedding = (n + m) * (linear_embedding + curved_embedding)

        context = n + 1 if self.absolute else n
        keys_and_values = context * self.layers * 2 * self.width**2

        updates = context * (self.layers - 1) + m * self.layers  # the last layer updates only the queries
        query_and_output = 2 * self.width**2
        scores_and_means = 2 * context * self.width
        feed_forward = 3 * self.hidden * self.width
        updating = updates * (query_and_output + scores_and_means + feed_forward)

        head = m * self.width
        return 2 * (embedding + keys_and_values + updating + head)


@dataclass(frozen=True)
class RealArchitecture(Architecture):
    """The sizes of a `Transformer` for real responses, which predicts a normal distribution at each query.

    Inside the network a response is (Y - centre) / spread. Both numbers come from the prior, and not from a data set.
    """

    centre: float = 0.0
    spread: float = 1.0

    stored_name = "networks.settings.RealArchitecture"

    def __post_init__(self) -> None:
        super().__post_init__()
        real_number("The responses' mean", self.centre, -_LARGEST, _LARGEST)
        real_number("The responses' spread", self.spread, 0, _LARGEST, strict=True)
        if self.spread < _LEAST_RELATIVE_SPREAD * abs(self.centre):
            raise InputError(
                f"The responses lie near {self.centre:.3g} and vary by only {self.spread:.3g}, which is lost in the "
                "network's rounding. Subtract a constant from the mean of Y."
            )


def architecture_of(settings: dict[str, Any]) -> Architecture:
    """The architecture with these fields."""
    return RealArchitecture(**settings) if "spread" in settings else Architecture(**settings)
