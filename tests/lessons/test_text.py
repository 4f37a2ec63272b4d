"""Visitors' text stays text, and the page for a table keeps nothing from its visitor."""

import html
import re

import numpy as np
import pandas as pd

from pfnviz.lessons import text
from pfnviz.reports.site import markdown
from tests.pages.harness import complaints, settle, visit
from tests.tables.files import read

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


def test_every_note_and_warning_is_shown_or_counted():
    label = np.arange(80) % 2
    codes = {
        f"id {place}": [f"0{row + 10}" for row in np.random.default_rng(place).permutation(80)] for place in range(40)
    }
    content = pd.DataFrame({**codes, "leak": label, "y": label}).to_csv(index=False).encode()
    notes = read(content).notes
    app = visit("your-table", network="knn", sizes=50)
    app.file_uploader[0].upload("mine.csv", content).run()
    settle(app)

    lists = [text.unescaped(element.value) for element in app.markdown]
    assert "\n".join(f"- {note}" for note in notes) in lists
    (caption,) = [text.unescaped(each.value) for each in app.caption if each.value.startswith("Read as")]
    others = int(re.search(r"(\d+) more notes", caption)[1])
    assert caption.startswith(" ".join(notes[:-others]) + f" {others} more notes")

    warnings = complaints(app)
    assert "'leak' alone nearly decides the target" in warnings[0]
    assert warnings[-1].startswith("36 more warnings")
    assert any(shown.count("looks like an identifier") == 40 for shown in lists)
