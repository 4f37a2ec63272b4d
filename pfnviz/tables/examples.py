"""Tables to try things on. The real ones come with scikit-learn."""

from functools import cache

import numpy as np
import pandas as pd

from pfnviz.engine.seeds import stream

EXAMPLES = {
    "breast_cancer": "Breast cancer, Wisconsin (Wolberg, Street and Mangasarian)",
    "wine": "Wine cultivars (Forina and colleagues)",
    "iris": "Irises (Anderson, Fisher)",
    "rings": "Narrow rings (simulated)",
}
TARGET = "class"


@cache
def example(name: str) -> pd.DataFrame:
    if name == "rings":
        x, rng = stream(0, "rings table").uniform(-2, 2, (3000, 2)).round(4), stream(0, "rings labels")
        inner = rng.random(len(x)) < 0.5 + 0.45 * np.cos(9 * np.hypot(*x.T))
        return pd.DataFrame({"x1": x[:, 0], "x2": x[:, 1], TARGET: np.where(inner, "ring", "gap")})
    from sklearn import datasets

    data = getattr(datasets, f"load_{name}")(as_frame=True)
    return data.data.assign(**{TARGET: data.target_names[data.target]})
