"""The static site, without a browser."""

import re
from html import unescape

import pytest

from pfnviz.cli import main
from pfnviz.lessons.address import Address
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.page import open_page
from pfnviz.lessons.parts import OutcomeOf, Shown, Text, walk
from pfnviz.lessons.reader import read
from pfnviz.lessons.tour import ENTRIES
from pfnviz.reports.site import contents, folder, gestures, markdown, steps
from pfnviz.reports.site.parts import Renderer

MARK = '<meta name="generator" content="pfnviz 1">'
GESTURE = re.compile(r"\b(drag|click|(?<!CRC )press|sidebar|slider)\b", re.IGNORECASE)


@pytest.mark.parametrize("page", ENTRIES)
def test_a_pages_texts_hold_no_raw_markup_and_invite_no_gesture(page):
    lesson = lesson_of(page)
    texts = [
        gestures.in_prose(part.markdown) for part in walk(open_page(Address(page)).parts) if isinstance(part, Text)
    ]
    declared = [part for each in lesson.experiments if not callable(each.figures) for part in walk(each.figures)]
    texts += [gestures.in_heading(part.heading) for part in declared if isinstance(part, Shown)]
    assert texts
    for text in texts:
        words = unescape(re.sub(r"<[^>]*>", "", markdown.paragraphs(text)))
        assert not re.findall(r"\$|\*\*|\\\w|-badge\[|:material", words), words
        inviting = [sentence for sentence in words.split(". ") if GESTURE.search(sentence)]
        assert lesson.board or all("in the full dashboard" in sentence for sentence in inviting), inviting


def test_an_invitation_is_left_out_unless_a_later_sentence_rests_on_it():
    assert gestures.in_heading("**The weights** of one head. Drag the query") == "**The weights** of one head"
    assert gestures.in_heading("**Drag a row,** or click it. Click beside it") == ""
    assert gestures.in_prose("The gap is 0.1. Press *Again* to see.\n\nMore.") == "The gap is 0.1.\n\nMore."
    assert gestures.in_prose("Drag it. The ball follows.") == "Drag it (in the full dashboard). The ball follows."
    assert gestures.in_prose("**Try it.** Drag it. See.") == "**Try it.** Drag it (in the full dashboard). See."
    untouched = "A tilt presses them. Pressure rises.\n\n$$\nx. Y\n$$"
    assert gestures.in_prose(untouched) == untouched


def test_the_bars_of_an_absolute_value_hug_it_and_that_of_a_condition_does_not():
    drawn = markdown.mathml(r"\big|q(y \mid x)\big| \le |a|", on_own_line=True)
    assert drawn.count('lspace="0" rspace="0"') == 4
    assert "<mo>&#x02223;</mo>" in drawn


def test_a_link_to_what_needs_the_dashboard_says_so():
    assert gestures.in_link("Use your own table") == "Use your own table (in the full dashboard)"
    assert gestures.in_link("Choose a harder prior") == "Choose a harder prior"


def test_a_step_that_leaves_a_try_says_so():
    chapter = contents.chapter("posterior")
    attempt = lesson_of("posterior").tries[-1].address("posterior")
    step = chapter.main.steps[0].address
    for address, resets in {attempt: True, step: False}.items():
        html = Renderer(read(address), chapter, chapter.seconds)([OutcomeOf(0)])
        assert ("resets the other settings" in html) == resets
        assert ("aria-current" in html) != resets


def test_steps_are_values_of_the_main_control_and_include_the_one_that_the_page_opens_on():
    stepper = steps.of_main_control(open_page(Address("factorization")))
    assert stepper.name == "shift"
    assert len(stepper.steps) >= 3
    assert Address("factorization") in [step.address for step in stepper.steps]
    for label, address in stepper.steps:
        assert open_page(address).settings.setups[0].study.shift == float(label)


def test_a_control_whose_values_take_minutes_gets_no_steps():
    assert steps.of_main_control(open_page(Address("claims"))) is None


def test_released_file_names_stay_and_links_keep_the_manner():
    assert [contents.file_name(Address(page)) for page in ("home", "figure-1")] == ["index.html", "figure-1.html"]
    wide = Address.of("locality", radius=0.7)
    name = contents.file_name(wide)
    assert contents.FILE_WITH_SETTINGS.fullmatch(name)
    assert contents.link(wide.changed({"route": "short"}), {wide}) == f"{name}?route=short"
    assert contents.link(wide.changed({"present": 1}), set()) == "locality.html?present=1"
    assert contents.link(Address.of("playground", n=0), set()) == "playground.html?n=0"


def test_a_new_export_deletes_only_its_own_earlier_runs(tmp_path):
    site = tmp_path / "site"
    folder.write({"index.html": MARK, "trees_00000000.html": MARK, "trees_11111111.html": MARK}, site)
    (site / "notes_22222222.html").write_text("mine")
    (site / "my-copy.html").write_text(MARK)
    folder.write({"index.html": MARK, "trees_11111111.html": MARK}, site)
    kept = {"index.html", "trees_11111111.html", "notes_22222222.html", "my-copy.html"}
    assert {path.name for path in site.iterdir()} == kept


def test_a_folder_with_other_files_is_left_alone(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert main(["export-site", str(tmp_path)]) == 2
    assert "already holds other files" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"
