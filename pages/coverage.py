"""Whether a predictor's own error bars hold the truth."""

from pfnviz.studies.localizing.coverage import Coverage, CoverageResult
from pfnviz.truths import TRUTHS
from pfnviz.ui import blocks, controls, lesson, pickers
from pfnviz.ui.lesson import Try

SPANS = {"block": "A block of rows", "row": "A single row"}

main, more = blocks.begin()
with main:
    truth = pickers.truth(Coverage.truth, more, max_d=8)
    predictors = pickers.predictors(truth.d, Coverage.predictors)
    sizes = controls.sizes(Coverage.sizes, smallest=Coverage.smallest_size)
    size_labels = {str(n): f"{n:,}" for n in sizes}
    shown_size = int(controls.view("Rows in the data set that is drawn", "n", str(sizes[-1]), size_labels))
with more:
    updates = controls.stepped("Updates behind each interval", "updates", Coverage.updates, [4, 8, 12, 24, 48])
    span = controls.choice("Each update adds", "span", Coverage.span, SPANS)
    datasets = controls.datasets(Coverage.datasets)
    test_points = controls.stepped("Test points", "test_points", Coverage.test_points, [10, 50, 200, 1000])
    shared_points = controls.shared_points()
    seed = controls.seed()

study = Coverage(
    predictors=predictors,
    truth=TRUTHS.spec(truth),
    sizes=sizes,
    updates=updates,
    span=span,
    datasets=datasets,
    test_points=test_points,
    shared_points=shared_points,
    seed=seed,
)


def draw(result: CoverageResult) -> None:
    heading = f"**Coverage of 95% intervals for P(Y=1 | x),** over {result.study.averaging.scope}, with 95% bands"
    blocks.chart(result, "coverage", heading)
    n = shown_size if shown_size in result.sizes else result.sizes[-1]
    blocks.chart(result, "intervals", f"**The intervals on one data set** of {n:,} rows", n=n)


blocks.show(study, draw)

lesson.reading(
    "The predictor gets its error bar from how much its own answer moved as the rows came in. That movement shows its "
    "variance but not its bias, so the bars miss once the claimed error falls below the actual one. The grey curve is "
    "the control: an exact posterior, on truths that are drawn from its own prior.",
    "In the second figure, each bar is the interval at one test point. A predictor whose answer jumps about gets wide "
    "bars, and may hold the truth for that reason alone.",
)
lesson.try_this(
    Try("Draw the bars for few rows", "In the second figure the bars are wide, and nearly all hold the truth.", n=250),
    Try(
        "Take a truth that leaves little bias",
        "The claimed error stays close to the actual one, and the coverage stays near the promise.",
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
)
lesson.source(
    "Section 6.5: the variance vanishes, and the bias stays",
    "The paper builds no intervals. It finds that a network's variance vanishes as the number of rows grows, while its "
    "bias stays. An interval that shrinks with the variance must then miss more and more often.",
)
lesson.note(
    "How the error bars are made",
    "Write $g_k$ for the predicted probability from the first $k$ of the $n$ rows. "
    "[Fortini and others](https://arxiv.org/abs/2602.04596) show that for a predictor that updates like a Bayesian, "
    "the posterior of P(Y=1 | x) is close to normal, with mean $g_n$ and variance $V/n$:",
    lesson.formula(r"V = \frac{1}{n} \sum_{k=1}^{n} k^2 \, (g_k - g_{k-1})^2."),
    "That sum would take $n$ passes of the network. This page adds the rows in a few blocks instead. An update from "
    "$a$ rows to $b$ rows estimates $V$ by $(g_b - g_a)^2 / (1/a - 1/b)$. The page averages those estimates, and "
    "uses Student's quantile because they are few.",
)
