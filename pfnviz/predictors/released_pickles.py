"""The migration of classifiers that were pickled before there was a format. See `pickling.py` for today's.

Those pickles hold our objects themselves. Python imports their classes before any code of ours sees the state. So
each class in `NAMED_CLASSES` must stay importable from that module, and keep the names of its attributes. If one has
to move, leave a module under the old name that imports it.

Two migrations cannot be here, as a user's own object may hold such a predictor outside any classifier:
`Focused._keeps_features` and `Network._awaits_check` have defaults in their classes.
"""

from typing import Any

NAMED_CLASSES = {
    "pfnviz.networks.checkpoint": ["Checkpoint"],
    "pfnviz.networks.settings": ["Architecture"],
    "pfnviz.predictors.attention": ["Attention"],
    "pfnviz.predictors.base": ["Context"],
    "pfnviz.predictors.boosted": ["Boosted"],
    "pfnviz.predictors.bridge": ["ClassifierBridge", "FunctionBridge"],
    "pfnviz.predictors.constant": ["Constant"],
    "pfnviz.predictors.estimators": ["LocalizedClassifier", "PFNClassifier"],
    "pfnviz.predictors.focused": ["Focus", "Focused"],
    "pfnviz.predictors.focused_classifier": ["FocusedClassifier"],
    "pfnviz.predictors.focusing.directions": ["Directions"],
    "pfnviz.predictors.focusing.patches": ["Balls", "Patches"],
    "pfnviz.predictors.knn": ["Knn"],
    "pfnviz.predictors.localized": ["Localized"],
    "pfnviz.predictors.network": ["Network"],
    "pfnviz.predictors.order": ["Latest", "Symmetrized"],
    "pfnviz.predictors.pfn": ["Pfn"],
    "pfnviz.predictors.pfn_variants": ["LocalPfn", "SharpenedPfn", "TrainedPfn"],
    "pfnviz.predictors.plugins": ["Plugin"],
    "pfnviz.predictors.ppd": ["Ppd"],
    "pfnviz.predictors.remedies": ["Averaged", "Bagged"],
    "pfnviz.predictors.small_pfn": ["SmallPfn"],
    "pfnviz.predictors.tabpfn": ["TabPfn"],
    "pfnviz.predictors.tree": ["Ensemble", "Tree"],
    "pfnviz.predictors.widened": ["Widened"],
    "pfnviz.predictors.window": ["Window"],
    "pfnviz.priors.gaussian_process": ["GaussianProcess"],
    "pfnviz.priors.histogram": ["Histogram"],
    "pfnviz.priors.logistic": ["Logistic"],
    "pfnviz.tables.encoding": ["Encoder"],
    # These two, where `estimator` was the whole result of `pretrain`:
    "pfnviz.api.pretraining": ["Trained"],
    "pfnviz.studies.loss_curve": ["LossCurve", "LossCurveResult"],
}


def migrated(attributes: dict[str, Any]) -> dict[str, Any]:
    """The `attributes` of a classifier from such a pickle, with what has been added since."""
    if "_encoder" in attributes:  # the first release's did not record what each column held
        encoder = vars(attributes["_encoder"])
        encoder.setdefault("_quantities", {})
        encoder.setdefault("_known_values", {})
    return attributes
