"""Predictors see classes numbered from 0. A user's classifier inside one must still know the table's own labels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pfnviz.predictors.base import Predictor, Wrapper
from pfnviz.predictors.bridge import ClassifierBridge, LabelledBridge
from pfnviz.predictors.plugins import Plugin


def with_labels(predictor: Predictor, labels: Sequence[Any]) -> Predictor:
    """`predictor` for a table whose class c has the label `labels[c]`.

    One that holds no scikit-learn classifier is returned as it is.
    """
    match predictor:
        case ClassifierBridge():
            return LabelledBridge(predictor.model, predictor.cache_key, labels=tuple(labels))
        case Wrapper():
            base = with_labels(predictor.base, labels)
            return predictor if base is predictor.base else replace(predictor, base=base)
        case Plugin():
            model = with_labels(predictor.model, labels)
            return predictor if model is predictor.model else model
    return predictor
