"""Visitors' text stays text."""

import html
import re

import numpy as np

from pfnviz.lessons import text
from pfnviz.reports.site import markdown

AWKWARD = (
    "https://a.example/x WWW.a.example me@a.example mailto:me@a.example <https://a.example> [x](https://a.example) "
    "a -> b <- c <-> d -- e >= f <= g ~= h :smile: :+1: :material/home: :streamlit: :red[x] :small[] a::b $x$ $$y$$ "
    r"**b** `c` ~~d~~ <b>e</b> &amp; \ \$ | 12:30"
)


def test_escaped_text_is_shown_as_typed_on_a_static_page():
    random = np.random.default_rng(0)
    words = AWKWARD.split()
    for line in [AWKWARD, *("".join(random.choice(words, 3)) for _ in range(100))]:
        assert text.unescaped(text.literal(line)) == line
        page = markdown.line(f":small[{text.literal('a')}] {text.literal(line)}")
        assert html.unescape(re.sub(r'<span class="small">|</span>', "", page)) == f"a {line}"


def test_a_run_of_spaces_stays_visible_and_a_line_break_becomes_a_space():
    shown = text.literal(" 'a b' and\n    'a   b' &nbsp; ")
    assert text.unescaped(shown) == "'a b' and 'a   b' &nbsp;"
    assert html.unescape(markdown.line(shown)) == "'a b' and 'a \xa0\xa0b' &nbsp;"


def test_a_long_text_loses_whole_words_and_a_long_paragraph_none():
    words = [f"word{number}" for number in range(300)]
    shortened = text.one_line(" ".join(words)).split()
    assert set(shortened) - set(words) == {"…"}
    assert text.paragraph(words).split() == words
