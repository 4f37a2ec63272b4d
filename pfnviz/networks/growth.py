"""Making a trained network larger without changing what it predicts."""

import torch

from pfnviz.errors import InputError
from pfnviz.networks.checkpoint import Checkpoint
from pfnviz.networks.settings import Architecture
from pfnviz.networks.transformer import Transformer


def grow(start: Checkpoint, shape: Architecture) -> Transformer:
    """The network of `start`, with more features or layers.

    A new feature begins with weights of zero. A new block copies the one before it, and adds nothing at first.
    """
    old = start.architecture
    same = all(getattr(old, name) == getattr(shape, name) for name in ("width", "heads", "hidden", "absolute"))
    if not same or shape.features < old.features or shape.layers < old.layers:
        raise InputError(f"Training on can add features and layers, and change nothing else. The start has {old}.")
    trained, weights = start.network().state_dict(), {}
    sources = [(2 * layer + 1) * old.layers // (2 * shape.layers) for layer in range(shape.layers)]
    network = Transformer.blank(shape)
    for name in network.state_dict():
        group, *path = name.split(".", 2)
        if group == "blocks":
            layer, part = int(path[0]), path[1]
            silent = sources[layer] in sources[:layer] and part in ("attention.output.weight", "reduce.weight")
            weights[name] = trained[f"blocks.{sources[layer]}.{part}"] * (not silent)
        elif name in ("embedding.linear.weight", "embedding.expand.weight"):  # columns: two per feature, then others
            first, second, rest = trained[name].tensor_split([old.features, 2 * old.features], dim=1)
            zeros = torch.zeros(len(first), shape.features - old.features)
            weights[name] = torch.cat([first, zeros, second, zeros, rest], dim=1)
        else:
            weights[name] = trained[name]
    network.load_state_dict(weights)
    return network
