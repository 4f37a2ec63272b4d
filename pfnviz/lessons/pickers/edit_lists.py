"""The lists in which an address holds a reader's edits to a data set. There is one for each kind of edit."""

from collections.abc import Callable, Iterable
from typing import Any

from pfnviz.errors import InputError
from pfnviz.lessons.address import Changes, as_text
from pfnviz.lessons.form import Form
from pfnviz.studies.bayes.row_edits import Edits
from pfnviz.studies.training.real_rows import PointEdits

MOST_EDITS = 200  # of each kind


def read(
    form: Form, label: str, name: str, options: Iterable[object], parse: Callable[[str], Any], **more: Any
) -> tuple[Any, ...]:
    """The edits of one kind. The form holds them as text."""

    def standard_form(text: str) -> str:
        return as_text([parse(text)])

    texts = form.several(label, name, (), map(str, options), standard_form, fewest=0, most=MOST_EDITS, **more)
    return tuple(map(parse, texts))


def as_changes(edits: Edits | PointEdits) -> Changes:
    """The changes that put these edits into the address. A list that has grown too long raises an `InputError`."""
    if max(map(len, edits)) > MOST_EDITS:
        raise InputError(f"That edit was not made, as the page takes at most {MOST_EDITS} edits of each kind.")
    return edits._asdict()
