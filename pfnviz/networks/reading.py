"""Finding the weights that a user's module reads but does not own. Importing this loads torch."""

import threading
from collections.abc import Callable, Collection
from typing import Any

from torch import Tensor, nn
from torch.nn.modules.module import register_module_forward_pre_hook
from torch.overrides import TorchFunctionMode

from pfnviz.errors import InputError
from pfnviz.networks import own_module, trials
from pfnviz.networks.trials import Trial

_DROPOUTS = (nn.Dropout, nn.Dropout1d, nn.Dropout2d, nn.Dropout3d, nn.AlphaDropout, nn.FeatureAlphaDropout)


class ReadsOriginal(BaseException):
    """Stops a pass of a copy before it touches the original. It is no `Exception`, so that no module catches it."""


class Reading(TorchFunctionMode):
    """While it is entered, this notes every tensor that goes into a torch function and every layer that is called.

    It raises `ReadsOriginal` at a weight or a buffer of the `original`.
    """

    def __init__(self, original: nn.Module) -> None:
        super().__init__()
        self.used: dict[int, Tensor | nn.Module] = {}  # by id; holding them keeps the ids apart
        named = (*original.named_parameters(), *original.named_buffers())
        self._original_names = {id(tensor): name for name, tensor in named}
        self._thread = threading.get_ident()

    def __enter__(self) -> "Reading":
        self._hook = register_module_forward_pre_hook(self._note_layer)
        return super().__enter__()

    def __exit__(self, *error: Any) -> None:
        self._hook.remove()
        super().__exit__(*error)

    def _note_layer(self, layer: nn.Module, _: object) -> None:
        if threading.get_ident() == self._thread:  # the hook is called for the layers of every thread
            self.used[id(layer)] = layer

    def __torch_function__(
        self, function: Callable[..., Any], types: Collection[type], args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if getattr(function, "__name__", "") == "__get__":
            attribute = function(*args, **kwargs)
            if not isinstance(attribute, Tensor):  # such as a shape or a device, which says nothing of the values
                return attribute
        for tensor in own_module.tensors_in([args, kwargs]):
            if id(tensor) in self._original_names:
                raise ReadsOriginal(self._original_names[id(tensor)])
            self.used[id(tensor)] = tensor
        return function(*args, **kwargs)


def check_nothing_is_hidden(original: nn.Module, copy: nn.Module, trial: Trial) -> None:
    """Refuse a module whose passes use a layer or a trainable tensor that torch does not list as its own.

    Only what two passes both use counts, as a module is free to make a layer or a tensor within a pass.
    """
    with Reading(original) as first:
        trials.logits(copy, trial)
    with Reading(original) as second:
        trials.logits(copy, trial)
    listed = {id(each) for each in (*copy.modules(), *copy.parameters(), *copy.buffers())}
    name = type(original).__name__
    for identity, used in first.used.items():
        if identity in listed or identity not in second.used:
            continue
        if isinstance(used, nn.Module) and _has_state(used):
            raise InputError(
                f"{name} uses a {type(used).__name__} layer that is not among its modules(), so torch neither trains "
                "it, saves it nor puts it in evaluation mode. Make the layer an attribute and call it from a method. "
                "Keep several in an nn.ModuleList or nn.ModuleDict, and not in a plain list or dict."
            )
        if isinstance(used, nn.Parameter) or (isinstance(used, Tensor) and used.requires_grad):
            raise InputError(
                f"{name} uses a trainable tensor of shape {tuple(used.shape)} that is not among its parameters(), so "
                "torch neither trains nor saves it. Make it an attribute of type nn.Parameter, with no arithmetic or "
                ".to() after that. Keep several in an nn.ParameterList, and a constant in a buffer."
            )


def _has_state(layer: nn.Module) -> bool:
    """Whether it matters that torch cannot reach this layer. It does not for an activation function, say."""
    is_dropping = isinstance(layer, _DROPOUTS) and layer.training and layer.p > 0
    return is_dropping or bool([*layer.parameters(), *layer.buffers()])
