"""Section 2.3: pre-train a small network, live."""

import secrets

from pfnviz.lessons import Choice, Form, Guess, Lesson, Shown, Source, Try, formula, from_field, from_fields
from pfnviz.lessons.pickers.priors import small_prior
from pfnviz.studies.training.training import LiveTraining, Progress

OPENING = LiveTraining()
RUNS = 1_000_000  # how many seeds the button chooses among


def training(form: Form) -> LiveTraining:
    form.button("Train a new one", "again", lambda: {"run": secrets.randbelow(RUNS)}, is_primary=True)
    prior = small_prior(form, LiveTraining.prior)
    run = from_field(form, OPENING, "seed", parameter="run", label="Seed of this run")
    return from_fields(form, OPENING, prior=prior, seed=run)


LESSON = Lesson(
    question="Can training alone make a network Bayesian?",
    study=training,
    main_controls=("again", "prior", "width", "layers", "max_size"),
    figures=(
        Shown("learning", "**A transformer in pre-training,** over the Bayesian prediction, which it is never shown"),
    ),
    guess=Guess(
        "A network starts from random weights, and sees simulated labels but never a posterior. Where is it after a "
        "few seconds of training?",
        (
            Choice(
                "About as good as guessing",
                Progress.NO_GAIN,
                "Every data set has another truth, so there seems to be nothing to learn. But how to get from the "
                "rows to a prediction is the same for all of them.",
            ),
            Choice(
                "Better than guessing, but clearly short of the Bayesian prediction",
                Progress.SHORT,
                "It is never shown the Bayesian prediction, so it seems unable to aim at it. But no prediction has a "
                "lower loss, so how far it gets depends only on its size and its training.",
            ),
            Choice(
                "Close to the Bayesian prediction",
                Progress.CLOSE,
                "The Bayesian prediction has the lowest loss, so training heads there. But a network that is too "
                "small, or is trained too briefly or on other sizes, does not arrive.",
            ),
        ),
        lambda result: result.conclusion,
    ),
    reading=(
        "The broad line is the PPD on one data set, and the blue line is this network's prediction from the same rows. "
        "The thin grey lines are what it predicted earlier in its pre-training.",
        "The second panel shows how far this network's log loss lies above that of the PPD, on data sets of 24 rows "
        "that training never sees. That gap is their KL divergence. A network counts as close if its gap is under a "
        "tenth of that of guessing. Press *Train a new one* to watch a network start from random weights.",
    ),
    tries=(
        Try(
            "Make the network tiny",
            "The gap ends far wider: such a network is too small to imitate.",
            width=4,
            layers=1,
        ),
        Try(
            "Pre-train on two rows at most",
            "It is tested on more rows than it ever saw, and stays farther from the PPD.",
            max_size=2,
        ),
        Try(
            "Choose a harder prior",
            "The histogram's PPD has sharp edges, so the same training leaves a wider gap.",
            prior="histogram",
        ),
    ),
    source=Source(
        "Section 2.3: pre-training",
        r"Each step draws sizes $N$ from the size prior $\Pi_N$, and data sets $\mathcal D_N$ from the prior $\Pi$. "
        r"The network $q_\theta$ predicts the label $Y$ of one more row from its features $X$. Its weights $\theta$ "
        "are then nudged towards a higher value of",
        formula(r"\mathbb E_{\Pi_N} \mathbb E_\Pi \big[\log q_\theta(Y \mid X, \mathcal D_N)\big]. \tag{3}"),
        "No posterior is ever computed. By Theorem 2.2 the best possible answer is the PPD, so a network moves "
        "towards it.",
    ),
)
