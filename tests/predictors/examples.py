"""Every registered predictor, and each wrapper around several of them."""

from dataclasses import fields

from pfnviz.predictors import PREDICTORS
from pfnviz.specs import NESTED

WRAPPERS = [name for name in PREDICTORS.entries if any(f.metadata == NESTED for f in fields(PREDICTORS.load(name)))]
SPECS = [name for name in PREDICTORS.entries if name not in WRAPPERS]
SPECS += [f"{wrapper}({base})" for wrapper in WRAPPERS for base in ("pfn", "window")]
