"""The pages' Markdown as HTML. Formulas become MathML, which browsers draw with no script and no download."""

import re
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Streamlit's marks, such as :small[text] and :green-badge[text]. In escaped text, the bracket has a backslash.
_MARK = re.compile(r":(small|(?:gray|blue|green|orange|red)(?:-badge)?)\[([^\[\]]*)\]")
_LATEX_REWRITES = (  # into forms with the same meaning, which the converter draws correctly
    (r"\\(mathbb|mathcal) (\w)", r"\\\1{\2}"),
    (r"\\(arg|log|exp|sin|cos)(?![a-zA-Z])", r"\\operatorname{\1}"),
    (r"\\tag(?={)", r"\\qquad\\tag"),
)
_BAR = re.compile(r"<mo(?=[^>]*>(?:\||&#x0007C;)</mo>)")  # of an absolute value; a browser would space it like \mid


def mathml(latex: str, *, on_own_line: bool) -> str:
    for pattern, replacement in _LATEX_REWRITES:
        latex = re.sub(pattern, replacement, latex)
    converted = convert(latex, display="block" if on_own_line else "inline")
    return _BAR.sub('<mo lspace="0" rspace="0"', converted)


def _formula(latex: str, options: dict[str, Any]) -> str:
    return mathml(latex, on_own_line=options["display_mode"])


_PARSER = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, renderer=_formula, allow_labels=False)


def paragraphs(markdown: str) -> str:
    """Return the HTML of a text. HTML within it is kept, so it must hold no reader's text that is not escaped."""
    return _PARSER.render(_with_spans(markdown))


def line(markdown: str) -> str:
    """Return the HTML of a label, with no paragraph around it."""
    return _PARSER.renderInline(_with_spans(markdown))


def _with_spans(markdown: str) -> str:
    """Turn each of Streamlit's marks into a span with the mark's name as its class, from the innermost out."""
    while _MARK.search(markdown):
        markdown = _MARK.sub(r'<span class="\1">\2</span>', markdown)
    return markdown
