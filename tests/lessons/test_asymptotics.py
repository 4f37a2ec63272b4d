"""What /asymptotics promises."""

import numpy as np

from pfnviz.lessons.reader import read
from pfnviz.studies.watanabe.asymptotics import Speed
from pfnviz.studies.wording import CANNOT_TELL
from tests.lessons.tries import tried


def test_the_default_families_have_their_known_coefficients():
    result = read("/asymptotics").result
    assert result.conclusion == {"line": Speed.SETTLED, "square": Speed.SETTLED, "curve": Speed.SLOWER}
    assert "0.25 for the singular “square” model and 0.50 for the regular “line” model" in result.answer


def test_three_harder_families():
    result = tried("asymptotics", "Load three harder families").result
    _, line, _ = result.study.families
    assert list(result.conclusion.values()) == [Speed.CREEPING, Speed.SETTLED, Speed.SLOWER]
    assert "λ is 0.5, and the estimate, at 0.37, is still creeping there" in result.answer
    assert result.values(line, 1024, "T").mean() < -1  # it is −1/2 if the line is realizable


def test_textbook_models_head_for_one_half():
    result = tried("asymptotics", "Load two textbook models").result
    assert set(result.conclusion.values()) == {Speed.SETTLED}
    last = result.table.query("n == 1024 and quantity in ['nG', 'nC', 'nW']")
    assert len(last) == 6
    np.testing.assert_allclose(last.value, 0.5, atol=0.1)


def test_one_size_shows_no_speed():
    assert read("/asymptotics?families=line&sizes=16").result.answer.startswith(CANNOT_TELL)
