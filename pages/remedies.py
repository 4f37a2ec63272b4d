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
SMALL = {name: getattr(Remedies.small("sine(d=5)"), name) for name in ("sizes", "sweep", "datasets", "test_points")}


def remedies(form: Form) -> Remedies:
    parse = whole("Each k", 1, LARGEST_SIZE)
    sweep = form.several("Neighbours k to sweep", "sweep", OPENING.sweep, (10, *OPENING.sweep), parse, fewest=0)
    return from_fields(form, OPENING, sweep=sweep)


def figures(result: RemediesResult, _: Values) -> Content:
    study = result.study
    errors = f"**Each remedy on the same data sets,** averaged over {study.averaging.scope}, with 95% intervals"
    sweep = f"**The trade-off in k** at n = {study.sizes[-1]:,}, from a few neighbours to all rows"
    return (Shown("errors", errors), Shown("sweep", sweep)) if study.sweep else (Shown("errors", errors),)


LESSON = Lesson(
    question="What would remove the bias that is left?",
    study=remedies,
    main_controls=("truth", "sizes", "sweep"),
    figures=figures,
    reading=(
        "Each line is a remedy, and the open circles are the plain predictor. A remedy helps if it lies below them in "
        "the third panel. That is the total error, which adds the squared bias and the variance.",
        "*Localized* shows the network only the rows near the query. *Focused* does so only along the directions in "
        "which the prediction varies. *Corrected* learns the network's error from rows that it has not read, and takes "
        "that error off. The note at the end describes all the remedies.",
        "The second figure localizes to the $k$ nearest rows, for several $k$. Fewer rows make the truth flatter among "
        "them, but they raise the variance.",
    ),
    tries=(
        Try(
            "Stop at 1,000 rows",
            "Most of the plain network's error is now variance. Localizing throws rows away, and raises the error.",
            sizes="250,1000",
            sweep="",
        ),
        Try(
            "Take rings",
            "They vary in every direction, so focusing has no direction to drop, and it does no better than the plain "
            "network.",
            truth="rings(d=5)",
            **SMALL,
        ),
        Try(
            "Take a linear truth",
            "There is little bias to remove, so localizing mostly adds variance.",
            truth="linear(d=5)",
            **SMALL,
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
| Corrected | Shows the network at most 1,000 rows, and learns its error from the others |
""",
            "The last two are pfnviz's own, and the page on localization draws both. A ball in five dimensions throws "
            "away most rows, although the sine varies along one direction only. The second remedy needs the bundled "
            "network, and the third needs a network of pfnviz's.",
            r"Current PFNs, such as TabPFN v3 and TabICLv2, are trained with scores that depend on $\log n$. "
            "*Sharpened* adds such a factor only after training, so its result says little about them.",
            "The cost is the counted floating-point operations of the network's matrix products, for one data set and "
            "all its test points. A localized network needs one pass for each test point, where the others share a "
            "pass. The trees and the regression of the corrected network are not counted.",
        ),
    ),
)
