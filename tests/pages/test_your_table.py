"""An upload belongs to one tab. The examples here are stored, and a constant network keeps an upload quick."""

import re

import numpy as np
import pandas as pd

from pfnviz.lessons.text import unescaped
from pfnviz.ui import summaries
from tests.pages.harness import complaints, figures, go, settle, visit, widget
from tests.tables.files import read

QUICK = {"network": "constant", "sizes": 20}


def table(seed):
    x = np.random.default_rng(seed).normal(size=60)
    return pd.DataFrame({"x": x, "label": np.where(x > 0, f"yes{seed}", f"no{seed}")}).to_csv(index=False).encode()


def with_upload(content):
    app = visit("your-table", example="own", **QUICK)
    return settle(app.file_uploader[0].set_value(("mine.csv", content, "text/csv")).run())


def words(app):
    return " ".join(unescaped(element.value) for element in (*app.markdown, *app.caption, *app.info))


def test_an_upload_puts_only_the_word_own_into_the_address_and_a_reload_asks_for_it_again(no_work):
    app = visit("your-table")
    app.file_uploader[0].set_value(("mine.csv", table(1), "text/csv")).run()
    assert app.session_state["tab"].address.parameters == {"example": "own"}
    reloaded = visit("your-table", example="own")
    assert "upload it again" in words(reloaded)
    assert not figures(reloaded)


def test_files_of_one_name_stay_with_their_tabs_and_outlast_a_look_at_an_example():
    first = with_upload(table(1))
    second = with_upload(table(2))
    assert set(re.findall(r"“(?:yes|no)(\d)”", words(first))) == {"1"}
    assert set(re.findall(r"“(?:yes|no)(\d)”", words(second))) == {"2"}
    assert not any("mine.csv" in key for key in summaries.kept._summaries)

    widget(first, "row").set_value("5").run()
    own_address = first.session_state["tab"].address
    assert first.dataframe[-1].value.index[0].startswith("row 5 ·")
    expected = figures(first)  # they hold the times of the fits, which no second run would repeat
    assert "the wine example" in words(go(first, "your-table", example="wine"))
    assert first.session_state["own table"].last_address == own_address
    assert figures(go(first, "your-table", **own_address.parameters)) == expected

    first.file_uploader[0].set_value(None).run()
    assert not figures(first)
    assert not first.session_state["own table"].made
    assert not first.session_state["visitor"].unstored


def test_a_file_that_cannot_be_read_gets_a_message_and_no_examples_verdict():
    app = with_upload(bytes(range(256)) * 4)
    assert len(app.error) == 1
    assert not app.exception
    assert not figures(app)


def test_every_note_and_warning_is_shown_or_counted():
    label = np.arange(80) % 2
    codes = {
        f"id {place}": [f"0{row + 10}" for row in np.random.default_rng(place).permutation(80)] for place in range(40)
    }
    content = pd.DataFrame({**codes, "leak": label, "y": label}).to_csv(index=False).encode()
    notes = read(content).notes
    app = with_upload(content)

    lists = [unescaped(element.value) for element in app.markdown]
    assert "\n".join(f"- {note}" for note in notes) in lists
    (caption,) = [unescaped(each.value) for each in app.caption if each.value.startswith("Read as")]
    others = int(re.search(r"(\d+) more notes", caption)[1])
    assert caption.startswith(" ".join(notes[:-others]) + f" {others} more notes")

    warnings = complaints(app)
    assert "'leak' alone nearly decides the target" in warnings[0]
    assert warnings[-1].startswith("36 more warnings")
    assert any(shown.count("looks like an identifier") == 40 for shown in lists)
