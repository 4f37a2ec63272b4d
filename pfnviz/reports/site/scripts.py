"""The browser's code, joined into classic scripts. A page that was opened from a folder cannot load modules."""

import re
from importlib import resources

_IMPORT = re.compile(r'^import (.+) from "\./(.+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (default )?((?:(?:async )?function\*?|class|const) (\w+))", re.MULTILINE)


def source(name: str) -> str:
    """Return a script or a style of the static site's own, or else of the dashboard's views."""
    own = resources.files(__package__) / name
    path = own if own.is_file() else resources.files("pfnviz") / "ui" / "explorable" / name
    return path.read_text(encoding="utf-8")


def joined(entry: str) -> str:
    """Return an expression that runs the module `entry`, after those that it imports, and has its exports as its value.

    Each module gets a function of its own. Imports must stand on one line, and exports before their declarations.
    """
    modules: dict[str, str] = {}

    def as_constant(found: re.Match[str]) -> str:
        names, file = found.groups()
        include(file)
        return f'const {names} = modules["{file}"]{"" if names.startswith("{") else ".default"};'

    def include(file: str) -> None:
        if file in modules:
            return
        text = _IMPORT.sub(as_constant, source(file)).replace("import.meta.url", "document.baseURI")
        exports = [f"default: {name}" if is_default else name for is_default, _, name in _EXPORT.findall(text)]
        body = _EXPORT.sub(r"\2", text)
        modules[file] = f'modules["{file}"] = (() => {{\n{body}\nreturn {{ {", ".join(exports)} }};\n}})();\n'

    include(entry)
    return (
        f'(() => {{\n"use strict";\nconst modules = {{}};\n{"".join(modules.values())}return modules["{entry}"];\n}})()'
    )
