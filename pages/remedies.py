"""Section 7: the remedies that the paper leaves open."""

from pfnviz.lessons import (
    Content,
    Form,
    Lesson,
    Shown,
    Source,
    Try,
    Values,
    from_fields,
    note,
)
from pfnviz.lessons.form import LARGEST_SIZE, whole
from pfnviz.studies.localizing.remedies import Remedies, RemediesResult

OPENING = Remedies()
QUICK = {"sweep": 100, "test_points": 25, "datasets": 20}  # settings with which an experiment takes seconds


def remedies(form: Form) -> Remedies:
    parse = whole("Each k", 1, LARGEST_SIZE)
    sweep = form.several("Neighbours k to sweep", "sweep", OPENING.sweep, (10, *OPENING.sweep), parse, fewest=0)
    return from_fields(form, OPENING, sweep=sweep)


def figures(result: RemediesResult, _: Values) -> Content:
    study = result.study
    return (
        Shown(
            "errors",
            f"**Each remedy on the same data sets,** averaged over {study.averaging.scope}, with 95% intervals",
        ),
        Shown("sweep", f"**The trade-off in k** at n = {study.sizes[-1]:,}, from a few neighbours to all rows"),
    )


LESSON = Lesson(
    question="What would remove the bias that is left?",
    study=remedies,
    main_controls=("truth", "sizes", "sweep"),
    figures=figures,
    reading=(
        "Each line is a remedy, and the open circles are the plain predictor. A remedy helps if it lies below them in "
        "the third panel, which adds the squared bias and the variance.",
        "The second figure localizes to the $k$ nearest rows, for several $k$. Fewer rows make the truth flatter among "
        "them, but they raise the variance.",
    ),
    tries=(
        Try(
            "Take rings",
            "They vary in every direction, so focusing has no direction to drop. See how little of its gain is left.",
            truth="rings(d=5)",
            sizes="250,1000",
            **QUICK,
        ),
        Try(
            "Take a step",
            "It varies along one direction, as the sine does. Compare the focused with the localized network.",
            truth="step(d=5)",
            sizes="250,1000",
            **QUICK,
        ),
        Try(
            "Take a linear truth",
            "There is little bias to remove, so localizing mostly adds variance.",
            truth="linear(d=5)",
            sizes="250,1000",
            **QUICK,
        ),
    ),
    source=Source(
        "Section 7: open questions",
        "The paper localizes a network that was never trained for it, and asks what else would make the bias vanish. "
        "It also proposes ensembles, such as bagging, for data sets with more rows than a network can take.",
    ),
    closing=(
        note(
            "What each remedy does",
            r"""
| Remedy | What it does, with $n$ rows |
|---|---|
| Localized | Shows the network the $k = \lceil \min(n/2, 10 \sqrt n) \rceil$ nearest rows |
| Trained on neighbourhoods | The same, after further pre-training on such contexts |
| Sharpened | Multiplies attention scores by $\log n / \log 1023$, if that exceeds 1 |
| Averaged over k | Mixes $k = n/16$, $n/4$ and $n$ by their likelihood of 64 held-out rows |
| Bagged | Averages over 16 random quarters of the rows |
| Focused | Localizes only along the directions in which the prediction varies |
""",
            "The last is pfnviz's own. A ball in five dimensions throws away most rows, although the sine varies "
            "along one direction only. The page on localization draws both neighbourhoods. The second remedy needs "
            "the bundled network, and the third needs a network of pfnviz's.",
            "The cost is the counted floating-point operations of the network's matrix products, for one data set and "
            "all its test points. A localized network needs one pass for each test point, where the others share a "
            "pass.",
        ),
    ),
)
