"""Predictors q(y | x, D): the registry of their specs, and how users' objects become predictors.

`base.py` has the protocol. To add a predictor, subclass `Predictor` in a file of its own and list it below.
"""

from collections.abc import Mapping
from dataclasses import replace

from pfnviz.errors import InputError
from pfnviz.predictors.base import Predictor, Wrapper
from pfnviz.predictors.bridge import AS_PROBABILITIES, ClassifierBridge, FunctionBridge, RegressorBridge
from pfnviz.predictors.network import Network
from pfnviz.specs import Registry

PREDICTORS: Registry[Predictor] = Registry(
    "predictor",
    "localized(pfn, k=paper)",
    {
        "pfn": "pfnviz.predictors.pfn:Pfn",
        "tabpfn": "pfnviz.predictors.tabpfn:TabPfn",
        "window": "pfnviz.predictors.window:Window",
        "knn": "pfnviz.predictors.knn:Knn",
        "constant": "pfnviz.predictors.constant:Constant",
        "attention": "pfnviz.predictors.attention:Attention",
        "small_pfn": "pfnviz.predictors.small_pfn:SmallPfn",
        "ppd": "pfnviz.predictors.ppd:Ppd",
        "tree": "pfnviz.predictors.tree:Tree",
        "ensemble": "pfnviz.predictors.tree:Ensemble",
        "local_pfn": "pfnviz.predictors.pfn_variants:LocalPfn",
        "sharpened_pfn": "pfnviz.predictors.pfn_variants:SharpenedPfn",
        "plugin": "pfnviz.predictors.plugins:Plugin",
        "latest": "pfnviz.predictors.order:Latest",
        "symmetrized": "pfnviz.predictors.order:Symmetrized",
        "localized": "pfnviz.predictors.localized:Localized",
        "focused": "pfnviz.predictors.focused:Focused",
        "corrected": "pfnviz.predictors.corrected:Corrected",
        "bagged": "pfnviz.predictors.remedies:Bagged",
        "boosted": "pfnviz.predictors.boosted:Boosted",
        "averaged": "pfnviz.predictors.remedies:Averaged",
        "widened": "pfnviz.predictors.widened:Widened",
    },
)


def as_predictor(model: object, *, cache_key: str | None = None) -> Predictor:
    """A spec, a scikit-learn classifier or regressor, or a function `f(x, y, query)` as a predictor.

    Studies call this themselves. Call it to give your model a `cache_key`, without which its results
    are not stored. Stored results are rechecked before they are used.
    """
    if cache_key is not None and not (isinstance(cache_key, str) and cache_key):
        raise InputError(f"cache_key must be a non-empty text, not {cache_key!r}.")
    if isinstance(model, str):
        return PREDICTORS.build(model)
    if cache_key and isinstance(model, ClassifierBridge | RegressorBridge | FunctionBridge):
        return replace(model, cache_key=cache_key)
    if cache_key and isinstance(model, Network):
        return model.with_cache_key(cache_key)
    if cache_key and isinstance(model, Wrapper):
        return replace(model, base=as_predictor(model.base, cache_key=cache_key))
    if isinstance(model, Predictor):
        return model
    if isinstance(model, type):
        raise InputError(f"{model.__name__} is a class. Pass an instance: {model.__name__}().")
    if hasattr(model, "_as_predictor"):
        return model._as_predictor()  # PFNClassifier needs no bridge, which would hide its batching
    if hasattr(model, "fit"):
        if hasattr(model, "predict_proba"):
            return ClassifierBridge(model, cache_key)
        if _is_regressor(model):
            return RegressorBridge(model, cache_key)
        raise InputError(f"{type(model).__name__} has no predict_proba. {_way_to_probabilities(model)}")
    if callable(model):
        return FunctionBridge(model, cache_key)
    raise InputError(f"A predictor is a spec, a scikit-learn estimator or a function f(x, y, query); not {model!r}.")


def _is_regressor(model: object) -> bool:
    """Whether an estimator without `predict_proba` predicts a mean. Scikit-learn's own say what they are."""
    declared = model.__sklearn_tags__().estimator_type if hasattr(model, "__sklearn_tags__") else None
    return declared in ("regressor", None) and hasattr(model, "predict") and not hasattr(model, "decision_function")


def _way_to_probabilities(model: object) -> str:
    """Advice for an estimator without `predict_proba`. Only one with a decision function can be calibrated."""
    if hasattr(model, "decision_function"):
        return "Wrap it in scikit-learn's calibration: `CalibratedClassifierCV(model)`."
    if hasattr(model, "predict"):
        return AS_PROBABILITIES
    return "Put it in a pipeline that ends with a classifier."


def as_predictors(models: object) -> dict[str, Predictor]:
    """One model, a list of them or {name: model}, as predictors by name. A repeated name gets a number."""
    if isinstance(models, Mapping):
        pairs = [(str(name), as_predictor(model)) for name, model in models.items()]
    elif isinstance(models, list | tuple):
        pairs = [_named(model) for model in models]
    else:
        pairs = [_named(models)]
    if not pairs:
        raise InputError("Give at least one predictor, such as 'pfn'.")
    predictors: dict[str, Predictor] = {}
    for name, predictor in pairs:
        if name in predictors:
            name = f"{name} #{len(predictors) + 1}"
        predictors[name] = predictor
    return predictors


def _named(model: object) -> tuple[str, Predictor]:
    """A name and a predictor for a model that was given without a name. A spec is its own name."""
    predictor = as_predictor(model)
    name = model.strip() if isinstance(model, str) else PREDICTORS.spec(predictor)
    return name, predictor
