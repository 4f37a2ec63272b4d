"""Our styles keep to what Safari reads. No test runs Safari, so these read the files."""

import re
from pathlib import Path

import pytest

STYLES = sorted((Path(__file__).parents[1] / "pfnviz").rglob("*.css"))


def nested_rules(css):
    """The beginnings of the rules that stand inside a selector's rule. A rule inside @media is not one."""
    found = []
    enclosing = []
    for text, mark in re.findall(r"([^{};]*)([{};])", re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL)):
        if mark == "{":
            if any(not outer.startswith("@") for outer in enclosing):
                found.append(text.strip())
            enclosing.append(text.strip())
        elif mark == "}":
            enclosing.pop()
    return found


def test_nested_rules_are_recognized():
    css = "@media (x) { a { top: 0; } } b { top: 0; &:hover { top: 1px; } @media (y) { top: 2px; } }"
    assert nested_rules(css) == ["&:hover", "@media (y)"]


@pytest.mark.parametrize("path", STYLES, ids=lambda path: path.name)
def test_a_style_has_no_nested_rules_and_gives_safari_its_prefix(path):
    css = path.read_text(encoding="utf-8")
    assert nested_rules(css) == []
    assert re.findall(r"\suser-select: (\w+)", css) == re.findall(r"-webkit-user-select: (\w+)", css)
