"""The post's observables and its basic theorem."""

from pfnviz.lessons import (
    Content,
    Experiment,
    Form,
    Lesson,
    Row,
    Shown,
    Source,
    Text,
    Try,
    Values,
    formula,
    from_fields,
)
from pfnviz.lessons.pickers import families
from pfnviz.studies.watanabe.asymptotics import Asymptotics, AsymptoticsResult
from pfnviz.studies.watanabe.observables import ObservablesStudy, ObservablesStudyResult


def one_dataset(form: Form) -> ObservablesStudy:
    return from_fields(form, ObservablesStudy(), family=families.family(form, ObservablesStudy.family))


def many_datasets(form: Form) -> Asymptotics:
    return from_fields(form, Asymptotics(datasets=100), families=(form.values["family"],), seed=form.values["seed"])


def figures(result: ObservablesStudyResult, values: Values) -> Content:
    predictive = Shown("predictive", "**The α-predictive**", data=result.predictive)
    posterior = Shown("posterior", "**The posterior** as rows arrive", data=result.posterior)
    return (
        Shown(
            "generating",
            "**Leave-one-out and training loss are the ends of one curve,** with a line at your α",
            data=result.generating,
        ),
        Row([[predictive], [posterior]]),
    )


def remainders(result: AsymptoticsResult, values: Values) -> Content:
    heading = "**What the expansions miss** on average falls faster than 1/n, if the theorem applies"
    findings = result.remainder_findings(values["family"])
    return (Shown("remainders", heading, data=result.remainders), *map(Text.plain, findings))


LESSON = Lesson(
    question="What ties training loss, leave-one-out and WAIC together?",
    study=one_dataset,
    main_controls=("family", "n", "alpha", "seed"),
    figures=figures,
    further=(Experiment(study=many_datasets, figures=remainders, answers=False),),
    continues={
        "truth-and-model": lambda values: {"family": values["family"]},
        "asymptotics": lambda values: {"families": families.leading(values["family"], Asymptotics.families)},
    },
    reading=(
        "The generalization loss $G$ is what we want to know, and it needs the truth. The training loss $T$, the "
        "leave-one-out loss $C$ and WAIC $W$ need only the rows. In the first figure $T$ and $C$ are the two ends of "
        "one curve. WAIC estimates $C$ from that curve's slope, so with enough rows it lies almost on top of it.",
        "The curve's position $α$ is a power to which each parameter's prediction is raised before the posterior "
        "averages them. The small figures show that average, and the posterior itself. The last figure shows how "
        "fast the error of the dotted approximation falls as the data grow.",
    ),
    tries=(
        Try("Keep only one row", "WAIC is an approximation for many rows, and W now lies far from C.", n=1),
        Try(
            "Let the model's mean be a product ab",
            "The posterior spreads along curves of constant ab, and is nothing like a Gaussian. W still matches C.",
            family="product",
            n=256,
        ),
        Try(
            "Make every parameter equally good",
            "The model's mean lies on a circle around the truth's. The posterior settles on a point that the noise "
            "chose.",
            family="circle",
            n=1024,
        ),
    ),
    source=Source(
        "One generating function behind every loss",
        r"The model is $p(x \mid w)$, and $\mathbb E_w$ is the mean over the posterior of its parameter $w$. Let "
        r"$g_x(\alpha) = \log \mathbb E_w\, p(x \mid w)^\alpha$. The *α-predictive* is $e^{g_x(\alpha)/\alpha}$. At "
        r"$\alpha = 1$ it is the PPD, and only there does it integrate to 1. At $\alpha = -1$ and a row of the data, "
        r"it is the prediction made without that row. Averaging $g_x$ over the truth gives $\mathcal G$, and over the "
        r"$n$ rows $\mathcal T$. Then the four losses are",
        formula(
            r"G_n = -\mathcal G(1), \quad T_n = -\mathcal T(1), \quad C_n = \mathcal T(-1), \quad "
            r"W_n = -\mathcal T(1) + \mathcal T''(0)."
        ),
        "Here the posterior is integrated, so $C_n$ is the exact leave-one-out loss. With a sampler's draws in its "
        r"place, $\mathcal T(-1)$ is a noisy estimate. `pfnviz.observables` calls that `loo_unsmoothed`, and its "
        "`loo` smooths the largest terms.",
        r"The first figure divides by $-\alpha$, so that the losses are heights. The **basic theorem** says that if "
        "the third derivatives vanish faster than $1/n$, so does the error of the expansions to second order.",
    ),
)
