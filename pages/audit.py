"""Does my predictor's bias vanish?"""

from pfnviz.lessons import (
    Box,
    Content,
    Download,
    Fold,
    Lesson,
    Section,
    Shown,
    Source,
    Text,
    Try,
    Values,
    formula,
    note,
)
from pfnviz.lessons.text import badge, bullets
from pfnviz.reports import audit as report
from pfnviz.studies.audit.audit import Audit
from pfnviz.studies.audit.result import AuditResult


def figures(result: AuditResult, _: Values) -> Content:
    return [
        Shown("bias", "**Its squared bias,** beside controls with known answers", data=result.curves),
        *(Text.plain(caution, "warning") for caution in result.cautions),
        Shown("reach", "**Its reach,** beyond which reversing labels no longer matters", data=result.reach),
        Shown("variance", "**Its variance**", data=result.curves),
        *([verdicts(result)] if result.finished else []),
    ]


def verdicts(result: AuditResult) -> Section:
    """A line for each property, which opens to what was measured, and then the report."""
    folds = [
        Fold(
            f"{row.property.capitalize()} &nbsp; {badge(row.verdict)}",
            [Text(bullets(row.measured.splitlines())), Text.plain(row.criterion, "caption")],
        )
        for row in result.table.itertuples()
    ]
    return Section("The verdicts", [Box(folds), Download("The report, as one HTML file", "audit.html", report.to_html)])


LESSON = Lesson(
    question="Does my predictor's bias vanish?",
    study=Audit(),
    main_controls=("predictor",),
    figures=figures,
    reading=(
        "Each panel is a truth. The solid line is the audited predictor, and the dashed lines are controls whose "
        "behaviour is known. A bias or a variance that vanishes keeps falling, and one that turns flat has met its "
        "floor. A triangle marks a value that is too small to measure, and is only an upper bound.",
        "To find the reach, the audit reverses the labels beyond some distance from a query, and looks for the "
        "distance at which that stops moving the prediction. The reach of a local predictor falls as the data sets "
        "grow. A flat line means that the same neighbourhood counts however many rows it holds.",
    ),
    tries=(
        Try(
            "Audit a fixed window",
            "Its reach stays flat while its variance falls, and its bias meets a floor.",
            predictor="window",
        ),
        Try(
            "Ask only the nearest row",
            "Its reach falls fastest of all, but its variance never does.",
            predictor="knn(k=1)",
        ),
        Try(
            "Ignore the labels",
            "It is symmetric and has no variance, but the last verdict shows that it learns nothing.",
            predictor="constant",
        ),
    ),
    source=Source(
        "Section 5: what makes the error vanish",
        "The error of a predictor has two parts, its bias and its variance. Suppose that it is symmetric, and that "
        r"replacing one of the $n$ rows moves its predicted probability $q$ to a $q'$ with",
        formula(r"|q - q'| \le L\, n^{-\alpha}."),
        r"Here $L$ is a constant, and the exponent $\alpha$ says how fast the sensitivity falls. By Theorem 5.2, the "
        r"variance vanishes if $\alpha > 1/2$. That is sufficient, and not necessary.",
        "The bias needs more. By Theorem 5.4, it can vanish on a rich set of truths only if the predictor is local. "
        "If it is not, section 6.4 suggests localizing it.",
    ),
    closing=(
        note(
            "Method",
            "The audit first checks a contract: probabilities of the right shape and class order, the same for the "
            "same input, an answer on rows of one class, and no dependence on the other queries. Then it measures each "
            "property on each truth. A predictor learns from the labels if reversing them all makes it clearly worse.",
            "A verdict is *agrees* if the 95% interval lies inside a margin that was fixed beforehand, *disagrees* if "
            "it lies wholly outside, and *inconclusive* otherwise. Bias and variance are judged by the evidence for "
            "and against a floor, between the largest sizes. A floor can hide under a bias that is still falling, so "
            "the answer gives a bound. A verdict speaks only of these truths and sizes.",
            "The answer is yes only if the verdicts on the bias, on locality and on learning all agree. It is neither "
            "yes nor no if a control gets the wrong verdict on its bias.",
        ),
    ),
)
