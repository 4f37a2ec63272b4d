"""The shape of a network. Importing this does not load torch."""

from dataclasses import dataclass

from pfnviz.errors import InputError, whole_number


@dataclass(frozen=True)
class Architecture:
    features: int = 8
    width: int = 64
    layers: int = 6
    heads: int = 2
    hidden: int = 128
    # For a prior with a fixed feature law, whose PPD depends on where x lies and on n. The features are
    # then not standardized, and one learned token joins the context: its share of attention reveals n.
    absolute: bool = False

    def __post_init__(self) -> None:
        for name in ("features", "width", "layers", "heads", "hidden"):
            whole_number(name, getattr(self, name), 1, 4096)
        if self.width % self.heads:
            raise InputError(f"width ({self.width}) must be a multiple of heads ({self.heads}).")
