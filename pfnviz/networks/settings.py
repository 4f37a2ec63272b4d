"""The shape of a network. Importing this does not load torch."""

from dataclasses import dataclass

from pfnviz.errors import InputError, whole_number

CLIP = 6.0  # features are cut off here: in standard deviations of the context, or in their own units if `absolute`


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
