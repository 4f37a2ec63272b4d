"""The sheets of a class, and their key."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pfnviz.engine.seeds import stream
from pfnviz.errors import InputError, whole_number
from pfnviz.lessons.reader import read
from pfnviz.reports.dashboard import SERVER
from pfnviz.reports.exercises import paper, post, sheet
from pfnviz.reports.exercises.exercise import Exercise, Question

EXERCISES: tuple[Exercise, ...] = (  # a function's name seeds its numbers, so a new exercise changes no other
    paper.window_by_hand,
    paper.running_guess,
    paper.posterior_distance,
    paper.mean_prediction,
    paper.one_row_among_neighbours,
    paper.far_labels,
    paper.shrinking_radius,
    post.generalization_loss,
    post.free_energy,
    post.waic,
    paper.one_real_response,
)
KEY = "key.csv"
MOST_STUDENTS = 999
_COLUMNS = ("student", "exercise", "address", "answer", "tolerance")
_KEY_DECIMALS = 4
_SERVER_ADDRESS = re.compile(r"https?://[^\s/?#]+(/[^\s?#]*)?")


@dataclass(frozen=True)
class Homework:
    """For that many `students`, with links to the dashboard at `address`.

    A student's numbers depend on the `seed` and on the student's own number alone.
    """

    students: int = 30
    seed: int = 0
    address: str = SERVER

    def __post_init__(self) -> None:
        whole_number("--students", self.students, 1, MOST_STUDENTS)
        whole_number("--seed", self.seed, 0)
        if not _SERVER_ADDRESS.fullmatch(self.address):
            raise InputError(
                f"--address must be that of the dashboard's home page, such as https://stats.example.org/pfnviz; "
                f"not {self.address!r}."
            )

    def questions(self, student: int) -> list[Question]:
        """Students are numbered from 1."""
        return [exercise(stream(self.seed, "homework", student, exercise.__name__)) for exercise in EXERCISES]

    def sheets(self) -> dict[str, str]:
        """Return the text of each sheet, by its file's name. This is quick, as it runs no study."""
        return {
            f"student-{student:03}.html": sheet.to_html(student, self.questions(student), self._server)
            for student in range(1, self.students + 1)
        }

    def key(self, report: Callable[[float], None] = lambda _: None) -> str:
        """Run the study behind every link, `report` the finished share, and return the key as CSV."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(_COLUMNS)
        for student in range(1, self.students + 1):
            for number, question in enumerate(self.questions(student), start=1):
                writer.writerows((student, *row) for row in _key_rows(number, question, self._server))
            report(student / self.students)
        return text.getvalue()

    @property
    def _server(self) -> str:
        return self.address.rstrip("/")


def _key_rows(number: int, question: Question, server: str) -> Iterator[tuple[str, str, str, str]]:
    """The answer comes from the page that the link opens. A model answer in words has no tolerance."""
    link = f"{server}{question.address}"
    answer = question.answer(read(question.address).result)
    yield str(number), link, f"{answer:z.{_KEY_DECIMALS}f}", f"{question.tolerance:g}"
    if question.why:
        yield f"{number}b", link, question.why.model_answer, ""
