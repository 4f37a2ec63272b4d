import numpy as np
import pytest

from pfnviz.figures import legends
from pfnviz.figures.localizing.localization import predictions
from pfnviz.lessons.lesson import lesson_of
from pfnviz.lessons.reader import read
from pfnviz.stats.decisions import Comparison
from tests.lessons.tries import tried


def error(result, name):
    table = result.table
    return np.average((table[name] - table.p0) ** 2, weights=np.exp(-(table.x1**2) / 2))


def test_the_guess_is_decided_and_the_correction_helps():
    finished = read("/localization")
    choice = lesson_of("localization").guess.choices[finished.right_choice]
    assert choice.text == "It falls"
    assert error(finished.result, "localized") < error(finished.result, "plain") / 2
    assert finished.results[2].conclusion is Comparison.LOWER


def test_ten_neighbours_follow_the_noise_in_a_colour_of_their_own():
    result = tried("localization", "Keep 10 neighbours").result
    assert error(result, "localized") > 3 * error(read("/localization").result, "localized")
    colours = legends.colours(predictions(result))
    assert len(set(colours.values())) == len(colours)


def test_the_band_lies_along_the_waves():
    result = tried("localization", "Open the example with two features").result
    (across,) = result.balls.directions.vectors.T
    assert abs(across.sum()) / np.linalg.norm(across) == pytest.approx(np.sqrt(2), abs=0.02)


def test_rings_give_two_directions():
    assert len(tried("localization", "Take rings").result.balls.directions) == 2


def test_a_slow_truth_leaves_little_to_gain():
    result = tried("localization", "Make the truth slow").result
    assert error(result, "plain") < error(read("/localization").result, "plain") / 10
    assert result.conclusion is not Comparison.LOWER
