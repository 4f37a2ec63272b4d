"""A figure as an image. Kaleido draws it in Chrome or Chromium, so both must be installed."""

from pathlib import Path

import plotly.graph_objects as go

from pfnviz.errors import InputError, Unavailable
from pfnviz.figures import paper

_FORMATS = ("pdf", "svg", "png")
_PNG_SCALE = 5  # for 480 dots to the inch

# Kaleido prints a PDF with margins, which would shrink the type and cut off the foot of a wide figure.
_NO_MARGINS = "<style>@page { margin: 0 } img { display: block }</style>"


def format_of(path: Path) -> str:
    image_format = path.suffix.lower().removeprefix(".")
    if image_format not in _FORMATS:
        raise InputError(f"A figure's file must end in .pdf, .svg or .png; {path.name!r} does not.")
    return image_format


def render(figure: go.Figure, image_format: str, width: float = paper.DEFAULT_WIDTH) -> bytes:
    """Draw the figure for paper, `width` inches wide."""
    printed = paper.for_paper(figure, width)
    try:
        import kaleido
        from kaleido.errors import BrowserClosedError, BrowserFailedError, ChromeNotFoundError
    except ImportError as error:
        raise Unavailable('Images need the extra "images". Install it with `pip install "pfnviz[images]"`.') from error
    options = {
        "format": image_format,
        "width": printed["layout"]["width"],
        "height": printed["layout"]["height"],
        "scale": _PNG_SCALE if image_format == "png" else 1,
    }
    page = kaleido.PageGenerator(mathjax=False)  # or it would fetch MathJax
    page.header += _NO_MARGINS
    try:
        return kaleido.calc_fig_sync(printed, opts=options, kopts={"page_generator": page})
    except ChromeNotFoundError as error:
        raise Unavailable("Images need Chrome or Chromium. Install either, or run `kaleido_get_chrome`.") from error
    except (BrowserFailedError, BrowserClosedError, OSError) as error:  # An OSError may also be a timeout.
        raise Unavailable(
            "Chrome or Chromium did not start, or closed before the image was drawn. Check that it runs on this "
            "computer, or run `kaleido_get_chrome`, or name another one in BROWSER_PATH."
        ) from error
