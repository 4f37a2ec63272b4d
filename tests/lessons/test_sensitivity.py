import pytest

from pfnviz.api.result import Result
from pfnviz.figures import legends
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.reader import read
from pfnviz.studies.error.sensitivity import Effect
from tests.figures.colours import shared_colours
from tests.lessons.tries import tried


def test_the_default_decides_the_guess():
    result = read("/sensitivity").result
    assert result.conclusion is Effect.FALLS_FAST
    assert lesson_of("sensitivity").guess.right_choice(result) == 1


def test_a_shrinking_window_has_an_exponent_a_little_above_four_fifths():
    (law,) = tried("sensitivity", "Shrink a window as the data grow").result.laws.values()
    assert 0.8 < law.alpha.value < 0.9


def test_a_fixed_number_of_neighbours_never_comes_to_rest():
    result = tried("sensitivity", "Compare a fixed number of neighbours with a growing one").result
    fixed, growing = result.study.predictors
    assert result.changes(fixed) == pytest.approx(1 / 15)
    assert result.settling(fixed).low > 0.7 > result.settling(growing).high
    assert (result.effect(fixed), result.effect(growing)) == (Effect.TOO_SLOW, Effect.FALLS_FAST)


@pytest.mark.parametrize(
    "parameters", ["", "predictors=knn(k=1),knn(k=15),window,window(bandwidth=0.5)&sizes=16,32&datasets=3"]
)
def test_each_predictor_has_its_own_colour_in_both_figures(parameters):
    result = read(f"/sensitivity?{parameters}").result
    figure = Result(result).figure("sensitivity")
    assert not shared_colours(figure)
    paths = {trace.name: trace.line.color for trace in Result(result).figure("paths").data}
    assert paths.items() <= legends.colours(figure).items()
