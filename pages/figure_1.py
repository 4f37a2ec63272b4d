"""Section 6.5: Figure 1."""

from collections.abc import Mapping
from typing import Any

from pfnviz.lessons import (
    Choice,
    Content,
    Form,
    Guess,
    Lesson,
    Row,
    Shown,
    Source,
    Text,
    Try,
    Values,
    controls,
    formula,
    from_field,
    labels,
    note,
)
from pfnviz.lessons.form import LARGEST_SIZE, setting
from pfnviz.lessons.pickers import predictors, rules, truths
from pfnviz.lessons.text import literal
from pfnviz.predictors.rules import RULES
from pfnviz.studies.error import sentences
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult
from pfnviz.studies.error.conclusions import Fate
from pfnviz.studies.localizing.remote_points import RemotePoints, RemotePointsResult

CURVES = BiasVariance()
BANDS = RemotePoints()
VIEWS = {"0": "the error against the rows", "1": "where the error lies"}

PLAIN = "plain"  # the predictor as it is, among the choices of `show`
WRAPPERS = {
    "focused": "The focused network",
    "corrected": "The corrected network",
}  # offered beside the neighbour rules
MOST_RIVALS = 5
RIVALS_HELP = (
    f"{rules.HELP} **Focused** localizes only along the directions that matter. **Corrected** keeps the predictor, and "
    "adds a local average of its mistakes."
)


def parse_rival(text: str) -> int | str:
    return text if text in WRAPPERS else rules.checked(text)


def usual_rivals(form: Form) -> list[int | str]:
    """The bundled network's rivals are stored. Any other predictor gets quick ones, which keep few rows."""
    if form.values["predictor"] == "pfn":
        return ["script"] if form.values["remote"] == "1" else ["script", "focused"]
    if truths.feature_count(form) > 2:
        return ["paper", "scaled"]
    return ["paper", "root"]  # with so few features, the scaled rule keeps all or most rows


def specs(values: Values) -> dict[str, str]:
    """The spec of each predictor, by its word in `k` and `show`."""
    base = values["predictor"]
    found = {PLAIN: base}
    for k in values["k"]:
        found[str(k)] = f"{k}({base})" if k in WRAPPERS else rules.localized(base, k, values["prefactor"])
    return found


def choose_single_fits(form: Form, titles: Mapping[str, str]) -> None:
    """A `show` whose predictor has since been taken out of `k` stands for the plain one."""

    def parse(text: str) -> str:
        word = text if text == PLAIN else str(parse_rival(text))
        return word if word in titles else PLAIN

    shown = form.read("show", PLAIN, parse)
    label = "The single fits are those of"
    form.add(controls.Select(name="show", label=label, value=shown, change=setting("show"), options=titles))
    form.stepped("The single fits are at the size nearest to", "n", 1000, [1, *CURVES.sizes, LARGEST_SIZE])


def study(form: Form) -> BiasVariance | RemotePoints:
    truth = from_field(form, CURVES, "truth")
    shows_bands = form.choice("Show", "remote", "0", VIEWS) == "1"
    predictors.predictor(form)
    rules.prefactor(form)
    form.several(
        "Localize it by",
        "k",
        usual_rivals(form),
        [*RULES, *WRAPPERS],
        parse_rival,
        fewest=0,
        most=MOST_RIVALS,
        help=RIVALS_HELP,
        words=lambda k: WRAPPERS.get(k) or labels.rule(k),
    )
    by_word = specs(form.values)
    settings: dict[str, Any] = {"predictors": tuple(by_word.values()), "truth": truth}
    if shows_bands:
        settings |= {name: from_field(form, BANDS, name) for name in ("sizes", "datasets", "seed")}
        return RemotePoints(**settings)

    settings |= {name: from_field(form, CURVES, name) for name in ("sizes", "test_points", "shared_points")}
    usual = CURVES.with_settings(shared_points=settings["shared_points"])
    datasets = from_field(form, BANDS.with_settings(datasets=usual.datasets), "datasets")
    curves = BiasVariance(**settings, datasets=datasets, seed=form.seed())
    choose_single_fits(form, {word: curves.title(spec) for word, spec in by_word.items() if spec in curves.predictors})
    return curves


def answer(result: BiasVarianceResult | RemotePointsResult) -> str:
    """The page asks about the first predictor, so its fate comes before the comparison with its rivals."""
    if isinstance(result, RemotePointsResult):
        return result.answer
    return sentences.answer(result, result.conclusion, fates_first=True)


def figures(result: BiasVarianceResult | RemotePointsResult, values: Values) -> Content:
    if isinstance(result, RemotePointsResult):
        heading = "**Where the error lies,** from the central test points to the remote ones, with 95% intervals"
        return [Shown("bands", heading)]
    ends = sorted({result.table.datasets.min(), result.table.datasets.max()})  # they differ while it is partial
    heading = f"**Averaged over {result.averaging.scope},** from {' to '.join(f'{end:,}' for end in ends)} data sets"
    if result.table.mse_se.notna().any():
        heading += ", with 95% bands"
    return [
        Shown("curves", heading, data=result.table, height=330),
        *(Text.plain(caveat, "caption") for caveat in result.caveats),
        *one_size(result, specs(values)[values["show"]], values["n"]),
    ]


def one_size(result: BiasVarianceResult, name: str, wanted_size: int) -> Content:
    """Where one point of the curves comes from."""
    if not result.sizes(name):
        return []
    n = min(result.sizes(name), key=lambda size: abs(size - wanted_size))
    cell = {"predictor": name, "n": n}
    where = "at each test point" if result.study.has_shared_points else "in groups of neighbouring test points"
    heading = f"**Single fits:** {literal(result.study.title(name))}, n = {n:,}"
    fits = Shown("fits", heading, cell, result.single_fits(name, n))
    points = Shown("points", f"**Their error** {where}", cell, result.by_point(name, n))
    return [Row([[fits], [points]])]


def reading(values: Values) -> list[str]:
    if values.get("remote") == "1":
        return [
            "The test points are sorted into four bands, from central to remote. A bar is what its band adds to the "
            "average over all x, so the last bars are the sums of the others. On the paper's truth, a few remote "
            "points carry much of the network's bias."
        ]
    return [
        "Both axes of the curves are logarithmic, so a part of the error that vanishes is a line that keeps falling. "
        "The two small figures show where one point of the curves comes from: the predictions from single data sets, "
        "and their bias and variance from one end of the test points to the other.",
        "On the paper's truth, the network's bias is largest at rare, remote points, and that is where localizing "
        "with the script's rule helps.",
    ]


def fates_of_the_network(result: BiasVarianceResult | RemotePointsResult) -> tuple[Fate, Fate] | None:
    """Those of its bias and its variance, if the page shows its curves."""
    if isinstance(result, RemotePointsResult) or result.names[0] != "pfn":
        return None
    return result.conclusion.bias, result.conclusion.variance


GUESS = Guess(
    "We give the network ever more rows, far beyond the sizes that it was trained on. Which part of its error keeps "
    "falling?",
    choices=(
        Choice(
            "Both the bias and the variance",
            (Fate.FALLS, Fate.FALLS),
            "That is what a consistent method does. But only a predictor that rests on ever nearer rows loses its "
            "bias.",
        ),
        Choice(
            "Only the variance",
            (Fate.LEVELS_OFF, Fate.FALLS),
            "The theory does foretell that for very many rows. But at these sizes the network can behave otherwise.",
        ),
        Choice(
            "Neither of them",
            (Fate.LEVELS_OFF, Fate.LEVELS_OFF),
            "The network never saw so many rows. But attention averages over rows, however many there are.",
        ),
    ),
    conclude=fates_of_the_network,
)

LESSON = Lesson(
    guess=GUESS,
    question="Does more data remove a network's bias, or only its variance?",
    study=study,
    main_controls=("k", "truth", "remote", "sizes", "datasets"),
    answer=answer,
    figures=figures,
    reading=reading,
    tries=(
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
            "It keeps only 40 of 4,000 rows, so both its bias and its variance stay far above the network's.",
            k="paper",
        ),
        Try(
            "Replace the network by a fixed window",
            "Its bias settles while its variance keeps falling, just as the network's does.",
            predictor="window(bandwidth=2)",
            k="",
        ),
    ),
    source=Source(
        "Section 6.5: what the theory predicts",
        r"Write $q$ for the predicted probability of a one at a test point $x$, $p_0(1 \mid x)$ for the true one, and "
        r"$\mathbb E$ for the mean over data sets of $n$ rows. The mean squared error splits in two:",
        formula(
            r"\mathbb E\,[q - p_0(1 \mid x)]^2 = \underbrace{(\mathbb E\,q - p_0(1 \mid x))^2}_{\text{squared bias}}"
            r" + \underbrace{\mathbb E\,(q - \mathbb E\,q)^2}_{\text{variance}}."
        ),
        "For a transformer the paper predicts that the variance falls like $1/n$, a slope of $-1$ here. The bias "
        "should fall over the sizes seen in pre-training and then level off, unless the network is localized.",
        "The paper prints a rule for the number of neighbours that keeps very few rows. The script behind its figure "
        "keeps far more, and that rule is known only from a public port of the script. The focused network is pfnviz's "
        "own, and is not in the paper.",
    ),
    closing=(
        note(
            "How the curves are estimated",
            "The data sets go in pairs, and each pair gets new test points. The product of a pair's two errors "
            "estimates the squared bias, and half the square of their difference estimates the variance. Every ± and "
            "band is a 95% interval over the pairs, and takes at least 20 data sets. A triangle is an upper bound, "
            "drawn where the interval includes zero. Slopes are fitted to the sizes within a factor of 8 of the "
            "largest.",
            "On shared points, the squared mean error from $R$ data sets is too high by variance$/R$, so that much is "
            "subtracted. The intervals then hold for those points alone.",
        ),
    ),
)
