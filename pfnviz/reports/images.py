"""A figure as an image. Kaleido draws it in Chrome or Chromium, so both must be installed."""

from pathlib import Path

import plotly.graph_objects as go

from pfnviz.errors import InputError, Unavailable

_FORMATS = ("pdf", "svg", "png")
_WIDTH = 900  # pixels
_PNG_SCALE = 3  # for about 400 dots to the inch across a page


def format_of(path: Path) -> str:
    image_format = path.suffix.lower().removeprefix(".")
    if image_format not in _FORMATS:
        raise InputError(f"A figure's file must end in .pdf, .svg or .png; {path.name!r} does not.")
    return image_format


def render(figure: go.Figure, image_format: str) -> bytes:
    try:
        import kaleido
        from kaleido.errors import BrowserClosedError, BrowserFailedError, ChromeNotFoundError
    except ImportError as error:
        raise Unavailable('Images need the extra "images". Install it with `pip install "pfnviz[images]"`.') from error
    options = {
        "format": image_format,
        "width": _WIDTH,
        "height": figure.layout.height,
        "scale": _PNG_SCALE if image_format == "png" else 1,
    }
    try:
        return kaleido.calc_fig_sync(figure, opts=options, kopts={"mathjax": False})  # or it would fetch MathJax
    except ChromeNotFoundError as error:
        raise Unavailable("Images need Chrome or Chromium. Install either, or run `kaleido_get_chrome`.") from error
    except (BrowserFailedError, BrowserClosedError) as error:
        raise Unavailable(
            "Chrome or Chromium did not start, or closed before the image was drawn. Check that it runs on this "
            "computer, or run `kaleido_get_chrome`, or name another one in BROWSER_PATH."
        ) from error
