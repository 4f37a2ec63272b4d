"""Following a link under "Try this"."""

from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.reader import read


def tried(page, label):
    """The finished page that the link with this label opens."""
    (attempt,) = [attempt for attempt in lesson_of(page).tries if attempt.label == label]
    finished = read(attempt.address(page))
    assert not finished.page.settings.form.problems
    assert not finished.page.settings.unknown
    return finished
