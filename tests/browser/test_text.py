"""Visitors' text, as Chromium shows it."""

from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.lessons.test_text import AWKWARD

pytestmark = pytest.mark.xdist_group("browser")  # one server
LINKS = "a[href*='a.example']"


def test_a_refused_setting_is_shown_as_typed(page, url):
    page.goto(f"{url}/glossary?{quote(AWKWARD, safe='')}=1")
    notice = page.get_by_test_id("stAlert").filter(has_text="has no setting")
    expect(notice).to_contain_text(repr(AWKWARD))
    expect(notice.locator("a, img, strong, code, .katex")).to_have_count(0)


def test_names_and_labels_of_a_table_are_shown_as_typed(page, url, tmp_path):
    column = "see https://a.example -> me@a.example :smile: $x$"
    label = "www.a.example -- b"
    file = tmp_path / "me@a.example -- x.csv"
    y = np.arange(60) % 2
    pd.DataFrame({column: y + np.arange(60) / 100, "y": np.where(y, label, f"{label} 2")}).to_csv(file, index=False)
    page.goto(f"{url}/your-table?network=knn")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_test_id("stAlert").filter(has_text=f"Column '{column}' alone")).to_be_visible()
    expect(page.get_by_text(f"Its label is “{label}")).to_be_visible()
    expect(page.locator(LINKS)).to_have_count(0)
    page.get_by_text("Take three kinds of wine").click()
    expect(page.get_by_role("link").filter(has_text=f"Back to your table {file.name}")).to_be_visible()
    expect(page.locator(LINKS)).to_have_count(0)
