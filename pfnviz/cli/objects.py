"""A user's own objects, which a command names as `module:object`. That imports code, so no page may call this."""

import re
from collections.abc import Callable
from typing import Any

from pfnviz.errors import InputError

# Quoted text is matched first, so that a colon in a checkpoint's path is left alone.
_QUOTED_OR_OBJECT = re.compile(r"""(['"]).*?\1|(?P<object>[A-Za-z_][\w.]*:[A-Za-z_][\w.]*)""")


def loaded(options: dict[str, Any]) -> dict[str, Any]:
    """A command's options, with an object in place of each `module:object` that names a predictor, truth or prior."""
    loaders = {"network": predictor, "predictors": predictors, "truth": truths, "truths": truths, "prior": prior}
    return {name: loaders[name](value) if name in loaders else value for name, value in options.items()}


def predictors(given: Any) -> Any:
    """One predictor or several. If any is a user's own, they are named as they were typed."""
    listed = given if isinstance(given, list | tuple) else [given]
    if any(map(_holds_object, listed)):
        return {text: predictor(text) for text in listed}
    return _each(given, predictor)


def truths(given: Any) -> Any:
    """One truth or several."""
    return _each(given, lambda text: _instance(text, "Truth"))


def prior(text: Any) -> Any:
    return _instance(text, "Prior")


def _each(given: Any, load: Callable[[Any], Any]) -> Any:
    """`load` applied to one text, or to each text in lists and dictionaries."""
    if isinstance(given, dict):
        return {name: _each(item, load) for name, item in given.items()}
    if isinstance(given, list | tuple):
        return [_each(item, load) for item in given]
    return load(given)


def _holds_object(value: object) -> bool:
    return isinstance(value, str) and any(match["object"] for match in _QUOTED_OR_OBJECT.finditer(value))


def predictor(text: Any) -> Any:
    """The predictor for `module:object`, or for a spec around one, as in `localized(models:forest, k=50)`.

    Anything else is returned as it is.
    """
    from pfnviz.predictors import PREDICTORS, as_predictor, plugins

    if not _holds_object(text):
        return text
    objects: dict[str, object] = {}

    def stand_in(match: re.Match[str]) -> str:
        if not match["object"]:
            return match[0]
        name = f"{re.sub(r'[.:]', '_', match['object'])}_"
        objects[name] = as_predictor(plugins.load_object(match["object"]))
        return name

    return PREDICTORS.build(_QUOTED_OR_OBJECT.sub(stand_in, text), objects=objects)


def _instance(text: Any, kind: str) -> Any:
    """The `Truth` or the `Prior` that `module:object` names. Anything else is returned as it is."""
    from pfnviz.predictors import plugins
    from pfnviz.priors.base import Prior
    from pfnviz.truths.base import TruthModel

    if not (isinstance(text, str) and plugins.names_object(text.strip())):
        return text
    found = plugins.load_object(text.strip())
    if not isinstance(found, str | (TruthModel if kind == "Truth" else Prior)):
        raise InputError(f"{text} is a {type(found).__name__}. It must be a pfnviz.{kind}(function, d=...).")
    return found
