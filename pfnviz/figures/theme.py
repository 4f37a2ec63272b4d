"""One look for every figure. The colours (Okabe and Ito's, and Tol's) read on light and dark grounds."""

import html
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale
from plotly.subplots import make_subplots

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
GREY = "#868b94"
INK = "#1b1e23"  # for marks on a probability map, which looks the same in both themes
PROBABILITY_SCALE = [[0, "#5e3c99"], [0.25, "#b2abd2"], [0.5, "#f2f0ee"], [0.75, "#fdb863"], [1, "#c65102"]]

_COLOURS = {  # by a predictor's registered name
    "pfn": BLUE,
    "window": PURPLE,
    "knn": OLIVE,
    "constant": GREY,
    "attention": PINK,
    "small_pfn": SKY,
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
}
_VARIANT_COLOURS = {  # by a word in the spec
    "growing": ROSE,
    "shrinking": TEAL,
    "short": OLIVE,
    "narrow": PINK,
    "ppd(histogram": ORANGE,
    "ppd(logistic": PINK,
}
_RULE_COLOURS: dict[object, str] = {"paper": ORANGE, "scaled": GREEN, "script": PINK, "localpfn": SKY, "root": TEAL}
_SPARE_COLOURS = (ROSE, TEAL, RED, PINK, SKY)
_SYMBOLS = ("circle", "square", "diamond", "cross", "star")
_DASHES = ("solid", "dash", "dashdot", "longdash", "dot")  # one for each symbol
_FONT_SIZE = 13
_AXIS = {"gridcolor": "rgba(134,139,148,0.18)", "zeroline": False, "automargin": True, "title": {"standoff": 6}}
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
    """Return a predictor's colour, which is the same in every figure."""
    if isinstance(predictor, Localized):
        if isinstance(predictor.base, LocalPfn):
            return colour(predictor.base)
        return _RULE_COLOURS.get(predictor.k, RED)
    name = PREDICTORS.name(predictor)
    if name and not isinstance(predictor, Wrapper):
        spec = PREDICTORS.spec(predictor)
        for word, variant_colour in _VARIANT_COLOURS.items():
            if word in spec:
                return variant_colour
    if name and name in _COLOURS:
        return _COLOURS[name]
    checksum = zlib.crc32(predictor.title.encode())  # unlike `hash`, it is the same in every process
    return _SPARE_COLOURS[checksum % len(_SPARE_COLOURS)]


def style(predictor: Predictor) -> Style:
    """Return the style of a predictor that is drawn alone."""
    return Style(predictor.title, colour(predictor))


def styles(study: OnPredictors, *, marked: bool = False) -> dict[str, Style]:
    """Return a style for each of the study's predictors.

    Predictors that share a colour differ in symbol and dash. If `marked`, they all do.
    """
    chosen: dict[str, Style] = {}
    for name, predictor in study.predictors.items():
        own_colour = colour(predictor)
        to_differ_from = [other for other in chosen.values() if marked or other.colour == own_colour]
        mark = len(to_differ_from) % len(_SYMBOLS)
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


def _hex_colour(rgb: Sequence[float]) -> str:
    channels = bytes(round(255 * share) for share in rgb)
    return f"#{channels.hex()}"


def panels(*titles: str, height: int = 400, gap: float = 0.08, **options: Any) -> go.Figure:
    """Return an empty figure with panels side by side, one for each title, with the legend below."""
    figure = go.Figure(layout={"template": _TEMPLATE})
    make_subplots(
        cols=len(titles), subplot_titles=list(map(plain, titles)), horizontal_spacing=gap, figure=figure, **options
    )
    figure.update_annotations(font_size=15)
    figure.update_xaxes(showgrid=True)
    return figure.update_layout(
        height=height,
        margin={"l": 10, "r": 10, "t": 28 if any(titles) else 8, "b": 10},
        legend={
            "orientation": "h",
            "x": 0,
            "y": 0,
            "yref": "container",
            "yanchor": "bottom",
            "font": {"size": _FONT_SIZE},
        },
        hovermode="closest",
        uirevision="kept",  # a zoom survives while results stream in
    )


def enlarged(figure: go.Figure) -> go.Figure:
    """Enlarge the figure's type in place, for the back of a lecture hall, and return the figure."""
    figure.update_layout(font_size=17, legend_font_size=17, height=round(1.15 * figure.layout.height))
    figure.update_layout(margin_t=figure.layout.margin.t + 6)
    for annotation in figure.layout.annotations:
        annotation.font.size = (annotation.font.size or _FONT_SIZE) + 2
    figure.update_xaxes(tickfont_size=16, title_font_size=18)
    figure.update_yaxes(tickfont_size=16, title_font_size=18)
    return figure
