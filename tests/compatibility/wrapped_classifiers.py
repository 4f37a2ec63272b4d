"""Pickles of classifiers that would be fitted otherwise today: the default rule, class weights, absolute networks.

Each file in `tests/data/wrapped_classifiers` was written by this script, with the release of that commit installed:

    python tests/compatibility/wrapped_classifiers.py tests/data/wrapped_classifiers/52190a8.pickle

Never write them again with a later release. They stand for files that are already on users' disks.
"""

import pickle
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

import pfnviz

QUERY = np.linspace(0, 3, 7)[:, None]


def classifiers():
    absolute_checkpoint = Path(pfnviz.__file__).parent / "assets" / "small" / "gp-narrow.safetensors"
    weighted = LogisticRegression(class_weight={0: 1, 1: 9})
    cases = {
        "default rule": pfnviz.LocalizedClassifier(LogisticRegression()),
        "prefactor": pfnviz.LocalizedClassifier(LogisticRegression(), prefactor=0.5),
        "default rule in a spec": pfnviz.LocalizedClassifier("localized(window)", k=150),
        "class weights": pfnviz.LocalizedClassifier(weighted, k=50),
        "absolute": pfnviz.PFNClassifier(checkpoint=str(absolute_checkpoint)),
        "absolute, localized": pfnviz.LocalizedClassifier("small_pfn(variant=narrow)"),
    }
    if hasattr(pfnviz, "FocusedClassifier"):  # the first release has none
        cases["class weights, focused"] = pfnviz.FocusedClassifier(weighted)
        cases["absolute, focused"] = pfnviz.FocusedClassifier("small_pfn(variant=narrow)")
        cases["absolute, focused in a spec"] = pfnviz.LocalizedClassifier("focused(small_pfn(variant=narrow))", k=200)
    return cases


def write(file):
    """Store each classifier by its name, fitted and with its probabilities at `QUERY`."""
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 3, (200, 1))
    y = 1 + (rng.random(200) < 0.5 + np.sin(6 * x[:, 0]) / 2)
    stored = {name: (model.fit(x, y), model.predict_proba(QUERY)) for name, model in classifiers().items()}
    file.write_bytes(pickle.dumps(stored))


if __name__ == "__main__":
    write(Path(sys.argv[1]))
