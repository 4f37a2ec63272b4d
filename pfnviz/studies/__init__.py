"""Studies: frozen settings in, a frozen outcome out."""

from pfnviz.specs import Registry
from pfnviz.studies.base import Study

STUDIES: Registry[Study] = Registry(
    "study",
    "bias_variance",
    {
        "bias_variance": "pfnviz.studies.bias_variance:BiasVariance",
        "localization": "pfnviz.studies.localization:Localization",
    },
)
