"""Section 4, for real responses: a network beside the exact Gaussian process."""

from pfnviz.errors import InputError
from pfnviz.lessons import Form, Lesson, Shown, Source, Try, formula, from_field, from_fields, labels, note
from pfnviz.lessons.pickers import point_edits
from pfnviz.predictors.small_pfn import REAL_PRIOR
from pfnviz.priors import PRIORS
from pfnviz.studies.training.regression import NOISIER_PRIOR, Regression

OPENING = Regression()
OFFERED_PRIORS = (REAL_PRIOR, "gp(length=0.3, noise=0.3)", "gp(noise=0.1)", NOISIER_PRIOR)


def real_prior(text: str) -> str:
    prior = PRIORS.build(text, trusted=False)
    if prior.response_noise is None:
        raise InputError(f"This page needs a prior with noise, such as {REAL_PRIOR}.")
    return PRIORS.spec(prior)


def regression(form: Form) -> Regression:
    n = from_field(form, OPENING, "n")
    query = from_field(form, OPENING, "query", parameter="x1")
    prior = form.open_choice(
        "Prior of the data and of the exact posterior",
        "prior",
        REAL_PRIOR,
        OFFERED_PRIORS,
        real_prior,
        words=labels.prior,
        help=f"The network stays the one that was trained on `{REAL_PRIOR}`. You can also type a spec like that one.",
    )
    edits = point_edits.edits(form, n)._asdict()
    return from_fields(form, OPENING, predictor=Regression.predictor, n=n, query=query, prior=prior, **edits)


LESSON = Lesson(
    question="Can a network do the work of a Gaussian process?",
    study=regression,
    main_controls=("n", "x1", "prior", "undo"),
    figures=(
        Shown("bands", "**Both predictions.** Drag a row or the query. Click to add a row, or on a row to remove it"),
        Shown("growth", "**Beyond the sizes that the network was trained on,** averaged over many true functions"),
    ),
    edit=point_edits.after_gesture,
    reading=(
        "Here Y is a number, and not a class: it is a smooth function of x plus noise. The prior on that function is "
        "a Gaussian process, for which the Bayesian prediction is known exactly. A small network was trained on "
        "data sets from that prior, and was never told the formula.",
        "In the first figure, the two lines in the middle are the predicted means. The shaded band is the exact one, "
        "which holds 95% of new responses, and the thin lines are the edges of the network's band. Both narrow near "
        "the rows, but only as far as the noise allows. The panel beside them cuts through both at the query.",
        "In the second figure, the squared error compares each mean with the true function, so it leaves the noise "
        "out and can fall to zero. The dotted line is the network's error beyond the exact one. Where that line turns "
        "flat, more rows bring the network no nearer to Bayes, and its own error cannot fall below that level. The "
        "divergence compares the two whole predictions, and is zero if they are equal.",
    ),
    tries=(
        Try(
            "Keep a single row",
            "Both bands narrow around that row, and far from it they are as wide as the prior's.",
            n=1,
        ),
        Try(
            "Add rows that contradict each other",
            "No smooth function fits them, so the network has never seen such data, and it leaves the exact mean.",
            add="0:4,0.3:-4,0.6:4",
        ),
        Try(
            "Make the data noisier than the network expects",
            "The exact posterior is told the new noise, and widens its band. The network's band stays too narrow.",
            prior=NOISIER_PRIOR,
            n=32,
        ),
    ),
    source=Source(
        "Sections 2.3 and 4: training on a prior, here with real responses",
        r"The paper treats classes, but its argument holds for any response. Training picks the network $q$ that "
        r"gives new responses the highest log density, on average over data sets $\mathcal D_n$ of $n$ rows from the "
        r"prior. The best such $q$ is the Bayesian prediction. For a Gaussian process that is normal, and its mean at "
        r"the query $x$ is",
        formula(r"k(x)^\top \left(K + \sigma^2 I\right)^{-1} y."),
        r"Here $y$ holds the responses, $\sigma$ is the standard deviation of the noise, and $I$ is the identity "
        r"matrix. $K$ holds the prior covariances between the function's values at the rows, and $k(x)$ those between "
        r"the query and each row. This formula holds for every $n$. Training only asks the network to match it at "
        r"the sizes that it is shown.",
    ),
    closing=(
        note(
            "What the network returns",
            "At each query it returns the mean and the standard deviation of a normal distribution. That loses "
            "nothing here, because the exact prediction is normal too. It was trained on data sets of 1 to 128 rows. "
            "With no rows it is not run, and the prior's own mean and spread are drawn in its place.",
        ),
    ),
)
