"""Every registered predictor, and each wrapper around several of them."""

from pfnviz.predictors import PREDICTORS
from pfnviz.predictors.base import Wrapper

WRAPPERS = [name for name in PREDICTORS.entries if issubclass(PREDICTORS.load(name), Wrapper)]
SPECS = [name for name in PREDICTORS.entries if name not in [*WRAPPERS, "tabpfn", "plugin"]]  # these need setting up
SPECS += [f"{wrapper}({base})" for wrapper in WRAPPERS for base in ("pfn", "window")]
SPECS += [
    "localized(pfn, k=paper)",
    "localized(window, k=7)",
    "ppd(histogram)",
    "ppd(logistic)",
    "attention(weights=random)",
    "symmetrized(latest(knn))",
]
