"""What a report says about a user's model, so that a reader can tell which one was measured."""

import hashlib
import inspect
import sys
from dataclasses import asdict
from functools import partial
from numbers import Number
from typing import Any

from pfnviz.predictors.base import Predictor


def describe(model: Any) -> dict[str, str]:
    """The model's class or function, its parameters, and a hash of its weights or of its code where it has those."""
    if isinstance(model, partial):
        return describe(model.func) | {"parameters": _listed(dict(enumerate(model.args)) | model.keywords)}
    if inspect.ismethod(model):
        return describe(model.__self__) | {"method": model.__name__}
    if inspect.isfunction(model):
        return {"function": _full_name(model), "code": _code_digest(model)}

    facts = {"class": _full_name(type(model))}
    torch = sys.modules.get("torch")  # no model can be a module unless torch is loaded
    if torch and isinstance(model, torch.nn.Module):
        from pfnviz.networks import alterable, own_module, scores

        weights = sum(parameter.numel() for parameter in model.parameters())
        settings = {name: value for name, value in _plain_attributes(model).items() if name != "training"}
        facts["parameters"] = _listed({"weights": weights} | settings)
        if isinstance(model, alterable.Transformer):
            facts["architecture"] = _listed(asdict(model.architecture))
        if altered := alterable.altered_parts(model):
            facts["scores"] = ", ".join(f"{scores.name_of(f)} ({scores.digest(f, shape)})" for f, shape in altered)
        return facts | {"structure": str(own_module.structure(model)), "checkpoint": own_module.digest(model)}
    parameters = model.get_params() if hasattr(model, "get_params") else _plain_attributes(model)
    facts["parameters"] = _listed(parameters)
    for name, value in parameters.items():
        if isinstance(value, Predictor):  # such as the network inside a LocalizedClassifier
            facts |= {f"{name} {fact}": text for fact, text in value.provenance.items()}
    return facts


def _full_name(named: Any) -> str:
    return f"{named.__module__}.{named.__qualname__}"


def _code_digest(function: Any) -> str:
    """A hash of the source. A function that was typed at a prompt has none, and gives its bytecode."""
    try:
        code = inspect.getsource(function).encode()
    except OSError:
        code = function.__code__.co_code
    return hashlib.sha256(code).hexdigest()


def _plain_attributes(model: object) -> dict[str, object]:
    attributes = getattr(model, "__dict__", {})
    public = {name: value for name, value in attributes.items() if not name.startswith("_")}
    return {name: value for name, value in public.items() if isinstance(value, Number | str)}


def _listed(parameters: dict[Any, object]) -> str:
    return ", ".join(f"{name}={' '.join(repr(value).split())}" for name, value in parameters.items()) or "none"
