"""What a page finds with the settings that it opens on. Guesses are judged by it, and the summary repeats it."""

from dataclasses import dataclass
from functools import cache

from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.lessons.address import Address
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.settings import read_settings


@dataclass(frozen=True)
class Finding:
    answer: str  # in plain text
    right_choice: int | None  # of the page's guess; None if it has none, or the run cannot tell


@cache
def finding(page: str) -> Finding:
    """This is quick, as the results that a page opens on ship with the package."""
    lesson = lesson_of(page)
    study = read_settings(Address(page)).setups[0].study
    result = study.summarize(Run(study.plan(), Store.from_environment()).finish())
    return Finding(lesson.answer(result), lesson.guess.right_choice(result) if lesson.guess else None)
