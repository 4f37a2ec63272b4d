"""Checkpoints: safetensors weights, with the settings that made them as JSON in the header.

Reading the settings does not load torch, so that stored results can be found without it.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import safetensors
import safetensors.numpy

from pfnviz import outputs
from pfnviz.errors import InputError
from pfnviz.networks import devices
from pfnviz.networks.settings import Architecture, architecture_of

if TYPE_CHECKING:
    from pfnviz.networks.transformer import Transformer

FORMAT = 1
BUNDLED = Path(__file__).parents[1] / "assets" / "pfn.safetensors"
_REMEDY_FOR_A_MODULE = (
    "It holds the weights of a module with code of its own. Build that module again, call "
    "module.load_state_dict(safetensors.torch.load_file(path)), and use pfnviz.Network(module)."
)


@dataclass(frozen=True)
class Checkpoint:
    """A checkpoint file's contents. Two are equal when their weights and architecture are."""

    digest: str  # a hash of the architecture and the weights
    architecture: Architecture
    training: Mapping[str, Any]  # the settings of the pre-training, as JSON
    weights: Mapping[str, np.ndarray]

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Checkpoint) and self.digest == other.digest

    def network(self, precision: int = 32) -> "Transformer":
        """The network on the chosen device, with floats of `precision` bits. It is built once and shared."""
        return _build(self, precision, devices.chosen())


def save(path: Path, network: "Transformer", training: Mapping[str, Any]) -> None:
    """Write the network's weights to `path`, with the settings of its `training`."""
    write(path, of_network(network, training))


def of_network(network: "Transformer", training: Mapping[str, Any]) -> Checkpoint:
    """A copy of the network's weights as they are now."""
    weights = {name: value.cpu().numpy().copy() for name, value in network.state_dict().items()}
    return Checkpoint(_digest(asdict(network.architecture), weights), network.architecture, training, weights)


def write(path: Path, checkpoint: Checkpoint) -> None:
    """Write a new file. An existing one raises FileExistsError, and stays."""
    header = {"format": FORMAT, "architecture": asdict(checkpoint.architecture), "training": checkpoint.training}
    content = safetensors.numpy.save(dict(checkpoint.weights), metadata={"pfnviz": json.dumps(header)})
    outputs.write_file("The checkpoint", path, content, only_new=True)


def load(path: Path = BUNDLED) -> Checkpoint:
    """Read a checkpoint. A file that is not one raises an `InputError`."""
    is_modules = False
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            is_modules = "pfnviz-module" in file.metadata()
            header = json.loads(file.metadata()["pfnviz"])
            weights = file.get_tensors()
        version = header["format"]
        if version == FORMAT:
            architecture = architecture_of(header["architecture"])
            training = header["training"]
    except OSError as error:
        raise InputError(f"The checkpoint {path} cannot be read: {error}") from error
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        remedy = _REMEDY_FOR_A_MODULE if is_modules else "`pfnviz pretrain` makes one."
        raise InputError(f"{path} is not a pfnviz checkpoint. {remedy}") from error
    if version != FORMAT:
        raise InputError(f"{path} has checkpoint format {version}; this release reads {FORMAT}. Upgrade pfnviz.")
    return Checkpoint(_digest(header["architecture"], weights), architecture, training, weights)


def _digest(architecture: Mapping[str, object], weights: Mapping[str, np.ndarray]) -> str:
    digest = hashlib.sha256(json.dumps(architecture, sort_keys=True).encode())
    for name in sorted(weights):
        digest.update(name.encode() + weights[name].tobytes())
    return digest.hexdigest()


@cache
def shipped(path: Path) -> Checkpoint:
    """A checkpoint of the package, which cannot change while it runs."""
    return load(path)


@lru_cache(maxsize=16)
def _build(checkpoint: Checkpoint, precision: int, device: str) -> "Transformer":
    import torch

    from pfnviz.networks.transformer import Transformer

    network = Transformer.blank(checkpoint.architecture)
    tensors = {name: torch.tensor(value) for name, value in checkpoint.weights.items()}
    try:
        network.load_state_dict(tensors)
    except RuntimeError as error:
        raise InputError("The checkpoint's weights do not fit the architecture that it declares.") from error
    dtype = getattr(torch, f"float{precision}")
    network.to(device, dtype)
    network.requires_grad_(False)
    return network.eval()
