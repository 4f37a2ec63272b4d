"""Keeping text from being read as Markdown."""

import re

_LONGEST = 600


def literal(text: str) -> str:
    """`text` for any Streamlit element that renders Markdown. It is cut short if it is very long."""
    text = text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]} … {text[-_LONGEST // 2 :]}"
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
