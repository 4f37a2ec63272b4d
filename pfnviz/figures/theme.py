"""One look for every figure. The colours (most are Okabe and Ito's, or Tol's) read on light and dark grounds."""

import html
import math
import re
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale
from plotly.subplots import make_subplots

from pfnviz.arrays import Floats
from pfnviz.predictors import PREDICTORS
from pfnviz.predictors.base import Predictor, Wrapper
from pfnviz.predictors.localized import Localized
from pfnviz.predictors.pfn_variants import LocalPfn
from pfnviz.studies.settings import OnPredictors

BLUE = "#1f83c4"
ORANGE = "#e69f00"
GREEN = "#009e73"
PINK = "#cc79a7"
SKY = "#56b4e9"
RED = "#d55e00"
PURPLE = "#8866cc"
OLIVE = "#999933"
TEAL = "#44aa99"
ROSE = "#cc6677"
BROWN = "#9c5f2e"
MAGENTA = "#cc3fb8"
LIME = "#6fbf2a"
INDIGO = "#5566ee"
GREY = "#868b94"  # No predictor has this colour or the next two, which are for the truth, the theory and keys.
TAN = "#a89070"
SLATE = "#5d7089"
INK = "#1b1e23"  # for marks on a probability map, which looks the same in both themes
PROBABILITY_SCALE = [[0, "#5e3c99"], [0.25, "#b2abd2"], [0.5, "#f2f0ee"], [0.75, "#fdb863"], [1, "#c65102"]]

_COLOURS = {  # by a predictor's registered name
    "pfn": BLUE,
    "window": PURPLE,
    "knn": OLIVE,
    "constant": INDIGO,
    "attention": PINK,
    "small_pfn": GREEN,
    "ppd": RED,
    "tree": ROSE,
    "ensemble": TEAL,
    "tabpfn": PURPLE,
    "local_pfn": PURPLE,
    "sharpened_pfn": ORANGE,
    "averaged": OLIVE,
    "bagged": PINK,
    "boosted": TEAL,
    "focused": RED,
    "corrected": MAGENTA,
}
_VARIANT_COLOURS = {  # by the first pattern that is found in the spec
    "growing": ROSE,
    "shrinking": TEAL,
    "short": OLIVE,
    "narrow": PINK,
    r"ppd\(histogram": ORANGE,
    r"ppd\(logistic": PINK,
    r"window\((bandwidth=)?0\.[0-3]": BROWN,  # a small window
    r"knn\((k=)?\d": LIME,  # a fixed number of neighbours
}
_RULE_COLOURS: dict[object, str] = {"paper": ORANGE, "scaled": GREEN, "script": PINK, "localpfn": SKY, "root": TEAL}
_SPARE_COLOURS = (ROSE, TEAL, RED, PINK, SKY)  # for predictors that the tables above do not know
_PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, RED, PURPLE, OLIVE, TEAL, ROSE, BROWN, MAGENTA, LIME, INDIGO)
_BRIGHTNESS = np.array([0.3, 0.59, 0.11])  # of red, green and blue
_TOOLBAR_WIDTH = 32  # pixels; it stands upright in the right margin, where it covers nothing
_SYMBOLS = ("circle", "square", "diamond", "cross", "star")
_DASHES = ("solid", "dash", "dashdot", "longdash", "dot")  # one for each symbol
_FONT_SIZE = 13
_AXIS = {"gridcolor": "rgba(134,139,148,0.18)", "zeroline": False, "automargin": True, "title": {"standoff": 6}}
_LEGEND = {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom", "font": {"size": _FONT_SIZE}}
_TEMPLATE = {
    "layout": {
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"size": _FONT_SIZE},
    }
}


@dataclass(frozen=True)
class Style:
    """How one series looks. Its name is plain text."""

    name: str
    colour: str = GREY
    symbol: str = "circle"
    dash: str = "solid"

    def faded(self, opacity: float) -> str:
        """Return the colour with that opacity, in CSS."""
        red, green, blue = bytes.fromhex(self.colour[1:])
        return f"rgba({red},{green},{blue},{opacity})"


TRUTH = Style("Truth", GREY, dash="dash")


def plain(text: str) -> str:
    """Escape `text`, so that Plotly reads no markup in it."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def colour(predictor: Predictor) -> str:
    """Return a predictor's own colour. It has that in every figure, unless `colours` must set it apart."""
    if isinstance(predictor, Localized):
        if isinstance(predictor.base, LocalPfn):
            return colour(predictor.base)
        return _RULE_COLOURS.get(predictor.k, LIME)
    name = PREDICTORS.name(predictor)
    if name and not isinstance(predictor, Wrapper):
        spec = PREDICTORS.spec(predictor)
        for pattern, variant_colour in _VARIANT_COLOURS.items():
            if re.search(pattern, spec):
                return variant_colour
    if name and name in _COLOURS:
        return _COLOURS[name]
    checksum = zlib.crc32(predictor.title.encode())  # unlike `hash`, it is the same in every process
    return _SPARE_COLOURS[checksum % len(_SPARE_COLOURS)]


def colours(predictors: Mapping[str, Predictor]) -> dict[str, str]:
    """Return a different colour for each predictor, by its name. Their order plays no part.

    Of several with the same `colour`, it stays with one that has a spec, and then with the shortest title. Each of
    the others takes the colour that is least like those in use.
    """

    def claim(name: str) -> tuple[bool, int, str, str]:
        predictor = predictors[name]
        return not PREDICTORS.name(predictor), len(predictor.title), predictor.title, name

    chosen: dict[str, str] = {}
    names = sorted(predictors, key=claim)
    for name in names:
        own_colour = colour(predictors[name])
        if own_colour not in chosen.values():
            chosen[name] = own_colour
    for name in names:
        if name not in chosen:
            chosen[name] = _least_like(chosen.values())
    return {name: chosen[name] for name in predictors}


def unused(wanted: str, taken: Collection[str]) -> str:
    """Return the colour `wanted` if it is free, or else a shade of it, so that related series still look related."""
    if wanted not in taken:
        return wanted
    is_light = _shares(wanted) @ _BRIGHTNESS > 0.55  # The shade that is nearer to middle grey reads on both grounds.
    for shade in (darker, lighter) if is_light else (lighter, darker):
        if shade(wanted) not in taken:
            return shade(wanted)
    return _least_like(taken)


def darker(own_colour: str) -> str:
    return _hex_colour(0.68 * _shares(own_colour))


def lighter(own_colour: str) -> str:
    return _hex_colour(0.3 + 0.7 * _shares(own_colour))


def _least_like(taken: Collection[str]) -> str:
    """The colour of the palette that is farthest from all those `taken`, or a shade once the palette is used up."""
    free = [candidate for candidate in _PALETTE if candidate not in taken]
    candidates = free or [shade(candidate) for shade in (darker, lighter) for candidate in _PALETTE]
    in_use = [_shares(other) for other in taken if other.startswith("#")]  # A figure may also name a colour in CSS.
    return max(candidates, key=lambda candidate: min(math.dist(_shares(candidate), other) for other in in_use))


def _shares(hex_colour: str) -> Floats:
    """The shares [3] of red, green and blue."""
    return np.array(list(bytes.fromhex(hex_colour[1:]))) / 255


def style(predictor: Predictor) -> Style:
    """Return the style of a predictor that is drawn alone."""
    return Style(predictor.title, colour(predictor))


def styles(study: OnPredictors, *, marked: bool = False) -> dict[str, Style]:
    """Return a style for each of the study's predictors. They differ in colour, and if `marked` in symbol and dash."""
    chosen: dict[str, Style] = {}
    for index, (name, own_colour) in enumerate(colours(study.predictors).items()):
        mark = index % len(_SYMBOLS) if marked else 0
        chosen[name] = Style(study.title(name), own_colour, _SYMBOLS[mark], _DASHES[mark])
    return chosen


def ordered(names: Sequence[str]) -> list[Style]:
    """Return styles for series that have an order, such as sizes or heads."""
    positions = np.linspace(0.3, 0.9, len(names))
    shades = sample_colorscale("Viridis", list(positions), colortype="tuple")
    chosen = []
    for index, name in enumerate(names):
        symbol = _SYMBOLS[index % len(_SYMBOLS)]
        chosen.append(Style(name, _hex_colour(shades[index]), symbol))
    return chosen


def _hex_colour(rgb: Sequence[float] | Floats) -> str:
    channels = bytes(round(255 * share) for share in rgb)
    return f"#{channels.hex()}"


def panels(*titles: str, height: int = 400, gap: float = 0.08, **options: Any) -> go.Figure:
    """Return an empty figure with panels side by side, one for each title, with the legend below."""
    layout = {
        "template": _TEMPLATE,
        "height": height,
        "margin": {"l": 10, "r": _TOOLBAR_WIDTH, "t": 28 if any(titles) else 8, "b": 10},
        "legend": _LEGEND,
        "modebar": {"orientation": "v"},
        "hovermode": "closest",
        "uirevision": "kept",  # a zoom survives while results stream in
    }
    figure = go.Figure(layout=layout)
    make_subplots(
        cols=len(titles), subplot_titles=list(map(plain, titles)), horizontal_spacing=gap, figure=figure, **options
    )
    figure.update_annotations(font_size=15)
    return figure.update_xaxes(showgrid=True)


def enlarged(figure: go.Figure) -> go.Figure:
    """Enlarge the figure's type in place, for the back of a lecture hall, and return the figure."""
    figure.update_layout(font_size=17, legend_font_size=17, height=round(1.15 * figure.layout.height))
    figure.update_layout(margin_t=figure.layout.margin.t + 6)
    for annotation in figure.layout.annotations:
        annotation.font.size = (annotation.font.size or _FONT_SIZE) + 2
    figure.update_xaxes(tickfont_size=16, title_font_size=18)
    figure.update_yaxes(tickfont_size=16, title_font_size=18)
    return figure
