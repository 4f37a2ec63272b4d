import ast
import re
import shutil
from pathlib import Path

import nbformat

from tests.browser.harness import missing

NOTEBOOK = nbformat.read(Path(__file__).parents[1] / "docs" / "tutorial.ipynb", as_version=4)
CODE = "\n".join(cell.source for cell in NOTEBOOK.cells if cell.cell_type == "code")
LOWERED = {"STEPS": 5, "SEEDS": [0, 1], "TRUTHS": {"step": "step(d=1)"}, "SIZES": [16, 64], "DATASETS": 9}


def test_the_notebook_is_valid_and_has_no_loop():
    nbformat.validate(NOTEBOOK)
    loops = ast.For | ast.While | ast.comprehension
    assert not [node for node in ast.walk(ast.parse(CODE)) if isinstance(node, loops)]


def test_a_short_form_trains_compares_and_audits_both_twins_and_saves_a_figure_and_a_table(tmp_path, monkeypatch):
    if not any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
        missing("install Chromium")
    monkeypatch.chdir(tmp_path)
    code = CODE
    for name, value in LOWERED.items():
        code, count = re.subn(rf"(?m)^{name} = .*", f"{name} = {value}", code)
        assert count == 1
    names = {}
    exec(code, names)

    assert set(names["result"].table.runs) == {2}
    audit = names["audit"].tables
    assert audit["contract"].holds.all()
    reach = audit["reach"].query("quantity == 'radius' and n == 64").set_index("predictor").value
    assert reach["local"] < reach["plain"]
    assert (tmp_path / "twins.pdf").read_bytes().startswith(b"%PDF")
    assert r"step & local & $64$" in (tmp_path / "twins.tex").read_text(encoding="utf-8")
