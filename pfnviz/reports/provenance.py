"""What someone needs in order to repeat a result: the models, the settings with their seed, and the software."""

import platform
from collections.abc import Mapping
from dataclasses import fields
from importlib import metadata

import numpy as np

from pfnviz.engine.keys import key
from pfnviz.predictors import PREDICTORS
from pfnviz.predictors.base import Predictor
from pfnviz.predictors.describing import describe
from pfnviz.priors import PRIORS
from pfnviz.priors.base import Prior
from pfnviz.studies import STUDIES
from pfnviz.studies.base import Study
from pfnviz.studies.error.across_truths import AcrossTruths
from pfnviz.studies.error.training_runs import NamedRuns
from pfnviz.studies.setting_types import NamedPredictors, given_settings
from pfnviz.truths import TRUTHS
from pfnviz.truths.base import TruthModel
from pfnviz.truths.custom import Truth
from pfnviz.version import __version__

FORMAT = 1
_PACKAGES = ("numpy", "scipy", "scikit-learn", "torch")


def of_study(study: Study) -> dict[str, str]:
    """Every setting, then what identifies each predictor and training run, and then the versions."""
    if isinstance(study, AcrossTruths):
        truths = {f"truth {name}": as_text(part.truth) for name, part in study.parts.items()}
        return of_study(study.first) | {"truth": ", ".join(study.parts)} | truths
    facts = {"study": STUDIES.name(study) or "pretrain"}
    given = given_settings(study)
    for field in fields(study):
        value = getattr(study, field.name)
        if isinstance(value, Predictor):
            facts |= _prefixed(field.name, of_predictor(value))
        elif isinstance(value, NamedPredictors):
            predictors = value.every_run if isinstance(value, NamedRuns) else value
            for name, predictor in predictors.items():
                facts |= _prefixed(f"predictor {name}", of_predictor(predictor))
        elif isinstance(value, dict):
            facts |= {name: str(entry) for name, entry in value.items()}
        else:
            facts[field.name] = given[field.name] if isinstance(given[field.name], str) else as_text(value)
    return facts | software()


def of_predictor(predictor: Predictor) -> dict[str, str]:
    """Its spec, and whatever else decides its answers: a class and its parameters, or a checkpoint's hash."""
    return {"spec": PREDICTORS.spec(predictor), **predictor.provenance}


def as_text(value: object) -> str:
    """A setting in one line. An array gives its shape and a hash, and never its numbers."""
    if isinstance(value, Truth):
        function = "; ".join(f"{name} {text}" for name, text in describe(value.function).items())
        answers = f"its answers have the hash {value.answers_hash}"
        return f"{value}, with {value.classes} classes; features {value.features}; {function}; {answers}"
    if isinstance(value, TruthModel):
        return TRUTHS.spec(value)
    if isinstance(value, Prior):
        return PRIORS.spec(value)
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}, with the hash {key(value)}"
    if isinstance(value, Mapping):
        return ", ".join(map(str, value))
    return str(list(value) if isinstance(value, tuple) else value)


def software() -> dict[str, str]:
    versions = {package: metadata.version(package) for package in _PACKAGES}
    return {"pfnviz": __version__, "python": platform.python_version(), **versions, "format_version": str(FORMAT)}


def _prefixed(prefix: str, facts: dict[str, str]) -> dict[str, str]:
    return {f"{prefix}: {name}": text for name, text in facts.items()}
