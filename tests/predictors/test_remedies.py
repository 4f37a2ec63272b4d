import numpy as np
from scipy.special import comb, softmax
from sklearn.neighbors import KNeighborsClassifier

import pfnviz
from pfnviz import as_predictor
from pfnviz.predictors.remedies import Averaged, Bagged
from tests.predictors.examples import CONTEXT, POINTS


def test_bagging_one_neighbour_gives_geometric_weights():
    """The j-th nearest row is a bag's nearest with probability C(n - j, size - 1) / C(n, size)."""
    labels = CONTEXT.y[0][np.linalg.norm(CONTEXT.x[0] - POINTS[:, None], axis=-1).argsort()]
    expected = labels @ comb(64 - np.arange(1, 65), 7) / comb(64, 8)
    got = Bagged(as_predictor("knn(k=1)"), share=1 / 8, bags=4000).p1(CONTEXT, POINTS)[0]
    np.testing.assert_allclose(got, expected, atol=4 * 0.5 / 4000**0.5)


def test_averaging_weights_are_held_out_likelihoods():
    def label_mean(x, y, query):
        return np.full(len(query), y.mean())

    def neighbours(k, x, y, query):
        return KNeighborsClassifier(k).fit(x, y).predict_proba(query)

    rows = next(CONTEXT.shuffles("held out"))
    x = rows.x[0]
    y = rows.y[0]
    scores = [np.log(neighbours(k, x[12:], y[12:], x[:12])[range(12), y[:12]]).sum() for k in (13, 52)]
    expected = softmax(scores) @ [neighbours(k, x, y, POINTS)[:, 1] for k in (16, 64)]
    np.testing.assert_allclose(Averaged(as_predictor(label_mean), (0.25, 1)).p1(CONTEXT, POINTS)[0], expected)


def test_the_remedies_study_repeats_bias_variance():
    settings = {"truth": "rings(d=2)", "sizes": [200], "datasets": 20, "test_points": 20}
    result = pfnviz.run("remedies", predictor="window", sweep=[5, 999], **settings)
    mse = pfnviz.bias_variance(["window", "bagged(window)", "localized(window, k=5)"], **settings).table.mse
    assert list(result.table.predictor) == ["Plain", "Localized", "Averaged over k", "Bagged", "Focused", "Corrected"]
    assert result.tables["ratios"].query("remedy == 'Bagged' and quantity == 'mse'").value.item() == mse[1] / mse[0]
    assert result.tables["sweep"].query("quantity == 'mse'")[["k", "value"]].values.tolist() == [
        [5, mse[2]],
        [200, mse[0]],
    ]
    assert len(result.figure().layout.annotations) == 3, "a window has no counted cost"
