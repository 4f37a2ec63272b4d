"""The Python and the shell command that repeat what a page shows."""

import re
import shlex
from collections.abc import Mapping
from typing import Any

from pfnviz.predictors import plugins
from pfnviz.studies import STUDIES
from pfnviz.studies.base import Study
from pfnviz.studies.error.bias_variance import BiasVariance
from pfnviz.studies.setting_types import given_settings


def python(study: Study, figures: Mapping[str, Mapping[str, Any]]) -> str:
    """Return a script that runs the study and shows these `figures`, each by its name and with its options."""
    settings = [f"    {name}={value!r}," for name, value in given_settings(study).items()]
    imports = ["import pfnviz", ""]
    if definitions := _plugin_definitions(study):
        where = "# Run this where the plugin's module can be imported."
        imports = ["import os", "", *imports, where, f"os.environ[{plugins.VARIABLE!r}] = {definitions!r}"]
    lines = [
        *imports,
        "result = pfnviz.run(",
        f"    {STUDIES.name(study)!r},",
        *settings,
        ")",
    ]
    for figure, options in figures.items():
        figure_options = "".join(f", {name}={value!r}" for name, value in options.items())
        lines.append(f"result.figure({figure!r}{figure_options}).show()")
    return "\n".join(lines) + "\n"


def command(study: Study) -> str:
    """Return the shell command that computes the study and stores its results."""
    definitions = _plugin_definitions(study)
    environment = f"{plugins.VARIABLE}={shlex.quote(definitions)} " if definitions else ""
    if isinstance(study, BiasVariance):
        return environment + _bias_variance_command(study)
    settings = [f"{name}={value}" for name, value in given_settings(study).items()]
    return environment + shlex.join(["pfnviz", "run", str(STUDIES.name(study)), *settings])


def can_repeat(study: Study) -> bool:
    """Tell whether text can name the study and its truth. One that was fitted to a visitor's table has no name."""
    return STUDIES.name(study) is not None and isinstance(given_settings(study).get("truth", ""), str)


def _plugin_definitions(study: Study) -> str:
    """Return NAME=module:object for each plugin that the study uses. The reader's process does not know them."""
    texts = repr(list(given_settings(study).values()))
    used = set(re.findall(r"plugin\((?:name=)?\W*(\w+)", texts))
    return ",".join(f"{name}={source}" for name, source in plugins.available().items() if name in used)


def _bias_variance_command(study: BiasVariance) -> str:
    words = ["pfnviz", "bias-variance"]
    for spec in study.predictors:
        words += ["-p", spec]
    words += ["--truth", str(given_settings(study)["truth"])]
    words += ["--sizes", ",".join(map(str, study.sizes))]
    words += ["--datasets", str(study.datasets)]
    words += ["--test-points", str(study.test_points)]
    if study.shared_points:
        words.append("--shared-points")
    words += ["--seed", str(study.seed)]
    return shlex.join(words)
