"""Pickles of classifiers around a trained network and other predictor objects, and with a focus.

This script wrote both files in `tests/data/more_classifiers`: one with release 2e2ce8a, and one when format 1 was new.

    python tests/compatibility/more_classifiers.py tests/data/more_classifiers/2e2ce8a.pickle

Never write them again. They stand for files that are already on users' disks.
"""

import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import pfnviz

QUERY = pd.DataFrame({"x": [0.3, 1.4, np.nan], "colour": ["red", "blue", "green"]})


def classifiers():
    """Each classifier by its name, with the columns that it is given."""
    trained = pfnviz.pretrain("gp", steps=1, width=8, layers=1, max_size=8, batch_rows=32, workers=1, progress=False)
    linear = pfnviz.as_predictor(LogisticRegression(), cache_key="linear")
    return {
        "result of pretrain": (pfnviz.LocalizedClassifier(trained, k=20), ["x"]),
        "trained predictor": (pfnviz.FocusedClassifier(trained.predictor), ["x"]),
        "posterior": (pfnviz.LocalizedClassifier(pfnviz.as_predictor("ppd(histogram)"), k=20), ["x"]),
        "boosted": (pfnviz.LocalizedClassifier("boosted(window, size=8, rounds=2)", k=40), ["x", "colour"]),
        "focused": (pfnviz.FocusedClassifier(linear), ["x", "colour"]),
    }


def write(file):
    """Store each fitted classifier by its name, with a query and its probabilities there."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.uniform(0, 3, 200), "colour": rng.choice(["red", "blue"], 200)})
    labels = np.where(rng.random(200) < 0.5 + np.sin(3 * table.x) / 2, "yes", "no")
    stored = {}
    for name, (model, columns) in classifiers().items():
        query = QUERY[columns] if "colour" in columns else QUERY[columns].dropna()
        stored[name] = model.fit(table[columns], labels), query, model.predict_proba(query)
    file.write_bytes(pickle.dumps(stored))


if __name__ == "__main__":
    write(Path(sys.argv[1]))
