"""Section 6.5: Figure 1."""

from typing import Any

import streamlit as st

from pfnviz.lessons import labels
from pfnviz.lessons.text import literal
from pfnviz.predictors.rules import RULES, NeighbourRule
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult
from pfnviz.studies.localizing.remote_points import RemotePoints
from pfnviz.truths import TRUTHS
from pfnviz.ui import blocks, controls, lesson, live, pickers
from pfnviz.ui.lesson import Try

FOCUSED = "focused"  # it stands among the neighbour rules, as one more way to localize
STORED_RIVALS: list[int | str] = ["script", FOCUSED]  # for the bundled network, whose results ship
QUICK_RIVALS: list[int | str] = ["paper", "scaled"]  # for any other, as the script's rule keeps up to 1,260 rows
QUICK_RIVALS_IN_THE_PLANE: list[int | str] = ["paper", "root"]  # there the scaled rule keeps all or most rows
MOST_RIVALS = 5
BANDS_HEADING = "**Where the error lies,** from the central test points to the remote ones, with 95% intervals"
VIEWS = {"0": "the error against the rows", "1": "where the error lies"}


def parse_rival(text: str) -> int | str:
    return FOCUSED if text == FOCUSED else NeighbourRule(k=controls.to_number(text)).k


def draw(result: BiasVarianceResult) -> None:
    datasets_so_far = blocks.span(result.table.datasets)
    heading = f"**Averaged over {result.averaging.scope},** from {datasets_so_far} data sets"
    if result.table.mse_se.notna().any():
        heading += ", with 95% bands"
    blocks.chart(result, "curves", heading, data=result.table, height=330)
    for caveat in result.caveats:
        st.caption(caveat)
    draw_one_size(result)


def draw_one_size(result: BiasVarianceResult) -> None:
    """Show where one point of the curves comes from."""
    fits, points = st.columns(2)
    name = specs[shown_predictor]
    if not result.sizes(name):
        return
    n = min(result.sizes(name), key=lambda size: abs(size - shown_size))
    with fits:
        heading = f"**Single fits:** {literal(result.study.title(name))}, n = {n:,}"
        blocks.chart(result, "fits", heading, data=result.single_fits(name, n), predictor=name, n=n)
    with points:
        where = "at each test point" if result.study.has_shared_points else "in groups of neighbouring test points"
        heading = f"**Their error** {where}"
        blocks.chart(result, "points", heading, data=result.by_point(name, n), predictor=name, n=n)


main, more = blocks.begin()
with main:
    first_control = st.container()
    truth = pickers.truth(BiasVariance.truth, more, max_d=8)
    shows_bands = controls.choice("Show", "remote", "0", VIEWS) == "1"
with more:
    predictor = pickers.predictor(truth.d)
    prefactor = pickers.prefactor()
    seed = controls.seed()
with first_control:
    default_rivals = QUICK_RIVALS if truth.d > 2 else QUICK_RIVALS_IN_THE_PLANE
    if predictor == "pfn":
        default_rivals = ["script"] if shows_bands else STORED_RIVALS
    rivals = controls.several(
        "Localize it by",
        "k",
        default_rivals,
        [*RULES, FOCUSED],
        parse_rival,
        fewest=0,
        most=MOST_RIVALS,
        help=f"{pickers.RULES_HELP} **focused** localizes only along the directions that matter.",
        words=lambda k: "The focused network" if k == FOCUSED else labels.rule(k),
    )

specs = {"plain": predictor}
for k in rivals:
    specs[str(k)] = f"focused({predictor})" if k == FOCUSED else pickers.localized(predictor, k, prefactor)
shared: dict[str, Any] = {"predictors": tuple(specs.values()), "truth": TRUTHS.spec(truth), "seed": seed}

if shows_bands:
    with main:
        sizes = controls.sizes(RemotePoints.sizes)
        datasets = controls.datasets(RemotePoints.datasets)
    blocks.study(RemotePoints(sizes=sizes, datasets=datasets, **shared), bands=BANDS_HEADING)
    lesson.reading(
        "The test points are sorted into four bands, from central to remote. A bar is what its band adds to the "
        "average over all x, so the last bars are the sums of the others. On the paper's truth, a few remote points "
        "carry much of the network's bias."
    )
else:
    with main:
        sizes = controls.sizes(BiasVariance.sizes)
    with more:
        point_steps = [1, 10, 25, 50, 100, 400, 1000, 4000]
        test_points = controls.stepped("Test points", "test_points", BiasVariance.test_points, point_steps)
        shared_points = controls.shared_points()
    study = BiasVariance(sizes=sizes, test_points=test_points, shared_points=shared_points, **shared)
    with more:
        titles = {key: study.title(spec) for key, spec in specs.items() if spec in study.predictors}
        shown_predictor = controls.view("The single fits are those of", "show", "plain", titles)
        size_steps = [1, *BiasVariance.sizes, controls.LARGEST_SIZE]
        shown_size = controls.stepped("The single fits are at the size nearest to", "n", 1000, size_steps)
    with main:
        datasets = controls.datasets(live.affordable(study))
    blocks.show(study.with_settings(datasets=datasets), draw)
    lesson.reading(
        "Both axes of the curves are logarithmic, so a part of the error that vanishes is a line that keeps falling. "
        "The two small figures show where one point of the curves comes from: the predictions from single data sets, "
        "and their bias and variance from one end of the test points to the other.",
        "On the paper's truth, the network's bias is largest at rare, remote points, and that is where localizing "
        "with the script's rule helps.",
    )

lesson.try_this(
    Try(
        "See where the error lies",
        "Compare the bars of the farthest points. That is where the script's rule lowers the bias.",
        remote=1,
    ),
    Try(
        "Use the same 100 test points for every data set, as the paper does",
        "These 100 happen to miss the remote points. The network's bias seems smaller, and the script's rule seems "
        "to gain nothing.",
        shared_points=1,
    ),
    Try(
        "Localize by the rule that the paper prints",
        "It keeps only 40 of 4,000 rows, so both its bias and its variance stay far above the plain network's.",
        k="paper",
    ),
    Try(
        "Replace the network by a fixed window",
        "Its bias settles while its variance keeps falling, just as the plain network's does.",
        predictor="window(bandwidth=2)",
        k="",
    ),
)
lesson.source(
    "Section 6.5: what the theory predicts",
    r"Write $q$ for the predicted probability of a one at a test point $x$, $p_0(1 \mid x)$ for the true one, and "
    r"$\mathbb E$ for the mean over data sets of $n$ rows. The mean squared error splits in two:",
    lesson.formula(
        r"\mathbb E\,[q - p_0(1 \mid x)]^2 = \underbrace{(\mathbb E\,q - p_0(1 \mid x))^2}_{\text{squared bias}}"
        r" + \underbrace{\mathbb E\,(q - \mathbb E\,q)^2}_{\text{variance}}."
    ),
    "For a transformer the paper predicts that the variance falls like $1/n$, a slope of $-1$ here. The bias should "
    "fall over the sizes seen in pre-training and then level off, unless the network is localized.",
    "The paper prints a rule for the number of neighbours that keeps very few rows. The script behind its figure "
    "keeps far more, and that rule is known only from a public port of the script. The focused network is pfnviz's "
    "own, and is not in the paper.",
)
lesson.note(
    "How the curves are estimated",
    "The data sets go in pairs, and each pair gets new test points. The product of a pair's two errors estimates the "
    "squared bias, and half the square of their difference estimates the variance. Every ± and band is a 95% interval "
    "over the pairs, and takes at least 20 data sets. A triangle is an upper bound, drawn where the interval includes "
    "zero. Slopes are fitted to the sizes within a factor of 8 of the largest.",
    "On shared points, the squared mean error from $R$ data sets is too high by variance$/R$, so that much is "
    "subtracted. The intervals then hold for those points alone.",
)
