"""The shape of a network. Importing this does not load torch."""

from dataclasses import asdict, dataclass

from pfnviz.errors import InputError, whole_number


@dataclass(frozen=True)
class Architecture:
    features: int = 8
    width: int = 64
    layers: int = 6
    heads: int = 2
    hidden: int = 128

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            whole_number(name, value, 1, 4096)
        if self.width % self.heads:
            raise InputError(f"width ({self.width}) must be a multiple of heads ({self.heads}).")
