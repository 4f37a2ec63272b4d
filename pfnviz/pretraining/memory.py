"""What a pass can change on a user's module: buffers, plain tensors, counters and generators of its own."""

import json
import random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

Memory = dict[str, Any]  # from a name such as "encoder.calls" to a tensor or a plain value, which a file can hold


def read(module: nn.Module) -> Memory:
    """A copy of the module's memory as it is now."""
    memory: Memory = {}
    for path, layer in module.named_modules():
        attributes = vars(layer) | dict(layer._buffers.items())  # `named_buffers` omits one that is still None
        for field, value in attributes.items():
            name = f"{path}.{field}"
            if field == "training" or nn.parameter.is_lazy(value):
                continue
            if isinstance(value, Tensor):
                memory[name] = value.detach().clone()
            elif isinstance(value, torch.Generator):
                memory[name] = value.get_state()
            elif isinstance(value, np.random.Generator):
                memory[name] = json.dumps(value.bit_generator.state, default=np.ndarray.tolist)
            elif isinstance(value, np.random.RandomState):
                memory[name] = json.dumps(value.get_state(legacy=False), default=np.ndarray.tolist)
            elif type(value) is random.Random:
                memory[name] = value.getstate()
            elif isinstance(value, np.number | np.bool_):
                memory[name] = value.item()
            elif value is None or type(value) in (bool, int, float):
                memory[name] = value
    return memory


def changes(before: Memory, now: Memory) -> Memory:
    """The entries of `now` that are new, or that have another value."""
    return {name: value for name, value in now.items() if name not in before or not _equal(before[name], value)}


def write(module: nn.Module, memory: Memory, device: str) -> None:
    """Give the module these values. A tensor that it does not have yet goes to `device`."""
    for name, value in changes(read(module), memory).items():
        path, _, field = name.rpartition(".")
        layer = module.get_submodule(path)
        current = getattr(layer, field, None)
        if isinstance(current, torch.Generator):
            current.set_state(value)
        elif isinstance(current, np.random.Generator):
            current.bit_generator.state = json.loads(value)
        elif isinstance(current, np.random.RandomState):
            current.set_state(json.loads(value))
        elif isinstance(current, random.Random):
            current.setstate(value)
        elif isinstance(value, Tensor):
            _write_tensor(layer, field, value.to(getattr(current, "device", device), copy=True))
        else:
            setattr(layer, field, value)


def _write_tensor(layer: nn.Module, field: str, value: Tensor) -> None:
    buffer = dict(layer.named_buffers(recurse=False)).get(field)
    if buffer is not None and not nn.parameter.is_lazy(buffer) and buffer.shape == value.shape:
        buffer.detach().copy_(value)  # in place, as other layers may share it
    else:
        setattr(layer, field, value)


def _equal(first: object, second: object) -> bool:
    if isinstance(first, Tensor) and isinstance(second, Tensor):
        return torch.equal(first.to_dense(), second.to(first.device).to_dense())
    return type(first) is type(second) and first == second
