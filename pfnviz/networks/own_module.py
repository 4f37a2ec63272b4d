"""Calling a user's torch module, with messages that name what is wrong. Importing this loads torch."""

import hashlib
import inspect
import json
from collections.abc import Iterator, Mapping
from copy import deepcopy
from numbers import Real
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

from pfnviz import outputs
from pfnviz.engine.keys import key, outline
from pfnviz.errors import InputError

_INTERFACE = "forward(x[B, n, d], y[B, n], query[B, m, d])"

_FEWEST_RESPONSES = 10
_FEWEST_STEPS = 30  # of the rounding, between the least and the largest response


def as_module(module: object) -> nn.Module:
    """The user's module. One from `torch.compile` gives the plain one inside it, whose weights it shares."""
    if isinstance(module, type) and issubclass(module, nn.Module):
        raise InputError(f"{module.__name__} is a class. Pass an instance: {module.__name__}().")
    if isinstance(getattr(module, "module", None), nn.Module) and not isinstance(module, nn.Module):
        raise InputError(f"{module!r} is a predictor already. Its torch module is its attribute `module`.")
    if not isinstance(module, nn.Module):
        raise InputError(f"A network is a torch.nn.Module with {_INTERFACE}, not {module!r}.")
    return getattr(module, "_orig_mod", module)


def frozen_copy(module: nn.Module) -> nn.Module:
    """A copy in evaluation mode, which later training of the original leaves as it is."""
    stand_ins: dict[int, Tensor] = {}  # by id, for the tensors that torch cannot copy
    for tensor in tensors_in([vars(layer) for layer in module.modules()]):
        if isinstance(tensor, nn.UninitializedBuffer):
            stand_ins[id(tensor)] = nn.UninitializedBuffer(device=tensor.device, dtype=tensor.dtype)  # type: ignore[call-arg]
        elif not tensor.is_leaf:  # such as the last attention, which a pass has left on a layer
            stand_ins[id(tensor)] = tensor.detach().clone().requires_grad_()
    try:
        copy = deepcopy(module, stand_ins)
    except Exception as error:  # whatever the module holds may refuse in its own way
        raise InputError(f"{type(module).__name__} cannot be copied: {error!r}") from error
    return copy.eval()


def tensors_in(value: object) -> Iterator[Tensor]:
    """The tensors in `value`, which may be nested lists, tuples and dicts."""
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, dict):
        yield from tensors_in(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from tensors_in(item)


def check_has_weights(module: nn.Module) -> None:
    if any(nn.parameter.is_lazy(tensor) for tensor in (*module.parameters(), *module.buffers())):
        raise InputError(f"{type(module).__name__} has lazy layers that have no weights yet. Call it once first.")


def digest(module: nn.Module) -> str:
    """The SHA-256 hash of the module's weights and buffers."""
    running = hashlib.sha256()
    for name, value in sorted(module.state_dict().items()):
        if isinstance(value, Tensor):
            as_bytes = value.detach().cpu().contiguous().reshape(-1).view(torch.uint8)
            running.update(name.encode() + as_bytes.numpy().tobytes())
    return running.hexdigest()


def structure(module: nn.Module) -> str | None:
    """A hash of what decides the module's answers beside its weights: each layer's class, settings and own code."""
    layers = []
    for name, layer in module.named_modules():
        settings = {field: value for field, value in vars(layer).items() if isinstance(value, Real | str)}
        settings.pop("training", None)  # a compiled layer has none
        is_torchs = type(layer).__module__.startswith("torch.")
        methods = [] if is_torchs else [each for each in vars(type(layer)).values() if inspect.isfunction(each)]
        layers.append([name, type(layer).__qualname__, repr(sorted(settings.items())), list(map(outline, methods))])
    return key(layers)


def logits(module: nn.Module, x: Tensor, y: Tensor, query: Tensor) -> Tensor:
    """The module's logits of Y=1 as [B, m]. They may hold NaN."""
    output = _call(module, "forward", x, y, query)
    wanted = tuple(query.shape[:2])
    if output.shape != wanted:
        raise InputError(
            f"{type(module).__name__} returned shape {tuple(output.shape)}. "
            f"Return one logit of Y=1 for each query, as [B, m] = {wanted}."
        )
    return output


def real_output(module: nn.Module, x: Tensor, y: Tensor, query: Tensor) -> Tensor:
    """The module's means of a real response as [B, m], or those and the log standard deviations as [B, m, 2]."""
    _check_responses_keep_their_digits(module, y)
    output = _call(module, "forward", x, y, query)
    wanted = tuple(query.shape[:2])
    if output.shape not in (wanted, (*wanted, 2)):
        raise InputError(
            f"{type(module).__name__} returned shape {tuple(output.shape)}. Return the mean of Y for each query, as "
            f"[B, m] = {wanted}, or the mean and the log of the standard deviation, as [B, m, 2]."
        )
    return output


def _check_responses_keep_their_digits(module: nn.Module, y: Tensor) -> None:
    """Responses that are far from zero for their spread would be rounded to a few values in the module's type."""
    dtype = _like_weights(module, y).dtype
    if y.unique().numel() < _FEWEST_RESPONSES:  # so few may lie close together by chance
        return
    size = float(y.abs().max())
    spread = float(y.max() - y.min())
    if spread < _FEWEST_STEPS * torch.finfo(dtype).eps * size:
        raise InputError(
            f"The responses are as large as {size:.3g} and differ by only {spread:.3g}, which is lost in the rounding "
            f"of {type(module).__name__}'s {dtype}. Subtract a constant from the mean of Y, or use module.double()."
        )


def attention(module: nn.Module, x: Tensor, y: Tensor, query: Tensor) -> Tensor | None:
    """The module's weights [B, layers, heads, m, n], or None if it has no method `attention`."""
    method = getattr(module, "attention", None)
    if not callable(method) or isinstance(method, nn.Module):  # a layer of that name is not the method
        return None
    weights = _call(module, "attention", x, y, query)
    name = f"{type(module).__name__}.attention"
    datasets, m, _ = query.shape
    n = x.shape[1]
    if weights.ndim != 5 or (len(weights), *weights.shape[3:]) != (datasets, m, n):
        raise InputError(
            f"{name} returned shape {tuple(weights.shape)}. "
            f"Return [B, layers, heads, m, n], with B = {datasets}, m = {m} and n = {n}."
        )
    if not (weights >= 0).all() or (weights.sum(-1) > 1.01).any():  # the first is false for NaN too
        raise InputError(f"{name} must return the weights after the softmax, which are not negative and sum to 1.")
    return weights


def _like_weights(module: nn.Module, data: Tensor) -> Tensor:
    """A tensor of the type and on the device of the module's weights. Without weights, it is where the `data` are."""
    floats = (value for value in (*module.parameters(), *module.buffers()) if value.is_floating_point())
    return next(floats, torch.empty(0, device=data.device))


def _call(module: nn.Module, method: str, x: Tensor, y: Tensor, query: Tensor) -> Tensor:
    """All three arguments get the type and the device of the module's weights."""
    like = _like_weights(module, x)
    function = module if method == "forward" else getattr(module, method)
    name = f"{type(module).__name__}.{method}"
    try:
        output = function(x.to(like), y.to(like), query.to(like))
    except InputError:
        raise  # from our own layers, which have said what is wrong
    except Exception as error:
        raise InputError(
            f"{name} failed on x {tuple(x.shape)}, y {tuple(y.shape)} and query {tuple(query.shape)}: {error!r}. "
            "If it takes a fixed number of features, give that number as `features`."
        ) from error
    if not isinstance(output, Tensor):
        raise InputError(f"{name} must return a tensor, and returned a {type(output).__name__}.")
    return output


def save(path: Path, module: nn.Module, training: Mapping[str, Any]) -> None:
    """Write the module's `state_dict` as safetensors, with the settings of its `training` in the header."""
    weights = {name: value.detach().cpu().contiguous().clone() for name, value in module.state_dict().items()}
    header = {"class": type(module).__qualname__, "training": training}
    content = safetensors.torch.save(weights, metadata={"pfnviz-module": json.dumps(header)})
    outputs.write_file("The checkpoint", path, content, only_new=True)
