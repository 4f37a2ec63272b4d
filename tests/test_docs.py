import re
from pathlib import Path

import pytest

from pfnviz.lessons.tour import ENTRIES
from pfnviz.predictors import PREDICTORS
from pfnviz.studies import STUDIES
from pfnviz.truths import TRUTHS

ROOT = Path(__file__).parents[1]
DOCS = {
    path: path.read_text(encoding="utf-8") for path in (*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")))
}
EXAMPLES = [code for text in DOCS.values() for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL)]


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_runs_and_gives_something(code, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    assert capsys.readouterr().out or len(names["result"].table)


def test_links_lead_to_files_and_headings():
    for path, text in DOCS.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (path.parent / file).resolve() if file else path
            assert target.exists(), (path.name, file)
            headings = re.findall(r"^#+ (.*)", DOCS.get(target, ""), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, anchor


def test_everything_registered_is_documented():
    text = "".join(DOCS.values())
    names = [
        *PREDICTORS.entries,
        *TRUTHS.entries,
        *STUDIES.entries,
        *(f"/{name}" for name in ENTRIES if name != "home"),
    ]
    assert [name for name in names if not re.search(rf"`{name}[`(]", text)] == []
