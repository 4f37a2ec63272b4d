import re

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import spearmanr

import pfnviz
from pfnviz.api.studies import complete
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Context
from pfnviz.studies.playground.inside import EXPERIMENTS, STEPS, Agreement, Inside, InsideResult
from pfnviz.studies.playground.on_board import Effects
from pfnviz.studies.wording import CANNOT_TELL

QUERY = (0.4, -0.7)


def run(**settings):
    return complete(Inside(**({"resolution": 4, "n": 14, "query": QUERY} | settings)))._study_result


def predicted(rows, places, labels=None):
    """The network's own prediction, in a run that knows nothing of the study."""
    labels = rows.y.to_numpy() if labels is None else labels
    context = Context(rows[["x1", "x2"]].to_numpy()[None], labels[None], 2, np.zeros(1, int))
    return as_predictor("pfn").p1(context, np.array(places))[0]


def test_the_last_guess_is_the_networks_prediction():
    result = run()
    assert result.table.layer.tolist() == list(range(1, 9))
    assert result.table.p1.iloc[-1] == pytest.approx(predicted(result.rows, [QUERY])[0], abs=1e-5)
    last = result.maps.query("layer == 8")
    np.testing.assert_allclose(last.p1, predicted(result.rows, last[["x1", "x2"]].to_numpy()), atol=1e-5)


def test_each_effect_is_that_of_a_separate_run_with_the_label_flipped():
    rows = run().rows
    flipped = rows.y.to_numpy() ^ np.eye(len(rows), dtype=int)
    separately = [predicted(rows, [QUERY], labels)[0] for labels in flipped]
    np.testing.assert_allclose(rows.effect, separately - predicted(rows, [QUERY])[0], atol=1e-5)
    assert rows.effect.abs().max() > 0.01


def test_the_attention_is_the_mean_softmax_of_the_scores():
    result = run()
    scores = result.heads.score.to_numpy().reshape(8, 2, -1)
    np.testing.assert_allclose(result.rows.attention, softmax(scores, axis=-1).mean(axis=(0, 1)), atol=1e-6)
    assert result.correlation == pytest.approx(spearmanr(result.rows.attention, result.rows.effect.abs()).statistic)


@pytest.mark.parametrize(
    ("effects_of", "conclusion", "words"),
    [
        (lambda ranks: -ranks, Agreement.CLOSE, "are largely the ones"),  # only the size counts
        (lambda ranks: (ranks + 1) % 14, Agreement.LOOSE, "are only partly the ones"),
        (lambda ranks: 14 - ranks, Agreement.NONE, "are not the ones"),
        (lambda ranks: 0 * ranks, Agreement.UNCLEAR, "after the last."),
        (lambda ranks: np.where(ranks < 9, ranks, np.nan), Agreement.CLOSE, "Among the rows near the query"),
    ],
)
def test_the_answer_says_how_well_attention_ranks_the_effects(effects_of, conclusion, words):
    real = run()
    ranks = real.rows.attention.rank().to_numpy() - 1
    effects = {"effect": effects_of(ranks)[None] / 100}
    result = InsideResult(real.study, {STEPS: real.done[STEPS], Effects("pfn"): effects})
    assert result.conclusion is conclusion
    assert words in result.answer


@pytest.mark.parametrize("experiment", ["shuffle", "twice"])
def test_neither_the_order_of_the_rows_nor_their_copies_change_any_guess(experiment):
    plain, changed = run(), run(experiment=experiment)
    assert not changed.rows.x1.equals(plain.rows.x1)
    np.testing.assert_allclose(changed.maps.p1, plain.maps.p1, atol=1e-5)
    assert "leaves the probability" in changed.answer


@pytest.mark.parametrize("experiment", EXPERIMENTS)
@pytest.mark.parametrize("points", [[], [(0, 0, 1)], [(1, 1, 0), (1, 1, 1)]], ids=["empty", "one", "stacked"])
def test_the_smallest_boards_have_an_answer_and_tables(points, experiment):
    result = run(points=points, experiment=experiment)
    assert result.answer.startswith(CANNOT_TELL) or points
    assert "nan" not in result.answer
    assert len(re.findall(r"\d+\.\d+", result.answer)) <= 3
    assert all(getattr(result, table).notna().all().all() for table in result.tables)
    if experiment == "none":
        for figure in ("guesses", "maps", "influence"):
            assert pfnviz.Result(result).figure(figure).layout.xaxis


def test_a_predictor_without_layers_is_refused_with_a_remedy():
    with pytest.raises(pfnviz.InputError, match="Use a network such as pfn"):
        pfnviz.run("inside", predictors="knn", n=4)
