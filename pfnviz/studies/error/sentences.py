"""The answer and the findings of `BiasVariance`. `conclusions.py` decides what they may say."""

from pfnviz.stats import estimates, trends
from pfnviz.stats.estimates import Estimate
from pfnviz.studies.averaging.base import FEWEST_DATASETS, QUANTITIES
from pfnviz.studies.base import Cell
from pfnviz.studies.error.cell_errors import CellErrors
from pfnviz.studies.error.conclusions import Conclusion, Fate, Outcome, Ranking, can_decide, fate
from pfnviz.studies.wording import CANNOT_TELL, counted, level, listed, number, percent

TAKES_MORE_DATASETS = f"as that takes at least {FEWEST_DATASETS} data sets"
FATE_VERBS = {
    Fate.FALLS: "keeps falling",
    Fate.LEVELS_OFF: "levels off",
    Fate.RISES: "rises",
    Fate.NEGLIGIBLE: "is negligible",
}
_LASTING = (Fate.LEVELS_OFF, Fate.RISES)


def answer(errors: CellErrors, conclusion: Conclusion, *, fates_first: bool = False) -> str:
    """Which predictor does best, if there are several, and what becomes of the first one's bias and variance.

    With `fates_first` the two sentences change places, provided that the fate of the bias is clear.
    """
    first = errors.names[0]
    phrase = errors.study.phrase(first)
    n = errors.sizes(first)[-1]
    ranking = conclusion.ranking
    if not can_decide(errors, first, n):
        what = "which predictor has the least error" if ranking else f"what more rows do to the bias of {phrase}"
        return f"{CANNOT_TELL} {what}, {TAKES_MORE_DATASETS}."
    if ranking is None:
        return _alone(errors, conclusion, n)

    comparison = _comparison(errors, ranking)
    if len(errors.sizes(first)) < 2:
        return comparison
    if conclusion.bias is Fate.UNCLEAR:
        return f"{comparison} {CANNOT_TELL} whether more rows keep lowering the bias of {phrase}."
    winner = ranking.winner
    contrast = ""
    if winner and conclusion.bias in _LASTING and fate(errors, "bias2", winner) is Fate.FALLS:
        contrast = f", unlike that of {errors.study.phrase(winner)}"
    fates = f"As rows are added, {_fates(phrase, conclusion)}{contrast}."
    return f"{fates} {comparison}" if fates_first else f"{comparison} {fates}"


def _where(errors: CellErrors) -> str:
    return " at the shared test points" if errors.study.has_shared_points else ""


def _alone(errors: CellErrors, conclusion: Conclusion, n: int) -> str:
    (name,) = errors.names
    phrase = errors.study.phrase(name)
    rows = counted(n, "row")
    if len(errors.sizes(name)) < 2:
        return f"{CANNOT_TELL} from one size what more rows do to the bias of {phrase}."
    if conclusion.bias is Fate.UNCLEAR:
        return f"{CANNOT_TELL} from up to {rows} whether the bias of {phrase} keeps falling{_where(errors)}."
    sentence = f"As the data grow to {rows}, {_fates(phrase, conclusion)}{_where(errors)}."
    return sentence + _rise(errors, name) if conclusion.bias is Fate.RISES else sentence


def _fates(phrase: str, conclusion: Conclusion) -> str:
    """A clause that ends on the bias, whose fate must be clear."""
    bias, variance, _ = conclusion
    if variance is Fate.UNCLEAR:
        return f"the bias of {phrase} {FATE_VERBS[bias]}"
    link = "and" if (bias in _LASTING) == (variance in _LASTING) else "but"
    return f"the variance of {phrase} {FATE_VERBS[variance]}, {link} its bias {FATE_VERBS[bias]}"


def _rise(errors: CellErrors, name: str) -> str:
    """A further sentence on how much the squared bias has risen, from as far back as it clearly rises."""
    sizes = errors.sizes(name)
    bias2 = errors.paired("bias2", [Cell(name, n) for n in sizes])
    start = len(sizes) - len(trends.last_stretch(sizes))
    while start > 0 and estimates.is_positive(bias2[start - 1]) and bias2[start - 1].high < bias2[start].value:
        start -= 1
    factor = estimates.ratio(bias2[-1], bias2[start])
    if factor is None:
        return ""
    return f" Its squared bias ends {number(factor.value)} times as large as with {counted(sizes[start], 'row')}."


def _comparison(errors: CellErrors, ranking: Ranking) -> str:
    phrase = errors.study.phrase
    rows = counted(ranking.n, "row")
    error = f"squared error{_where(errors)}"
    match ranking.outcome:
        case Outcome.BEATS_ALL:
            reference = ranking.beaten[0]
            ratio = errors.ratio("mse", ranking.best, reference, ranking.n)
            share = f", {percent(ratio.value)} as much as {phrase(reference)}" if ratio else ""
            return f"With {rows}, {phrase(ranking.best)} has the least {error}{share}."
        case Outcome.BEATS_SOME:
            beaten = listed([phrase(name) for name in ranking.beaten])
            unbeaten = " or ".join(map(phrase, ranking.unbeaten))
            best = phrase(ranking.best)
            return f"With {rows}, {best} has less {error} than {beaten}, but not clearly less than {unbeaten}."
        case Outcome.ALL_EQUAL:
            return f"With {rows}, {listed([phrase(name) for name in errors.names])} have about the same {error}."
        case Outcome.UNCLEAR:
            return f"{CANNOT_TELL} which predictor has the least {error} with {rows}."


def findings(errors: CellErrors) -> list[str]:
    """For each predictor, where its errors end and how they differ from the first one's."""
    baseline = errors.names[0]
    sentences = []
    for name in errors.names:
        text = f"{errors.study.title(name)}: {course(errors, name)}"
        n = errors.sizes(name)[-1]
        if name != baseline and errors.has_intervals(name, n) and errors.has_intervals(baseline, n):
            text += f" {_differences(errors, name, baseline, n)}"
        if errors.study.runs.run_counts[name] > 1:
            each = [f"{averages['mse'].value:.3g}" for averages in errors.of_each_run(name, n).values()]
            text += f" In their order, its runs have the mean squared errors {listed(each)}."
        sentences.append(text)
    return sentences


def course(errors: CellErrors, name: str) -> str:
    """Where a predictor's squared bias and variance end, and their slopes. The text follows a colon."""
    sizes = errors.tail(name)
    n = sizes[-1]
    bias2 = errors.average("bias2", name, n)
    variance = errors.average("variance", name, n)
    text = f"at n = {n:,}, squared bias is {level(bias2)} and variance is {level(variance)}."
    clauses = []
    for quantity in ("bias2", "variance"):
        slope = errors.slope(name, quantity)
        if slope is not None:
            clauses.append(f"{QUANTITIES[quantity]} has slope {slope.value:z.2f} ± {slope.margin:.2f}")
    if clauses:
        text += f" From n = {sizes[0]:,}, {' and '.join(clauses)}."
    return text


def caveats_on_runs(errors: CellErrors) -> list[str]:
    """What the intervals include, if some predictors are sets of training runs."""
    runs = errors.study.runs
    if not runs.has_sets:
        return []
    sentences = ["A set's figures are means over its training runs, and its intervals include their variation."]
    if single := [runs.phrase(name) for name, count in runs.run_counts.items() if count == 1]:
        sentences.append(
            f"There is only one run of {listed(single)}. For a trained network, that leaves open what training it anew "
            "would change."
        )
    return sentences


def _differences(errors: CellErrors, name: str, baseline: str, n: int) -> str:
    bias2, variance, mse = (
        f"{label} is {_higher_or_lower(errors.difference(quantity, name, baseline, n))}"
        for quantity, label in QUANTITIES.items()
    )
    return f"Against {errors.study.phrase(baseline)} at n = {n:,}, {bias2}, {variance} and {mse}."


def _higher_or_lower(difference: Estimate) -> str:
    if difference.low <= 0 <= difference.high:
        return "not clearly different"
    direction = "higher" if difference.value > 0 else "lower"
    return f"{direction} by {estimates.plus_minus(abs(difference.value), difference.margin)}"
