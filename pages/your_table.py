"""Does localization help on my table?"""

import streamlit as st

from pfnviz.lessons.text import bullets, literal, paragraph
from pfnviz.studies.evaluation.bias_on_table import BiasOnTable
from pfnviz.studies.evaluation.evaluation import Evaluation
from pfnviz.studies.evaluation.fitted_truth import MODELS, MOST_ROWS
from pfnviz.studies.evaluation.methods import LOCALIZED, MAX_CONTEXT, PLAIN
from pfnviz.studies.evaluation.result import EvaluationResult
from pfnviz.ui import blocks, controls, lesson, live, pickers, site, summaries, table_work, upload
from pfnviz.ui.lesson import Try

MOST_COLUMNS = 50
MOST_WARNINGS = 5
DETAILS = "Details of this run"


def explain(result: EvaluationResult) -> None:
    """Show one prediction, and the rows behind it. Rows are numbered from 1."""
    rows = summaries.remembered(result, table_work.explained_rows)
    row = st.selectbox("The neighbours behind the prediction for row", rows)
    of_own_label, neighbours = summaries.remembered(result, table_work.explanation, row)
    label = of_own_label.label.iloc[0]
    probability = of_own_label.probability
    st.markdown(
        literal(
            f"Its label is “{label}”. The plain network gave that {probability[PLAIN]:.2f}, and the "
            f"localized one {probability[LOCALIZED]:.2f}. Here are the row and its nearest training rows."
        )
    )

    positions = [row - 1]
    captions = [row_caption(row, label, distance=0)]
    for near in neighbours.itertuples():
        positions.append(near.neighbour - 1)
        captions.append(row_caption(near.neighbour, near.label, near.distance))
    shown = result.study.table.frame.iloc[positions, :MOST_COLUMNS].astype(str)
    st.dataframe(shown.set_axis(captions), height=260)


def row_caption(row: int, label: object, distance: float) -> str:
    return f"row {row} · {label} · distance {distance:.2f}"


def warn(warnings: list[str]) -> None:
    """Show the first warnings, which are the gravest, and say where the others are."""
    others = len(warnings) - MOST_WARNINGS
    if others > 1:
        warnings = [*warnings[:MOST_WARNINGS], f"{others:,} more warnings are under “{DETAILS}”."]
    for warning in warnings:
        st.warning(literal(warning))


def draw(result: EvaluationResult) -> None:
    download = result.table_with_differences
    problem = result.study.problem
    blocks.chart(result, "curves", "**Held-out loss** over five folds, with 95% intervals", data=download)
    st.caption(paragraph([result.verdict, *problem.notes, *problem.notes_on_equal_rows]))
    warn(result.study.warnings)
    blocks.chart(result, "others", "**Other measures,** and the cost", data=download)
    left, right = st.columns(2)
    with left:
        blocks.chart(result, "calibration", f"**Calibration** at n = {result.largest:,}", data=result.calibration)
    with right:
        explain(result)
    with st.expander(DETAILS):
        st.markdown(bullets(result.findings))


def show_bias(study: Evaluation) -> None:
    """Offer to treat a fitted model as the truth. Nothing is fitted until the visitor chooses one."""
    st.subheader("Bias on data like yours", anchor="bias")
    lesson.prose(
        f"You can fit a model to up to {MOST_ROWS:,} rows of the table, and treat it as the truth. A fifth of those "
        "rows, chosen anew again and again, serve as test points. Each simulated data set resamples the "
        "other rows, and draws new labels from the model.",
        "**This assumes that the fitted model is right.** What you get is the bias against that model, and not against "
        "whatever made your table. Structure that the model misses is not there to be missed again. So the other model "
        "is drawn beside your choice, on the same rows and the same scale. Trust only what the two agree on.",
    )
    model = controls.choice("The model that stands for the truth", "fitted", "none", {"none": "None", **MODELS})
    if model != "none":
        fitted = live.kept(BiasOnTable, problem=study.problem, truth=model, network=network, seed=seed)
        blocks.study(fitted, curves="**Squared bias and variance** against each fitted model, with 95% bands")


main, more = blocks.begin()
with more:
    network = pickers.predictor(2, label="Network", name="network")
    test_rows = controls.stepped(
        "Test rows, at most", "test_rows", Evaluation.test_rows, [100, 250, 1000, 5000, 20_000]
    )
    sizes = controls.several(
        "Numbers of training rows",
        "sizes",
        [],
        [50, 100, 250, 1000],
        controls.whole("Each size", 10, controls.LARGEST_SIZE),
        fewest=0,
        help="Choose, or type a number. One beyond the table stands for all rows. With none, they rise fourfold.",
    )
    seed = controls.seed()
study = None
with site.explaining():
    settings = upload.table_settings(main, more, Evaluation.table)
    if settings:
        study = live.kept(
            table_work.evaluation, **settings, network=network, sizes=sizes, test_rows=test_rows, seed=seed
        )
        blocks.show(study, draw)

lesson.reading(
    "Each line is a method, scored by its log loss on rows that it did not learn from, so lower is better. The second "
    "panel subtracts the plain network's loss row by row, which makes the intervals narrower. A method clearly beats "
    "the plain network where its whole interval lies below zero.",
    "**A table alone cannot show bias,** as that needs the true probabilities. A held-out loss mixes bias, "
    "variance and noise.",
)
if study:
    with site.explaining():
        show_bias(study)
lesson.try_this(
    Try("Take narrow rings", "The plain network blurs them, so here localizing has much to gain.", example="rings"),
    Try("Take three kinds of wine", "With so few rows, a neighbourhood has little to leave out.", example="wine"),
)
lesson.note(
    "How the comparison is made",
    "Every method gets the same training rows, and is scored on the same held-out rows. Imputing, scaling and one-hot "
    "encoding are fitted on the training rows alone. The localized network keeps 32, 128 or 512 neighbours, or all "
    "rows, whichever does best on rows held back from its own training fold. The random context has that many rows "
    "too, which tells a gain from nearness apart from an effect of size.",
    "Rows with equal features count as copies, and no method learns from a copy of a row that it is scored or tuned "
    "on. Well-filled categories are the exception: their rows are taken for different people, and are split like any "
    "others. So a table of categories that was oversampled at random can still score too well.",
    "The focused network localizes only along the directions in which the plain prediction varies. It mixes that with "
    "the plain answer, by a weight that it fits on its own training rows.",
    f"The plain network sees at most {MAX_CONTEXT:,} rows. The CSV under Export holds every measure, and its paired "
    "difference from the plain network.",
)
