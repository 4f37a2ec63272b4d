"""The exercises on the paper."""

import numpy as np

from pfnviz.lessons.address import Address
from pfnviz.reports.exercises.exercise import Question, Why, cell, new_seed, pick
from pfnviz.studies.playground.points import Points, encode
from pfnviz.studies.training.regression import EXACT

_GRID = np.array([(x1, x2) for x1 in range(-4, 5) for x2 in range(-4, 5)]) / 2  # places that are easy to reckon with
_POINTS_BY_HAND = 12
_FEWEST_IN_WINDOW = 3


def window_by_hand(random: np.random.Generator) -> Question:
    radius = pick(random, (1.3, 1.6, 1.7, 1.9))  # no place of the grid lies on such an edge
    query = (pick(random, (-0.5, 0, 0.5)), pick(random, (-0.5, 0, 0.5)))
    while True:
        points = Points(random.choice(_GRID, _POINTS_BY_HAND, replace=False), random.integers(2, size=_POINTS_BY_HAND))
        near = points.y[points.distances(np.array(query)) < radius]
        if len(near) >= _FEWEST_IN_WINDOW and len(set(near)) == 2:
            break
    table = _table({"Row": range(1, len(points) + 1), "x₁": points.x[:, 0], "x₂": points.x[:, 1], "Label": points.y})
    return Question(
        title="A window's prediction",
        text=f"A window predicts the share of label 1 among the rows that lie within its radius of the query. "
        f"What does a window of radius {radius} predict at the query ({_written(query[0])}, {_written(query[1])})?"
        f"\n\n{table}",
        address=Address.of("playground", points=encode(points), query=query, predictors=f"window(bandwidth={radius})"),
        answer=lambda result: cell(result.table, "p1"),
        decimals=2,
        is_by_hand=True,
    )


def running_guess(random: np.random.Generator) -> Question:
    layer = pick(random, range(2, 8))
    return Question(
        title="Inside the network",
        text=f"The network forms its prediction layer by layer. What is its running guess for class 1 at the query "
        f"after layer {layer}?",
        address=Address.of("inside", n=pick(random, (12, 16, 20)), seed=new_seed(random)),
        answer=lambda result: cell(result.table, "p1", layer=layer),
        decimals=2,
    )


def posterior_distance(random: np.random.Generator) -> Question:
    n = pick(random, range(8, 41))
    return Question(
        title="The Bayesian prediction",
        text=f"A Bayesian with a histogram as the prior has seen {n} rows. How far is the prediction from the truth, "
        "as a root mean square?",
        address=Address.of("posterior", prior="histogram", n=n, seed=new_seed(random)),
        answer=lambda result: result.distance,
        decimals=2,
    )


def mean_prediction(random: np.random.Generator) -> Question:
    radius = pick(random, (0.4, 0.5, 0.6, 0.7))
    x1 = pick(random, (-1.25, -1.15, -0.45, -0.35, 0.35, 0.45, 1.15, 1.25))  # near a peak or a trough of the truth
    settings = {"truth": "sine(d=1,frequency=4)", "sizes": (32, 128, 512), "x1": x1, "seed": new_seed(random)}
    return Question(
        title="Bias and variance",
        text=f"A window of radius {radius} predicts at x = {_written(x1)}, which is near a peak or a trough of a wave. "
        "What does it predict on average, over the data sets of 512 rows?",
        address=Address.of("decomposition", predictor=f"window(bandwidth={radius})", **settings),
        answer=lambda result: cell(result.table, "mean", n=512),
        decimals=2,
        why=Why(
            "That average misses the truth. Why would more rows not mend this?",
            "The window estimates the mean of the truth over its whole width, and near a peak or a trough that mean "
            "is less extreme than the truth at the query. More rows make the estimate steadier, so the variance "
            "falls, but they leave the width as it is, so the bias stays.",
        ),
    )


def one_row_among_neighbours(random: np.random.Generator) -> Question:
    k = pick(random, range(6, 21))
    return Question(
        title="The effect of one row",
        text=f"A predictor gives the share of label 1 among the {k} rows nearest to the query. By how much can its "
        "prediction move, at most, when one of 256 rows is replaced by another?",
        address=Address.of("sensitivity", predictors=f"knn(k={k})", sizes=(32, 64, 128, 256)),
        answer=lambda result: cell(result.table, "value", quantity="sensitivity", n=256),
        decimals=3,
        is_by_hand=True,
        why=Why(
            "Why does this predictor's variance not vanish as the data set grows?",
            "The prediction always rests on the same number k of labels. One row therefore keeps an effect of 1/k, "
            "and the variance tends to p(1 - p)/k, where p is the true probability at the query. The paper's bound "
            "needs the effect of one row to fall faster than 1 over the square root of n.",
        ),
    )


def far_labels(random: np.random.Generator) -> Question:
    n = pick(random, (24, 32, 40))
    return Question(
        title="Flipping the far labels",
        text=f"Of {n} points, the half that lie farthest from the query have had their labels flipped. What "
        "probability of class 1 does the network now give at the query?",
        address=Address.of("playground", n=n, seed=new_seed(random), experiment="far", predictors="pfn,knn(k=5)"),
        answer=lambda result: cell(result.table, "p1", predictor="pfn"),
        decimals=2,
        why=Why(
            "Why can the flip move the network's prediction, but not that of the five nearest neighbours?",
            "The five nearest points all belong to the nearer half, and the vote reads no others. Attention gives "
            "every row a positive weight, so the network reads the far labels too.",
        ),
    )


def shrinking_radius(random: np.random.Generator) -> Question:
    radius = pick(random, (0.3, 0.35, 0.4, 0.45, 0.5))
    x1 = pick(random, (-1.2, -1, -0.8, -0.6, -0.4, 0.4, 0.6, 0.8, 1, 1.2))
    settings = {"radius": 0.35, "shrink": 0.2, "sizes": (100, 250, 1000), "x1": x1}
    return Question(
        title="Locality",
        text=f"The labels near the query x = {_written(x1)} are kept, within a distance that shrinks as the data grow, "
        f"and all others are redrawn. With 1,000 rows, by how much does that move the prediction of a window "
        f"of the fixed radius {radius}, on average?",
        address=Address.of("locality", predictors=f"window(bandwidth={radius})", **settings),
        answer=lambda result: cell(result.table, "value", n=1000),
        decimals=2,
    )


def one_real_response(random: np.random.Generator) -> Question:
    x = pick(random, (-1.5, -1, -0.5, 0.5, 1, 1.5))
    y = pick(random, (-2.4, -2, -1.6, -1.2, 1.2, 1.6, 2, 2.4))
    return Question(
        title="A Gaussian process",
        text="Under a prior, f(x) is normal with mean 0 and variance 2.25. A response is f(x) plus independent normal "
        f"noise with variance 0.09. One row has arrived, with x = {_written(x)} and y = {_written(y)}. What is the "
        "exact posterior mean of f at that same x?",
        address=Address.of("regression", n=0, add=[(x, y)], x1=x),
        answer=lambda result: float(result.at_query(EXACT).mean),
        decimals=2,
        is_by_hand=True,
        why=Why(
            "In the second figure, why does the network fall behind the exact posterior on large data sets?",
            "The exact posterior follows one formula at every size. The network only imitates it, and was trained on "
            "small data sets. Its distance from the exact mean stops shrinking, while the exact error falls to zero.",
        ),
    )


def _written(number: float) -> str:
    return f"{number:g}".replace("-", "−")


def _table(rows: dict[str, np.ndarray | range]) -> str:
    """Return a table in Markdown, with each name at the head of its row."""
    lines = [f"| {name} | {' | '.join(map(_written, numbers))} |" for name, numbers in rows.items()]
    rule = "|---" * (lines[0].count("|") - 1) + "|"
    return "\n".join([lines[0], rule, *lines[1:]])
