"""The predictors and truths that the playground offers, in words."""

from contextlib import suppress

from pfnviz.errors import InputError
from pfnviz.lessons.pickers.predictors import menu_specs
from pfnviz.networks.checkpoint import BUNDLED, shipped
from pfnviz.networks.settings import Architecture
from pfnviz.predictors import PREDICTORS
from pfnviz.predictors.plugins import available

_PREDICTORS = {  # by spec, as the menu calls them
    "pfn": "Network",
    "localized(pfn, k=paper)": "Localized network",
    "focused(pfn)": "Focused network",
    "knn": "Nearest neighbours",
    "window(bandwidth=0.5)": "Narrow window",
    "window": "Wide window",
    "attention": "One layer of attention",
    "sharpened_pfn": "Sharpened network",
}
TRUTHS_IN_WORDS = {
    "rings(d=2, frequency=2.5)": "Rings",
    "sine(d=2, frequency=1.5)": "Waves",
    "xor(d=2)": "Quadrants",
    "linear(d=2)": "A slope",
    "step(d=2)": "A step",
}


def checked_predictor(spec: str) -> str:
    """Return the standard form of a visitor's spec, if that predictor is installed and takes two features."""
    predictor = PREDICTORS.build(spec, trusted=False)
    predictor.check(d=2)
    return PREDICTORS.spec(predictor)


def menu_label(spec: str) -> str:
    """Return what a menu calls the predictor."""
    return _PREDICTORS.get(spec) or PREDICTORS.build(spec, trusted=False).title


def offered_predictors() -> list[str]:
    """Return the specs of all that can run here: the ones above, the plugins, and any other that wraps none."""
    offered = []
    for spec in dict.fromkeys([*_PREDICTORS, *menu_specs(available())]):
        with suppress(InputError):
            offered.append(checked_predictor(spec))
    return offered


def architecture() -> Architecture:
    """Return the sizes of the bundled network."""
    return shipped(BUNDLED).architecture
