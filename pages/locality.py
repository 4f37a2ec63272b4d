"""Theorem 5.4: locality, and what it costs."""

from pfnviz.figures.error.locality import LARGEST_RADIUS, PICTURE_SIZES
from pfnviz.studies.error.locality import Locality
from pfnviz.studies.error.trade_off import TradeOff
from pfnviz.truths import TRUTHS
from pfnviz.ui import blocks, controls, lesson, pickers
from pfnviz.ui.lesson import Try

opening = Locality.contrast()
main, more = blocks.begin()
with main:
    predictors = pickers.predictors(1, tuple(opening.predictors))
    radius = controls.slider("Radius at n = 100", "radius", opening.radius, 0, LARGEST_RADIUS, 0.05)
    shrink = controls.slider("Rate at which it shrinks", "shrink", opening.shrink, 0, 0.5, 0.05)
    truth = pickers.truth(Locality.truth, more, max_d=1)
    query = pickers.query(truth, Locality.query)
with more:
    n = controls.stepped("Rows in the picture, n", "n", opening.n, PICTURE_SIZES)
    sizes = controls.sizes(Locality.sizes)
    datasets = controls.datasets(opening.datasets)
    panel = controls.several(
        "Predictors in the last two figures", "panel", TradeOff.predictors, TradeOff.predictors, pickers.predictor_spec
    )
    seed = controls.seed()

study = Locality(
    predictors=predictors,
    truth=TRUTHS.spec(truth),
    query=query,
    radius=radius,
    shrink=shrink,
    n=n,
    sizes=sizes,
    datasets=datasets,
    seed=seed,
)
blocks.study(
    study,
    picture=f"**Outside the shaded radius, labels are redrawn** from the opposite truth, on {n:,} rows",
    change="**The change at the query,** while the radius shrinks with n",
)
with lesson.section("Does losing the bias take a shrinking reach?"):
    blocks.study(
        TradeOff(predictors=panel, seed=seed),
        reach="**Squared bias beside reach,** on a sine that bends three times as fast",
        rates="**How fast the reach shrinks,** against how fast one row's effect falls",
    )

lesson.reading(
    "In the first figure, the labels near the query stay and the others are redrawn. A predictor whose curve moves at "
    "the query has noticed them. The second figure averages that move over data sets, while the radius shrinks.",
    "A predictor's *reach* is the distance from the query beyond which reversing labels moves it by less than 0.02. "
    "In the third figure, compare whose bias keeps falling with whose reach does. The last shows the price: the fewer "
    "rows are within reach, the more each of them matters.",
)
lesson.try_this(
    Try(
        "Shrink the radius faster than the neighbourhoods shrink",
        "Now even local predictors are moved. The theorem promises some shrinking radius, and not every one.",
        shrink=0.5,
        predictors="knn,window(scaling=shrinking)",
    ),
    Try(
        "Keep the labels within a wide radius",
        "The network moves much less, as most of its reach now lies inside the radius.",
        radius=0.7,
        shrink=0.1,
    ),
    Try(
        "Compare one layer of attention with neighbours",
        "Attention gives weight to every row, so the far labels move it at every size.",
        predictors="attention,knn",
    ),
)
lesson.source(
    "Theorem 5.4: no locality, no vanishing bias",
    r"Take a data set $\mathcal D_n$ of $n$ rows. Let $\tilde{\mathcal D}_n$ keep its labels within a radius "
    r"$\epsilon_n$ of the query $x$, and redraw the rest from another truth. Suppose that one row moves the predicted "
    r"probability $q$ by at most $L n^{-\alpha}$, for a constant $L$ and an exponent $\alpha > 1/2$. If the bias "
    r"vanishes for a rich enough class of truths, then for some $\epsilon_n \to 0$",
    lesson.formula(r"\big|q(y \mid x, \mathcal D_n) - q(y \mid x, \tilde{\mathcal D}_n)\big| \to 0."),
    "So no such predictor both loses its bias on every truth and keeps a fixed reach. Locality is necessary and not "
    "sufficient: a constant is local too.",
    r"Locality costs sensitivity. If the share of the rows within reach falls like $n^{-\eta}$, for some rate $\eta$, "
    r"then about $n^{1-\eta}$ rows carry the prediction, and",
    lesson.formula(r"\alpha \le 1 - \eta."),
    r"So a predictor cannot both be local at some rate and keep $\alpha = 1$, which gives the variance $1/n$.",
)
lesson.note(
    "Method",
    r"In the first two figures, $\epsilon_n = \text{radius} \cdot (n/100)^{-\text{rate}}$, and a redrawn label is 1 "
    "with the probability that the truth gives to 0.",
    "In the last two, one truth stands in for all. So a predictor that lost its bias with a fixed reach would be a "
    "reason to look closer, and no refutation. Both rates are slopes between the two largest sizes, so a point can "
    "lie a little above the line.",
)
