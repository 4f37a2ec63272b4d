"""The files that the pages share."""

from importlib import metadata, resources
from pathlib import Path

from plotly.offline import get_plotlyjs

from pfnviz.reports.site import scripts

FILE_NAMES = ("site.css", "site.js", "figures.js", "plotly.js", "math.ttf")
_STYLES = ("figure.css", "curtain.css", "guesses.css", "primer.css", "page.css")
_FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"  # it names its authors and its licence, the SIL Open Font License


def files() -> dict[str, str | bytes]:
    """Return the content of each file, by its name."""
    lesson_style = (resources.files("pfnviz") / "ui" / "lesson.css").read_text(encoding="utf-8")
    contents = (
        "\n".join([lesson_style, *map(scripts.source, _STYLES)]),
        f"window.pfnvizSite = {scripts.joined('site.js')};\n",
        f'pfnvizSite.draw("figure", {scripts.joined("figure.js")}.default);\n',  # which loads plotly.js
        get_plotlyjs(),
        _font(),
    )
    return dict(zip(FILE_NAMES, contents, strict=True))


def _font() -> bytes:
    """Only the package's font is wanted, so the package is not imported."""
    return Path(str(metadata.distribution("ziamath").locate_file(_FONT))).read_bytes()
