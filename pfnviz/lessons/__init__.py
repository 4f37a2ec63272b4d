"""Lessons: what each page of the course holds, as plain values. Nothing here knows how a page is drawn.

    a `Lesson`, in pages/        declares a question, a study, figures and prose
    + an `Address`               gives a `Page`: its controls, its parts, and a `Setup` for each experiment
    + the work of a setup        gives its `Outcome`: the answer, the figures and the numbers

`pfnviz.ui` draws those with Streamlit, and `pfnviz.reports.site` as static files. `reader.read` gives all of them at
once, for tests. The names below are what a file in pages/ needs.
"""

from pfnviz.lessons.address import Address
from pfnviz.lessons.declared import from_field, from_fields
from pfnviz.lessons.form import Form, Values
from pfnviz.lessons.guess import Choice, Guess
from pfnviz.lessons.lesson import Edit, Experiment, Lesson, Source, Try, formula, note
from pfnviz.lessons.parts import (
    Box,
    Code,
    Content,
    Download,
    Fold,
    Heading,
    Link,
    Row,
    Section,
    Shown,
    Table,
    Text,
    View,
)

__all__ = [
    "Address",
    "Box",
    "Choice",
    "Code",
    "Content",
    "Download",
    "Edit",
    "Experiment",
    "Fold",
    "Form",
    "Guess",
    "Heading",
    "Lesson",
    "Link",
    "Row",
    "Section",
    "Shown",
    "Source",
    "Table",
    "Text",
    "Try",
    "Values",
    "View",
    "formula",
    "from_field",
    "from_fields",
    "note",
]
