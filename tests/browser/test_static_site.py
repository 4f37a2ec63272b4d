"""`pfnviz export-site`, opened from its folder in Chromium."""

import re
import subprocess
import sys
from html import unescape

import pytest
from playwright.sync_api import expect

import pfnviz
from pfnviz.cli import main
from pfnviz.lessons.tour import ENTRIES, TOUR
from tests.pages.harness import ROOT

pytestmark = pytest.mark.xdist_group("static site")  # one export


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("static")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PFNVIZ_CACHE_DIR", str(folder / "cache"))
        subprocess.run([sys.executable, "-m", "pfnviz", "export-site", folder / "site"], cwd=ROOT, check=True)
    return folder / "site"


def test_the_tour_can_be_followed_with_no_network(site, browser):
    faults = []
    with browser.new_page(offline=True) as page:
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
        page.goto((site / "index.html").as_uri())
        for entry in TOUR:
            expect(page.locator("h1")).to_have_text(entry.question)
            expect(page.locator(".cartesianlayer").first).to_be_attached()
            expect(page.locator(".st-key-answer-0")).not_to_be_empty()
            page.get_by_role("link", name="Next:").click()
    assert not faults


def test_the_pages_hold_the_librarys_answers_and_no_raw_markup(site):
    assert len(list(site.glob("*.html"))) == len(ENTRIES)
    for file in site.glob("*.html"):
        page = re.sub(r"<script.*?</script>|<pre>.*?</pre>", "", file.read_text(encoding="utf-8"), flags=re.DOTALL)
        text = unescape(re.sub(r"<[^>]*>", "", page))
        assert not re.findall(r"\$|\*\*|\\\w|-badge\[|:material", text), file.name
        assert all((site / target).exists() for target in re.findall(r'href="([\w-]+\.html)"', page))
        if file.stem in ("trees", "coverage"):
            assert pfnviz.run(file.stem).answer in text
            assert "<math" in page


def test_a_folder_with_other_files_is_left_alone(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert main(["export-site", str(tmp_path)]) == 2
    assert "already holds other files" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"
