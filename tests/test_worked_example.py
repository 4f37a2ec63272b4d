"""The steps in docs/development.md, carried out on a copy of the project."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "docs" / "development.md").read_text(encoding="utf-8")
MAKEFILE = (ROOT / "Makefile").read_text(encoding="utf-8")
CHECKS = (
    "tests/lessons/test_mistakes.py",
    "tests/lessons/test_every_lesson.py",
    "tests/studies/test_every_study.py",
    "tests/studies/test_shipped.py",
    "tests/predictors/test_contract.py",
)

# It runs each command as `python -m` would, but in one process, so that the libraries are imported only once.
RUN_MODULES = """
import runpy, sys
for sys.argv in {commands!r}:
    try:
        runpy.run_module(sys.argv[0], run_name="__main__")
    except SystemExit as stop:
        if stop.code:
            raise
"""


def blocks(language):
    """For each block of that language, the path in its first line and the rest of its text."""
    return re.findall(rf"```{language}\n# (\S+)\n(.*?)```", GUIDE, re.DOTALL)


def copy_project(target):
    for folder in ("pfnviz", "pages", "tests", "scripts", "docs"):
        shutil.copytree(ROOT / folder, target / folder)
    for file in ("app.py", "pyproject.toml"):
        shutil.copy(ROOT / file, target)


def apply_diff(path, diff):
    lines = diff.splitlines(keepends=True)
    before = "".join(line[1:] for line in lines if not line.startswith("+"))
    after = "".join(line[1:] for line in lines)
    text = path.read_text(encoding="utf-8")
    assert text.count(before) == 1, f"the guide's diff no longer fits {path.name}"
    path.write_text(text.replace(before, after), encoding="utf-8")


def commands_of_make_generated():
    """What the guide's last step runs, each as a module with its arguments. One study needs no second worker."""
    (arguments,) = re.findall(r"`make generated ARGS=(\w+)`", GUIDE)
    for target in re.search(r"^generated: (.*)", MAKEFILE, re.MULTILINE)[1].split():
        command = re.search(rf"^{target}:.*\n\t\$\(BIN\)/(?:python -m )?(.*)", MAKEFILE, re.MULTILINE)[1]
        yield shlex.split(command.replace("$(ARGS)", arguments).replace("--workers 2", ""))


def test_the_guide_adds_a_study_a_page_and_a_predictor_that_pass_the_projects_checks(tmp_path):
    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, *arguments]
        finished = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout

    copy_project(tmp_path)
    for path, code in blocks("py"):
        (tmp_path / path).write_text(code, encoding="utf-8")
    for path, diff in blocks("diff"):
        apply_diff(tmp_path / path, diff)
    changed = [path for path, _ in (*blocks("py"), *blocks("diff"))]
    run("-m", "ruff", "check", *changed)
    run("-m", "ruff", "format", "--check", *changed)

    commands = [*commands_of_make_generated(), ["pytest", "-v", "-k", "mistakes or kernel", *CHECKS]]
    report = run("-c", RUN_MODULES.format(commands=commands))

    passed = [line for line in report.splitlines() if "PASSED" in line]
    assert [check for check in CHECKS if not any(check in line for line in passed)] == []
    assert '"WrongShare ' in (tmp_path / "tests" / "data" / "fingerprints.json").read_text()
    reference = (tmp_path / "docs" / "reference.md").read_text(encoding="utf-8")
    assert "| `/mistakes` | Do more rows mean fewer wrong classes? |" in reference
    assert "| `threshold` | Pick class 1 above | a number from 0 up to 1 | `0.5` |" in reference
    assert "kernel(bandwidth=0.5)" in reference
