"""Section 7: the remedies that the paper leaves open."""

import pandas as pd

from pfnviz.studies.localizing.remedies import Remedies, RemediesResult
from pfnviz.truths import TRUTHS
from pfnviz.ui import blocks, controls, lesson, pickers, summaries
from pfnviz.ui.lesson import Try

QUICK = {"sweep": 100, "test_points": 25, "datasets": 20}  # settings with which an experiment takes seconds


def datasets_of_cells(result: RemediesResult) -> pd.Series:
    return result.bias_variance.table.datasets


def draw(result: RemediesResult) -> None:
    datasets_so_far = blocks.span(summaries.remembered(result, datasets_of_cells))
    scope = result.study.averaging.scope
    heading = f"**Each remedy on the same {datasets_so_far} data sets,** averaged over {scope}, with 95% intervals"
    blocks.chart(result, "errors", heading)
    heading = f"**The trade-off in k** at n = {result.study.sizes[-1]:,}, from a few neighbours to all rows"
    blocks.chart(result, "sweep", heading)


main, more = blocks.begin()
with main:
    truth = pickers.truth(Remedies.truth, more, max_d=8)
    sizes = controls.sizes(Remedies.sizes)
    parse = controls.whole("Each k", 1, controls.LARGEST_SIZE)
    sweep = controls.several("Neighbours k to sweep", "sweep", Remedies.sweep, (10, *Remedies.sweep), parse, fewest=0)
with more:
    predictor = pickers.predictor(truth.d)
    datasets = controls.datasets(Remedies.datasets)
    test_points = controls.stepped("Test points", "test_points", Remedies.test_points, [10, 100, 500, 1000, 4000])
    shared_points = controls.shared_points()
    seed = controls.seed()

study = Remedies(
    predictor=predictor,
    truth=TRUTHS.spec(truth),
    sizes=sizes,
    sweep=tuple(sweep),
    datasets=datasets,
    test_points=test_points,
    shared_points=shared_points,
    seed=seed,
)
blocks.show(study, draw)

lesson.reading(
    "Each line is a remedy, and the open circles are the plain predictor. A remedy helps if it lies below them in the "
    "third panel, which adds the squared bias and the variance.",
    "The second figure localizes to the $k$ nearest rows, for several $k$. Fewer rows make the truth flatter among "
    "them, but they raise the variance.",
)
lesson.try_this(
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
)
lesson.source(
    "Section 7: open questions",
    "The paper localizes a network that was never trained for it, and asks what else would make the bias vanish. It "
    "also proposes ensembles, such as bagging, for data sets with more rows than a network can take.",
)
lesson.note(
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
    "The last is pfnviz's own. A ball in five dimensions throws away most rows, although the sine varies along one "
    "direction only. The page on localization draws both neighbourhoods. The second remedy needs the bundled "
    "network, and the third needs a network of pfnviz's.",
    "The cost is the counted floating-point operations of the network's matrix products, for one data set and all its "
    "test points. A localized network needs one pass for each test point, where the others share a pass.",
)
