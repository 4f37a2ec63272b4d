"""Loading TabPFN's network, and predicting with it. Importing this loads the tabpfn package."""

from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import torch
from tabpfn import TabPFNClassifier, __version__
from tabpfn.base import ModelSpecs, initialize_tabpfn_model
from tabpfn.preprocessing import PreprocessorConfig

from pfnviz.arrays import Floats, Integers
from pfnviz.errors import InputError
from pfnviz.networks.tabpfn.attention import read_attention

# With these settings the package makes one forward pass on the features as they are given.
PLAIN_SETTINGS: dict[str, Any] = {
    "n_estimators": 1,
    "softmax_temperature": 1.0,
    "inference_precision": torch.float32,
    "inference_config": {
        "FINGERPRINT_FEATURE": False,
        "FEATURE_SHIFT_METHOD": None,
        "CLASS_SHIFT_METHOD": None,
        "OUTLIER_REMOVAL_STD": None,
        "PREPROCESS_TRANSFORMS": [PreprocessorConfig("none", categorical_name="numeric")],
    },
}


class _SharedNetwork(ModelSpecs):
    """A loaded network that many estimators use."""

    def __sklearn_clone__(self) -> Self:
        """The package clones its estimator for each batch, which would copy the network."""
        return self


@lru_cache(maxsize=4)
def _network(path: Path, digest: str, bits: int, device: str) -> ModelSpecs:
    """The network in that file. It is loaded once for each precision and device, as an estimator casts and moves it."""
    path.stat()  # given a path that is not there, the package would start a download
    try:
        models, configs, _, inference = initialize_tabpfn_model(path, "classifier")
    except Exception as error:  # a wrong file fails in many ways
        raise InputError(f"tabpfn {__version__} cannot load {path.name}: {error!r}") from error
    return _SharedNetwork(models[0], configs[0], inference)


class Classifier:
    """A new estimator of the package, on the shared network in `path`. It must not serve two threads.

    `digest` is the file's hash, so that a file that has changed is loaded again. It computes in 16 or 32 `bits`.
    """

    def __init__(self, path: Path, digest: str, mode: str, bits: int, device: str) -> None:
        settings: dict[str, Any] = {"inference_precision": "autocast" if bits == 16 else torch.float32}
        if mode == "plain":
            settings = PLAIN_SETTINGS
        self._estimator = TabPFNClassifier(
            model_path=_network(path, digest, bits, device),
            device=device,
            ignore_pretraining_limits=True,
            **settings,
        )

    def predict(self, x: Floats, y: Integers, query: Floats) -> Floats:
        """Probabilities [B, m, classes present] for x [B, n, d], y [B, n] and `query` [B, m, d].

        All B data sets must hold the same classes. One alone takes the package's ordinary path, which saves memory.
        """
        if len(x) == 1:
            return self._estimator.fit(x[0], y[0]).predict_proba(query[0])[None]
        return self._estimator.predict_proba_batched(list(x), list(y), list(query))

    def attention(self, x: Floats, y: Integers, query: Floats) -> Floats | None:
        """The queries' weights [layers, heads, m, n] on one data set, or None if they cannot be read."""
        return read_attention(self._estimator, x, y, query)
