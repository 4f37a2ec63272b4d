"""Whether a predictor's own error bars hold the truth."""

from pfnviz.lessons import (
    Content,
    Form,
    Lesson,
    Shown,
    Source,
    Try,
    Values,
    formula,
    from_fields,
    note,
)
from pfnviz.studies.localizing.coverage import Coverage, CoverageResult

OPENING = Coverage()


def coverage(form: Form) -> Coverage:
    """The parameter n is no setting of the study. It chooses which of its sizes the second figure draws."""
    study = from_fields(form, OPENING)
    sizes = {str(n): f"{n:,}" for n in study.sizes}
    form.choice("Rows in the data set that is drawn", "n", str(study.sizes[-1]), sizes)
    return study


def figures(result: CoverageResult, values: Values) -> Content:
    asked = int(values["n"])
    n = asked if asked in result.sizes else result.sizes[-1]  # during a run, that size may be missing
    scope = result.study.averaging.scope
    return (
        Shown("coverage", f"**Coverage of 95% intervals for P(Y=1 | x),** over {scope}, with 95% bands"),
        Shown("intervals", f"**The intervals on one data set** of {n:,} rows", {"n": n}),
    )


LESSON = Lesson(
    question="Can you trust a PFN's error bar?",
    study=coverage,
    main_controls=("truth", "predictors", "sizes", "n"),
    figures=figures,
    reading=(
        "The predictor gets its error bar from how much its own answer moved as the rows came in. That movement shows "
        "its variance but not its bias, so the bars miss once the claimed error falls below the actual one. The grey "
        "curve is the control: an exact posterior, on truths that are drawn from its own prior.",
        "The right panel sets the error that each predictor claims beside its actual error. The corrected network has "
        "error bars of its own, from the regression that corrects it. On the paper's sine they are wide enough on "
        "average, but they miss where the truth is close to 0 or 1.",
        "In the second figure, each bar is the interval at one test point. A predictor whose answer jumps about gets "
        "wide bars, and may hold the truth for that reason alone.",
    ),
    tries=(
        Try(
            "Draw the bars for few rows",
            "In the second figure the bars are wide, and nearly all those of the plain and the focused network hold "
            "the truth.",
            n=250,
        ),
        Try(
            "Take a truth that leaves little bias",
            "The claimed error stays close to the actual one, and about nine in ten bars hold the truth.",
            truth="linear(d=5)",
            predictors="pfn",
            sizes="250,1000",
        ),
        Try(
            "Use a fixed window, whose bias never shrinks",
            "Its bars shrink around the wrong values, and miss near the step.",
            truth="step(d=1)",
            predictors="window",
            datasets=100,
        ),
    ),
    source=Source(
        "Section 6.5: the variance vanishes, and the bias stays",
        "The paper builds no intervals. It finds that a network's variance vanishes as the number of rows grows, "
        "while its bias stays. An interval that shrinks with the variance must then miss more and more often.",
    ),
    closing=(
        note(
            "How the error bars are made",
            "Write $g_k$ for the predicted probability from the first $k$ of the $n$ rows. [Fortini and "
            "others](https://arxiv.org/abs/2602.04596) show that for a predictor that updates like a Bayesian, the "
            "posterior of P(Y=1 | x) is close to normal, with mean $g_n$ and variance $V/n$:",
            formula(r"V = \frac{1}{n} \sum_{k=1}^{n} k^2 \, (g_k - g_{k-1})^2."),
            "That sum would take $n$ passes of the network. This page adds the rows in a few blocks instead. An "
            "update from $a$ rows to $b$ rows estimates $V$ by $(g_b - g_a)^2 / (1/a - 1/b)$. The page averages those "
            "estimates, and uses Student's quantile because they are few.",
            "The corrected network uses no updates. Its bar comes from the posterior of its correction, and from how "
            "far its members disagree. Below 200 rows it corrects nothing, and its bar is all of 0 to 1.",
        ),
    ),
)
