"""Section 2.2: the PPD on one data set, which the visitor edits."""

from pfnviz.lessons import (
    Choice,
    Content,
    Form,
    Guess,
    Lesson,
    Shown,
    Source,
    Try,
    Values,
    formula,
    from_field,
    from_fields,
    note,
)
from pfnviz.lessons.pickers import row_edits
from pfnviz.studies.bayes.posterior import PosteriorPredictive, PosteriorPredictiveResult, Update

OPENING = PosteriorPredictive()


def posterior(form: Form) -> PosteriorPredictive:
    n = from_field(form, OPENING, "n")
    study = from_fields(form, OPENING, n=n, **row_edits.edits(form, n)._asdict())
    if study.idle_edits:
        form.warnings.append(study.idle_edits)
    return study


def figures(result: PosteriorPredictiveResult, values: Values) -> Content:
    gestures = f"Drag a row, or click it to {values['click']} it. Click beside the rows to add one"
    return (Shown("predictive", f"**The Bayesian prediction** from one data set. {gestures}"),)


LESSON = Lesson(
    question="How does the Bayesian prediction change as rows arrive?",
    study=posterior,
    main_controls=("n", "prior", "click", "truth", "undo"),
    figures=figures,
    edit=row_edits.after_gesture,
    guess=Guess(
        "With no rows, the Bayesian prediction is a flat line. What do a few rows with noisy labels do to it?",
        (
            Choice(
                "Next to nothing, until there are far more rows",
                Update.AS_FAR,
                "One noisy label says little, so a few seem too few. But every label shifts weight among the "
                "possible curves, and the shifts add up.",
            ),
            Choice(
                "They bend it towards the truth, and leave it unsure",
                Update.NEARER,
                "That is what happens on average, if the prior suits the truth. But a few labels can mislead, and a "
                "prior may rule the truth out.",
            ),
            Choice(
                "It chases the noise, and becomes sure of a wrong curve",
                Update.TOO_SURE,
                "The one curve that fits the rows best would do that. But Bayes averages over all the curves that "
                "fit, and with few rows those still differ widely.",
            ),
        ),
        lambda result: result.conclusion,
    ),
    reading=(
        "The thick line is the Bayesian prediction, or PPD, of the probability of class 1. The thin lines are truths "
        "that the posterior still finds plausible, and the PPD is the average of all such lines. The rows lie along "
        "the top if their label is 1, and along the bottom if it is 0.",
        "Press play to let the rows arrive, and see whether the thin lines close in on the dashed truth.",
    ),
    tries=(
        Try("Take all the rows away", "The thin lines are now draws from the prior, and their average is flat.", n=0),
        Try(
            "Use a histogram as the prior",
            "The prediction is flat within each cell, and rests on that cell's rows alone. Click a row to see that.",
            prior="histogram",
        ),
        Try(
            "Give the logistic prior a truth with a bump",
            "The thin lines agree with each other and still miss the truth, as this prior allows no bumps.",
            prior="logistic",
            truth="rings(d=1)",
            n=500,
        ),
    ),
    source=Source(
        "Section 2.2: the posterior predictive distribution",
        r"The PPD $\pi$ is the average of all truths $p$ that the prior $\Pi$ allows. Each is weighted by how well it "
        r"explains the $n$ rows $\mathcal D_n$. For the label $y$ at the query $x$,",
        formula(r"\pi(y \mid x, \mathcal D_n) = \int p(y \mid x)\, d\Pi(p \mid \mathcal D_n). \tag{1}"),
        "This is the prediction that a PFN is trained to imitate.",
    ),
    closing=(
        note(
            "How the PPD is computed",
            "The histogram's PPD is exact, and the logistic one comes from numerical integration. The Gaussian "
            "process uses expectation propagation, an approximation that erred by at most 0.004 on up to 32 rows. "
            "Beyond that its error has not been measured.",
        ),
    ),
)
