import dataclasses
import re
from pathlib import Path

import pytest

import pfnviz
from pfnviz.bayes import FAMILIES
from pfnviz.predictors import PREDICTORS
from pfnviz.priors import PRIORS
from pfnviz.studies import STUDIES, fields
from pfnviz.truths import TRUTHS
from scripts import reference

ROOT = Path(__file__).parents[1]
DOCS = {
    path: path.read_text(encoding="utf-8") for path in (*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")))
}
CLI_FILES = sorted(ROOT.glob("pfnviz/cli/*.py"))
EXAMPLES = [code for text in DOCS.values() for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL)]


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_runs_and_gives_something(code, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    assert capsys.readouterr().out or len(names["result"].table)


def anchors_of(text):
    prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_links_lead_to_files_and_headings():
    broken = []
    for path, text in DOCS.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (path.parent / file).resolve() if file else path
            if not target.exists() or (anchor and anchor not in anchors_of(DOCS[target])):
                broken.append(f"{path.name}: {file}#{anchor}")
    assert broken == []


def test_the_readme_leads_to_every_page():
    pages = [path.name for path in DOCS if path.parent.name == "docs"]
    assert [page for page in pages if f"(docs/{page})" not in DOCS[ROOT / "README.md"]] == []


def test_the_reference_is_up_to_date():
    assert DOCS[reference.FILE] == reference.text(), "run `make reference`"


@pytest.mark.parametrize("name", STUDIES.entries)
def test_a_study_describes_each_of_its_settings(name):
    study = STUDIES.load(name)
    declarations = fields.declarations(study)
    described = {setting for setting, declaration in declarations.items() if declaration.label and declaration.takes}
    assert described == {field.name for field in dataclasses.fields(study)}, "declare it as studies/fields.py says"


def test_every_public_name_spec_and_command_is_explained_by_hand():
    text = "".join(text for path, text in DOCS.items() if path.parent.name == "docs" and path != reference.FILE)
    specs = [name for registry in (PREDICTORS, TRUTHS, PRIORS, FAMILIES) for name in registry.entries]
    assert [name for name in specs if not re.search(rf"`{name}[`(]", text)] == []
    assert [name for name in pfnviz.__all__ if not re.search(rf"(`|pfnviz\.){name}\b", text)] == []
    code = "".join(file.read_text(encoding="utf-8") for file in CLI_FILES)
    commands = re.findall(r'add_command\(\s*commands,\s*"([\w-]+)"', code)
    assert "serve" in commands
    assert [command for command in commands if f"pfnviz {command}" not in text] == []
