"""What the commands take from the declarations of a study's settings: how to read a value, and its help.

Importing this loads the library, so a command imports it only when it runs or when its help is asked for.
"""

import argparse
import ast
import inspect
import shlex
import shutil
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

from pfnviz.cli import objects
from pfnviz.predictors.base import Predictor
from pfnviz.priors.base import Prior
from pfnviz.specs import split
from pfnviz.studies.audit.truths import NamedTruths
from pfnviz.studies.base import Study
from pfnviz.studies.fields import Declaration, declarations
from pfnviz.studies.setting_types import NamedPredictors, Setting
from pfnviz.truths.base import TruthModel

_LOADERS: dict[type, Callable[[Any], Any]] = {  # of a user's `module:object`, by the type of the setting's value
    Predictor: objects.predictor,
    NamedPredictors: objects.predictors,
    TruthModel: objects.truths,
    NamedTruths: objects.truths,
    Prior: objects.prior,
}


def read(study: type[Study], name: str, text: str) -> object:
    """What Python would be given for NAME=TEXT. The study then checks it, as it checks any argument.

    That is a Python literal if `text` is one. Otherwise it is a word or a spec. If the setting holds several things
    by name, or a truth, commas make a list of specs, with or without brackets.
    """
    kind = _value_type(declarations(study).get(name))
    try:
        value = ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        value = _specs(text) if issubclass(kind, Mapping | TruthModel) else text
    for base, load in _LOADERS.items():
        if issubclass(kind, base):
            return load(value)
    return value


def _value_type(declaration: Declaration | None) -> type:
    """The class into which a setting converts what it is given. Numbers, words and tuples give `object`."""
    if not isinstance(declaration, Setting):
        return object
    returned = inspect.signature(declaration.convert).return_annotation
    return returned if isinstance(returned, type) else object


def _specs(text: str) -> str | list[str]:
    if text.startswith("[") and text.endswith("]"):
        return split(text[1:-1])
    specs = split(text)
    return specs[0] if len(specs) == 1 else specs


def _typed(value: object) -> str:
    """The text that `read` takes for this value. It is empty for None and for an empty list."""
    if isinstance(value, tuple | list):
        return ",".join(map(str, value))
    return "" if value is None else str(value)


def settings_text(study: type[Study]) -> str:
    """Each setting as NAME=DEFAULT, with its label and its range below."""
    lines = []
    for name, parameter in inspect.signature(study).parameters.items():
        declaration = declarations(study)[name]
        default = _typed(parameter.default)
        lines.append(f"  {name}={shlex.quote(default)}" if default else f"  {name}")
        lines.append(wrapped(f"{declaration.label}: {_range(declaration)}", indent=6))
    return "\n".join(lines)


def wrapped(text: str, indent: int) -> str:
    """The text in lines that fit the terminal, as argparse's do."""
    width = shutil.get_terminal_size().columns - 2
    return textwrap.fill(text, width, initial_indent=" " * indent, subsequent_indent=" " * indent)


def add_defaults(parser: argparse.ArgumentParser, library: Callable[..., object]) -> None:
    """Add its default to the help of each option that goes to `library`. An option without help gets its range."""
    parameters = inspect.signature(library).parameters
    declared = declarations(library) if isinstance(library, type) else {}
    for option in parser._actions:
        is_left_to_library = option.option_strings and option.default is None
        if not is_left_to_library or option.dest not in parameters:
            continue
        if not option.help and option.dest in declared:
            option.help = _range(declared[option.dest]).replace("%", "%%")
        if default := _for_option(parameters[option.dest].default).replace("%", "%%"):
            option.help = f"{option.help} (default: {default})" if option.help else f"default: {default}"


def _for_option(default: object) -> str:
    """Several specs stand apart, as the option is repeated for them."""
    if isinstance(default, tuple) and all(isinstance(item, str) for item in default):
        return ", ".join(map(shlex.quote, default))
    text = _typed(default)
    return shlex.quote(text) if text else ""


def _range(declaration: Declaration) -> str:
    return declaration.takes.replace("`", "")
