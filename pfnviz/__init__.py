"""See, teach and test why prior-data fitted networks learn.

The names in `__all__` are the public interface; every submodule is private. They load on first
use, so that importing the package stays quick.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from pfnviz.version import __version__ as __version__

if _TYPE_CHECKING:
    from pfnviz.api.auditing import audit
    from pfnviz.api.exchange import export_datasets, import_predictions
    from pfnviz.api.pretraining import pretrain
    from pfnviz.api.result import Result
    from pfnviz.api.studies import bias_variance, evaluate, run
    from pfnviz.api.training_runs import pretrain_runs
    from pfnviz.bayes.custom import Triple
    from pfnviz.bayes.draws import observables
    from pfnviz.errors import InputError, ReliabilityWarning, StoreWarning
    from pfnviz.networks.alterable import Transformer
    from pfnviz.predictors import as_predictor
    from pfnviz.predictors.corrected_classifier import CorrectedClassifier
    from pfnviz.predictors.estimators import LocalizedClassifier, PFNClassifier
    from pfnviz.predictors.focused_classifier import FocusedClassifier
    from pfnviz.predictors.network import Network
    from pfnviz.priors.custom import Prior
    from pfnviz.tables.reading import read_table
    from pfnviz.truths.custom import Truth

__all__ = [
    "CorrectedClassifier",
    "FocusedClassifier",
    "InputError",
    "LocalizedClassifier",
    "Network",
    "PFNClassifier",
    "Prior",
    "ReliabilityWarning",
    "Result",
    "StoreWarning",
    "Transformer",
    "Triple",
    "Truth",
    "as_predictor",
    "audit",
    "bias_variance",
    "evaluate",
    "export_datasets",
    "import_predictions",
    "observables",
    "pretrain",
    "pretrain_runs",
    "read_table",
    "run",
]

_MODULES = {  # where each public name is defined
    "CorrectedClassifier": "predictors.corrected_classifier",
    "FocusedClassifier": "predictors.focused_classifier",
    "InputError": "errors",
    "LocalizedClassifier": "predictors.estimators",
    "Network": "predictors.network",
    "PFNClassifier": "predictors.estimators",
    "Prior": "priors.custom",
    "ReliabilityWarning": "errors",
    "Result": "api.result",
    "StoreWarning": "errors",
    "Transformer": "networks.alterable",
    "Triple": "bayes.custom",
    "Truth": "truths.custom",
    "as_predictor": "predictors",
    "audit": "api.auditing",
    "bias_variance": "api.studies",
    "evaluate": "api.studies",
    "export_datasets": "api.exchange",
    "import_predictions": "api.exchange",
    "observables": "bayes.draws",
    "pretrain": "api.pretraining",
    "pretrain_runs": "api.training_runs",
    "read_table": "tables.reading",
    "run": "api.studies",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'pfnviz' has no attribute {name!r}")
    module = _import_module(f"pfnviz.{_MODULES[name]}")
    return getattr(module, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
