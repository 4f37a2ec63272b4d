"""Write docs/reference.md from the declarations in the code: `make reference`."""

import dataclasses
import inspect
import typing
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import pfnviz
from pfnviz.bayes import FAMILIES
from pfnviz.lessons import Address
from pfnviz.lessons.address import MANNERS, Changes
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.settings import read_settings
from pfnviz.lessons.tour import MENU
from pfnviz.networks.settings import Architecture
from pfnviz.predictors import PREDICTORS
from pfnviz.pretraining.recipe import Recipe
from pfnviz.priors import PRIORS
from pfnviz.specs import Registry
from pfnviz.studies import STUDIES, fields
from pfnviz.studies.base import Study, StudyResult
from pfnviz.truths import TRUTHS

FILE = Path(__file__).parents[1] / "docs" / "reference.md"

_PAGE = """\
<!-- `make reference` writes this file from the code, with scripts/reference.py. Do not edit it. -->

# Reference

This page lists the [pages](#pages), [specs](#specs), [functions](#functions) and [studies](#studies), with their
settings and defaults.

## Pages

[The dashboard's guide](dashboard.md#links) says how parameters are written. Most are settings of the page's study,
though a page takes a narrower range, and may open on other values. The sections are the paper's.

{pages}

## Specs

These are the defaults. An argument in capitals must be given, and one with `…` is unset. What they mean is told for
[predictors, truths and priors](library.md#specs) and for [families](bayes.md#families).

{specs}

## Functions

```text
{functions}
```

`pretrain` takes its `features` from the prior, if that has a fixed number of them or allows fewer. With `start`, the
shape and the prior are those of the checkpoint.

## Studies

[Run one](library.md#any-study) by `pfnviz.run(NAME, SETTING=VALUE)` or `pfnviz run NAME SETTING=VALUE`. Each also takes
a `seed`, which is {seed.takes} and by default {seed_default}. The main table and the main figure come first, and a
figure's options stand in brackets.

{studies}
"""


def text() -> str:
    return _PAGE.format(
        pages=_table(("Address", "Question", "Section", "Studies", "Parameters"), _page_rows()),
        specs="\n\n".join(_specs(registry) for registry in (PREDICTORS, TRUTHS, PRIORS, FAMILIES)),
        functions="\n".join(_functions()),
        seed=fields.declarations(Study)["seed"],
        seed_default=Study.seed,
        studies="\n\n".join(map(_study, STUDIES.entries)),
    )


# Pages


def _page_rows() -> Iterable[Sequence[str]]:
    for entry in MENU:
        address = Address(entry.address)
        readings = [read_settings(each) for each in _with_everything_shown(address)]
        parameters = [name for reading in readings for name in reading.form.values if name not in MANNERS]
        studies = [STUDIES.name(setup.study) for reading in readings for setup in reading.setups.values()]
        links = [f"[`{name}`](#{name})" for name in dict.fromkeys(studies) if name]
        question = lesson_of(entry.address).question
        yield f"`{address}`", question, entry.section, ", ".join(links), _listed(sorted(set(parameters)))


def _with_everything_shown(address: Address) -> list[Address]:
    """The address, and others like it. Some parameters are read only behind a switch, or with a second feature."""
    form = read_settings(address).form
    switches = [name for name, default in form.defaults.items() if default == "0" and name not in MANNERS]
    changes: list[Changes] = [{name: 1} for name in switches]
    if "x1" in form.values:
        changes.append({"truth": "sine(d=2)"})
    return [address, *map(address.changed, changes)]


# Specs and functions


def _specs(registry: Registry[Any]) -> str:
    lines = [_spec(name, registry.load(name)) for name in registry.entries]
    return "\n".join([f"A {registry.kind} is one of these:\n", "```text", *lines, "```"])


def _spec(name: str, kind: Any) -> str:
    """The spec with every default."""
    arguments = []
    for field in sorted(dataclasses.fields(kind), key=lambda field: field.kw_only is True):
        if not field.init:
            continue
        if field.default is dataclasses.MISSING:
            arguments.append(field.name.upper())
        elif registry := field.metadata.get("registry"):
            arguments.append(f"{field.name}={registry.spec(field.default)}")
        else:
            arguments.append(f"{field.name}={_in_a_spec(field.default)}")
    return f"{name}({', '.join(arguments)})" if arguments else name


def _in_a_spec(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_in_a_spec, value))}]"
    return "…" if value is None else str(value).removesuffix(".0")


def _functions() -> Iterable[str]:
    """The signature of each public name that a user calls, without its annotations."""
    for name in sorted(pfnviz.__all__, key=str.lower):
        function = getattr(pfnviz, name)
        if name == "Result" or (isinstance(function, type) and issubclass(function, Exception)):
            continue
        unset = _defaults(Recipe) | _defaults(Architecture) if name == "pretrain" else {}
        parameters = []
        for parameter in inspect.signature(function).parameters.values():
            default = unset.get(parameter.name) if parameter.default is None else parameter.default
            parameters.append(parameter.replace(default=default, annotation=parameter.empty))
        yield f"pfnviz.{name}{inspect.Signature(parameters)}"


def _defaults(kind: Any) -> dict[str, object]:
    return {field.name: field.default for field in dataclasses.fields(kind)}


# Studies


def _study(name: str) -> str:
    study = STUDIES.load(name)
    figures = import_module(study.__module__.replace(".studies.", ".figures.")).FIGURES
    result = _result_of(study)
    defaults = _defaults(study)
    settings = [
        (f"`{setting}`", declaration.label, _takes(declaration), f"`{defaults[setting]!r}`")
        for setting, declaration in fields.declarations(study).items()
        if setting != "seed"
    ]
    paragraphs = [
        f"### {name}",
        _first_line(study),
        _table(("Setting", "Label", "Takes", "Default"), settings) if settings else "",
        _table(("Table", "Holds"), [(f"`{table}`", _first_line(getattr(result, table))) for table in result.tables]),
        f"Figures: {', '.join(_figure(figure, draw) for figure, draw in figures.items())}.",
    ]
    return "\n\n".join(filter(None, paragraphs))


def _takes(declaration: fields.Declaration) -> str:
    return f"{declaration.takes}. {declaration.help}" if declaration.help else declaration.takes


def _result_of(study: type[Study]) -> type[StudyResult]:
    """The class that `summarize` is annotated to return."""
    returned = typing.get_type_hints(study.summarize, localns={"pfnviz": pfnviz})["return"]
    return (typing.get_args(returned) or [returned])[0]


def _figure(name: str, draw: Any) -> str:
    _result, *options = inspect.signature(draw).parameters
    return f"`{name}` ({_listed(options)})" if options else f"`{name}`"


def _first_line(documented: object) -> str:
    return (documented.__doc__ or "").partition("\n")[0].replace("*", r"\*")


# Markdown


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in (headings, *rows)]
    lines.insert(1, "|---" * len(headings) + "|")
    return "\n".join(lines)


if __name__ == "__main__":
    FILE.write_text(text(), encoding="utf-8", newline="\n")
