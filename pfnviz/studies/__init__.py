"""Studies: frozen settings in, a frozen result out.

A module in one of these folders offers a study to users, under the module's own name, by the line `STUDY = TheClass`.
"""

import re
from pathlib import Path

from pfnviz.specs import Registry
from pfnviz.studies.base import Study

_OFFER = re.compile(r"^STUDY = (\w+)$", re.MULTILINE)


def _offered() -> dict[str, str]:
    """Return each study's "module:Class". The files are only read, as importing all of them would take seconds."""
    entries = {}
    for file in sorted(Path(__file__).parent.glob("*/*.py"), key=lambda file: file.stem):
        if offer := _OFFER.search(file.read_text(encoding="utf-8")):
            entries[file.stem] = f"{__name__}.{file.parent.name}.{file.stem}:{offer[1]}"
    return entries


STUDIES: Registry[Study] = Registry("study", "bias_variance", _offered())
