"""Which predictors hold a network that was trained on absolute positions. Nothing may centre or rescale its inputs."""

from pfnviz.predictors.base import Predictor, Wrapper
from pfnviz.predictors.bridge import ClassifierBridge
from pfnviz.predictors.network import Network
from pfnviz.predictors.pfn import Pfn
from pfnviz.predictors.plugins import Plugin


def is_absolute(predictor: Predictor) -> bool:
    """Whether `predictor` is such a network, or has one inside its wrappers, pipelines or searches."""
    match predictor:
        case Pfn():
            return predictor.weights.architecture.absolute
        case Network():
            architecture = getattr(predictor.module, "architecture", None)
            return getattr(architecture, "absolute", False)
        case Wrapper():
            return is_absolute(predictor.base)
        case Plugin():
            return is_absolute(predictor.model)
        case ClassifierBridge(model=model):
            parts = [model, *model.get_params().values()] if hasattr(model, "get_params") else []
            our_classifiers = [part for part in parts if hasattr(part, "_on_encoded")]
            return any(is_absolute(classifier._on_encoded()) for classifier in our_classifiers)
    return False
