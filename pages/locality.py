"""Theorem 5.4: locality, and what it costs."""

from pfnviz.lessons import Experiment, Form, Heading, Lesson, Shown, Source, Try, formula, from_field, note
from pfnviz.studies.error.locality import Locality
from pfnviz.studies.error.trade_off import TradeOff

TRADE_OFF = TradeOff()


def trade_off(form: Form) -> TradeOff:
    panel = from_field(form, TRADE_OFF, "predictors", parameter="panel", label="Predictors in the last two figures")
    return TradeOff(predictors=panel, seed=form.values["seed"])


LESSON = Lesson(
    question="Who notices when the labels far from the query change?",
    study=Locality.contrast(),
    main_controls=("predictors", "radius", "shrink", "truth", "query"),
    figures=(
        Shown("picture", "**Outside the shaded radius, labels are redrawn** from the opposite truth"),
        Shown("change", "**The change at the query,** while the radius shrinks with n"),
    ),
    further=(
        Experiment(
            opening=(Heading("Does losing the bias take a shrinking reach?"),),
            study=trade_off,
            figures=(
                Shown("reach", "**Squared bias beside reach,** on a sine that bends three times as fast"),
                Shown("rates", "**How fast the reach shrinks,** against how fast one row's effect falls"),
            ),
        ),
    ),
    reading=(
        "In the first figure, the labels near the query stay and the others are redrawn. A predictor whose curve moves at "
        "the query has noticed them. The second figure averages that move over data sets, while the radius shrinks.",
        "A predictor's *reach* is the distance from the query beyond which reversing labels moves it by less than 0.02. "
        "In the third figure, compare whose bias keeps falling with whose reach does. The last shows the price: the fewer "
        "rows are within reach, the more each of them matters.",
    ),
    tries=(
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
    ),
    source=Source(
        "Theorem 5.4: no locality, no vanishing bias",
        r"Take a data set $\mathcal D_n$ of $n$ rows. Let $\tilde{\mathcal D}_n$ keep its labels within a radius "
        r"$\epsilon_n$ of the query $x$, and redraw the rest from another truth. Suppose that one row moves the predicted "
        r"probability $q$ by at most $L n^{-\alpha}$, for a constant $L$ and an exponent $\alpha > 1/2$. If the bias "
        r"vanishes for a rich enough class of truths, then for some $\epsilon_n \to 0$",
        formula(r"\big|q(y \mid x, \mathcal D_n) - q(y \mid x, \tilde{\mathcal D}_n)\big| \to 0."),
        "So no such predictor both loses its bias on every truth and keeps a fixed reach. Locality is necessary and not "
        "sufficient: a constant is local too.",
        r"Locality costs sensitivity. If the share of the rows within reach falls like $n^{-\eta}$, for some rate $\eta$, "
        r"then about $n^{1-\eta}$ rows carry the prediction, and",
        formula(r"\alpha \le 1 - \eta."),
        r"So a predictor cannot both be local at some rate and keep $\alpha = 1$, which gives the variance $1/n$.",
    ),
    closing=(
        note(
            "Method",
            r"In the first two figures, $\epsilon_n = \text{radius} \cdot (n/100)^{-\text{rate}}$, and a redrawn label is 1 "
            "with the probability that the truth gives to 0.",
            "In the last two, one truth stands in for all. So a predictor that lost its bias with a fixed reach would be a "
            "reason to look closer, and no refutation. Both rates are slopes between the two largest sizes, so a point can "
            "lie a little above the line.",
        ),
    ),
)
