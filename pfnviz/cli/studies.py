"""Running a study by its name, which `pfnviz bias-variance` and `pfnviz run` both do."""

import argparse
from typing import Any

from pfnviz.cli.common import check_table, executor, result_text
from pfnviz.engine.progress import progress_bar


def run_study(name: str, settings: dict[str, Any], arguments: argparse.Namespace) -> str:
    """Run the study of that name with a progress bar, and return its table as text."""
    from pfnviz.api.studies import complete, study_named

    study = study_named(name, **settings)
    check_table(type(study), arguments)
    with progress_bar(name) as report:
        result = complete(study, executor=executor(arguments), report=report)
    return result_text(result, arguments)
