"""A student follows the links of a sheet to the dashboard, and finds the key's numbers there."""

import csv

import pytest
from playwright.sync_api import expect

from pfnviz.cli import main
from pfnviz.reports.exercises import homework, paper, post
from tests.browser.harness import wait_for_figures

pytestmark = pytest.mark.xdist_group("browser")  # one server

# Each exercise, with a text that only the right row under "The numbers" has, and the column of its number.
WHERE = {paper.window_by_hand: ("Window", 1), post.free_energy: ("free energy", 2)}


def test_a_sheets_link_leads_to_the_keys_number(url, page, tmp_path, monkeypatch):
    monkeypatch.setattr(homework, "EXERCISES", tuple(WHERE))
    place = tmp_path / "class"
    assert main(["exercises", str(place), "--students", "1", "--seed", "1", "--address", url]) == 0
    with (place / "key.csv").open() as key:
        rows = list(csv.DictReader(key))
    for position, (row, (name, column)) in enumerate(zip(rows, WHERE.values(), strict=True)):
        page.goto((place / "student-001.html").as_uri())
        page.locator("section").nth(position).get_by_role("link").click()
        wait_for_figures(page)
        page.locator(".st-key-numbers summary").click()
        cell = page.locator(".st-key-numbers tr", has_text=name).locator("td").nth(column)
        expect(cell).to_be_visible()
        assert float(cell.inner_text()) == pytest.approx(float(row["answer"]), abs=float(row["tolerance"]) / 2)
