"""Theorem 5.4: locality, and what it costs."""

from pfnviz.lessons import (
    Choice,
    Experiment,
    Form,
    Guess,
    Heading,
    Lesson,
    Shown,
    Source,
    Try,
    formula,
    from_field,
    note,
)
from pfnviz.studies.error.locality import Locality, Notice
from pfnviz.studies.error.trade_off import TradeOff

TRADE_OFF = TradeOff()
SHRINKING_WINDOW = "window(bandwidth=0.8, scaling=shrinking)"


def trade_off(form: Form) -> TradeOff:
    panel = from_field(form, TRADE_OFF, "predictors", parameter="panel", label="Predictors in the last two figures")
    return TradeOff(predictors=panel, seed=form.values["seed"])


GUESS = Guess(
    "We keep the labels very near the query, and redraw all the others. With thousands of rows, does the network "
    "notice?",
    choices=(
        Choice(
            "No, with so many rows the nearest ones decide",
            Notice.HARDLY_MOVED,
            "A good smoother does narrow its view as rows arrive. But nothing in the network's design makes it do so.",
        ),
        Choice(
            "Yes, its prediction still moves",
            Notice.MOVED,
            "Attention does give some weight to every row. But nearly all of that weight can lie inside the radius.",
        ),
    ),
    conclude=lambda result: result.conclusion.get("pfn"),
)

LESSON = Lesson(
    guess=GUESS,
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
        "In the first figure, the labels near the query stay and the others are redrawn. A predictor whose curve "
        "moves at the query has noticed them. The second figure averages that move over data sets, while the radius "
        "shrinks.",
        "A predictor's *reach* is the distance from the query beyond which reversing labels moves it by less than "
        "0.02. In the third figure, compare whose bias keeps falling with whose reach does. The last shows the "
        "price: the fewer rows are within reach, the more each of them matters.",
    ),
    tries=(
        Try(
            "Shrink the radius faster than the window shrinks",
            "Now even the shrinking window is moved. The theorem promises some shrinking radius, and not every one.",
            shrink=0.5,
            predictors=SHRINKING_WINDOW,
        ),
        Try(
            "Keep the labels within a wide radius",
            "The network now hardly moves, as most of its reach lies inside the radius.",
            radius=0.7,
            shrink=0.1,
        ),
        Try(
            "Compare one layer of attention with a shrinking window",
            "Attention gives weight to every row, so the far labels move it at every size. They never move the window.",
            predictors=f"attention,{SHRINKING_WINDOW}",
        ),
    ),
    source=Source(
        "Theorem 5.4: no locality, no vanishing bias",
        r"Take a data set $\mathcal D_n$ of $n$ rows. Let $\tilde{\mathcal D}_n$ keep its labels within a radius "
        r"$\epsilon_n$ of the query $x$, and redraw the rest from another truth. Suppose that one row moves the "
        r"predicted probability $q$ by at most $L n^{-\alpha}$, for a constant $L$ and an exponent $\alpha > 1/2$. If "
        r"the bias vanishes for a rich enough class of truths, then for some $\epsilon_n \to 0$",
        formula(r"\big|q(y \mid x, \mathcal D_n) - q(y \mid x, \tilde{\mathcal D}_n)\big| \to 0."),
        "So no such predictor both loses its bias on every truth and keeps a fixed reach. Locality is necessary and "
        "not sufficient: a constant is local too.",
        r"Locality costs sensitivity. If the share of the rows within reach falls like $n^{-\eta}$, for some rate "
        r"$\eta$, then about $n^{1-\eta}$ rows carry the prediction, and",
        formula(r"\alpha \le 1 - \eta."),
        r"So a predictor cannot both be local at some rate and keep $\alpha = 1$, which gives the variance $1/n$.",
    ),
    closing=(
        note(
            "Method",
            r"In the first two figures, $\epsilon_n = \text{radius} \cdot (n/100)^{-\text{rate}}$, and a redrawn "
            "label is 1 with the probability that the truth gives to 0.",
            "In the last two, one truth stands in for all. So a predictor that lost its bias with a fixed reach "
            "would be a reason to look closer, and no refutation. Both rates are slopes between the two largest "
            "sizes, so a point can lie a little above the line.",
        ),
    ),
)
