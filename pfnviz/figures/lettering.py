"""How wide a text of a printed figure is, and where its lines break. Lengths are in CSS pixels."""

import html
import re

TYPE = 10  # 7.5 points

_LETTER = 0.56  # the width of most letters, as a share of the type's size
_LETTERS = dict.fromkeys("iljtfrI .,:;'|/()-", 0.3) | dict.fromkeys("ABCDEGHKNOPQRSUVXYw", 0.72)
_LETTERS |= dict.fromkeys("mMW%@●■▲◆○□△◇✚✖★◀▶☆", 0.9)


def width_of(text: str, size: int = TYPE) -> float:
    """About how wide Plotly's `text` is."""
    lines = [html.unescape(re.sub("<.*?>", "", line)) for line in text.split("<br>")]
    return size * max(sum(_LETTERS.get(letter, _LETTER) for letter in line) for line in lines)


def wrapped(text: str, width: float, size: int = TYPE) -> str:
    """Break Plotly's `text` into lines of at most that width: after a space if it can, and otherwise within a word."""
    lines = []
    for paragraph in text.split("<br>"):
        lines.append("")
        for word in re.findall(r"[^ ]+ *", paragraph):
            fits = width_of(word.rstrip(), size) <= width
            pieces = [word] if fits else re.findall(r"<.*?>|&#?\w+;|.", word)  # Tags and entities stay whole.
            for piece in pieces:
                if lines[-1] and piece != " " and width_of(lines[-1] + piece.rstrip(), size) > width:
                    lines.append("")
                lines[-1] += piece
    return "<br>".join(line.rstrip() for line in lines)
