"""Does localization help on my table?"""

from functools import lru_cache
from typing import Any, cast

from pfnviz.errors import InputError, one_of
from pfnviz.lessons import (
    Box,
    Content,
    Experiment,
    Fold,
    Form,
    Heading,
    Lesson,
    Row,
    Shown,
    Table,
    Text,
    Try,
    Values,
    controls,
    note,
)
from pfnviz.lessons.form import LARGEST_SIZE, setting, whole
from pfnviz.lessons.own_table import OWN, PARAMETER
from pfnviz.lessons.pickers import predictors
from pfnviz.lessons.text import bullets, paragraph
from pfnviz.studies import fields
from pfnviz.studies.evaluation.bias_on_table import BiasOnTable, BiasOnTableResult
from pfnviz.studies.evaluation.evaluation import Evaluation
from pfnviz.studies.evaluation.fitted_truth import MODELS, MOST_ROWS
from pfnviz.studies.evaluation.methods import LOCALIZED, MAX_CONTEXT, PLAIN
from pfnviz.studies.evaluation.result import EvaluationResult
from pfnviz.studies.evaluation.settings import MIN_TRAINING_ROWS
from pfnviz.tables.examples import EXAMPLES

TABLES = {**EXAMPLES, OWN: "Your own table"}
SETTINGS = ("network", "sizes", "test_rows", "seed")  # those of the study that an address holds
LAST_ROW = 10**9
MOST_COLUMNS = 50
MOST_WARNINGS = 5
DETAILS = "Details of this run"

# An example's studies are the same for all readers, and are built once. No upload ever passes through these two.
example_evaluation = lru_cache(maxsize=32)(Evaluation.prepared)
example_bias = lru_cache(maxsize=8)(BiasOnTable)


def read_controls(form: Form) -> None:
    declared: dict[str, Any] = fields.declarations(Evaluation)
    form.choice("Table", PARAMETER, Evaluation.table, TABLES)
    predictors.predictor(form, Evaluation.network, declared["network"].label, "network")
    form.stepped(declared["test_rows"].label, "test_rows", Evaluation.test_rows, declared["test_rows"].steps)
    form.several(
        declared["sizes"].label,
        "sizes",
        (),
        (50, 100, 250, 1000),
        whole("Each size", MIN_TRAINING_ROWS, LARGEST_SIZE),
        fewest=0,
        help="Choose, or type a number. One beyond the table stands for all rows. With none, they rise fourfold.",
    )
    form.seed()
    form.read("row", 1, whole("row", 1, LAST_ROW))  # its control stands beside the result


def evaluation(form: Form) -> Evaluation | None:
    """The study of the table that the address names. Without the upload there is none for the reader's own."""
    settings = {name: form.values[name] for name in SETTINGS}
    if form.values[PARAMETER] != OWN:
        return example_evaluation(table=form.values[PARAMETER], **settings)
    if form.upload is None or form.upload.settings is None:
        return None
    return cast(Evaluation, form.upload.build(Evaluation.prepared, **form.upload.settings, **settings))


def on_example(form: Form) -> Evaluation | None:
    read_controls(form)
    return None if form.values[PARAMETER] == OWN else evaluation(form)


def on_own_table(form: Form) -> Evaluation | None:
    """The reader's table has an experiment of its own, which keeps its results while they look at an example."""
    return evaluation(form) if form.values[PARAMETER] == OWN else None


def bias_on_table(form: Form) -> BiasOnTable | None:
    is_wanted = form.read("fitted", False, asks_for_bias)
    label = "Fit the two models, and measure the bias against them"
    form.add(controls.Toggle(name="fitted", label=label, value=is_wanted, change=setting("fitted")))
    try:
        study = evaluation(form) if is_wanted else None
    except InputError:  # it is shown above
        return None
    if study is None:
        return None
    settings = {"problem": study.problem, "network": form.values["network"], "seed": study.seed}
    if form.values[PARAMETER] == OWN and form.upload:
        return cast(BiasOnTable, form.upload.build(BiasOnTable, **settings))
    return example_bias(**settings)


def asks_for_bias(text: str) -> bool:
    """A link may also name one of the models. Both are always fitted."""
    return one_of("fitted", text, ("0", "1", "none", *MODELS)) not in ("0", "none")


def figures(result: EvaluationResult, values: Values) -> Content:
    download = result.table_with_differences
    problem = result.study.problem
    calibration = Shown("calibration", f"**Calibration** at n = {result.largest:,}", data=result.calibration)
    return [
        Shown("curves", "**Held-out loss** over five folds, with 95% intervals", data=download),
        Text(paragraph([result.verdict, *problem.notes, *problem.notes_on_equal_rows]), "caption"),
        Box(warnings(result.study.warnings)),  # it is always there, so that the figures below are not mounted anew
        Shown("others", "**Other measures,** and the cost", data=download),
        Row([[calibration], explanation(result, values["row"])]),
        Fold(DETAILS, [Text(bullets(result.findings))]),
    ]


def warnings(sentences: list[str]) -> Content:
    """The first warnings, which are the gravest, and where the others are."""
    others = len(sentences) - MOST_WARNINGS
    if others > 1:
        sentences = [*sentences[:MOST_WARNINGS], f"{others:,} more warnings are under “{DETAILS}”."]
    return [Text.plain(sentence, "warning") for sentence in sentences]


def explanation(result: EvaluationResult, wanted_row: int) -> Content:
    """One prediction, and the rows behind it. Rows are numbered from 1, and one that was not scored gives way."""
    scored = sorted(result.neighbours.row.unique().tolist())
    row = wanted_row if wanted_row in scored else scored[0]
    picker = controls.Select(
        name="row",
        label="The neighbours behind the prediction for row",
        value=str(row),
        options={str(number): str(number) for number in scored},
        change=setting("row"),
    )

    of_own_label = result.predictions.query(f"row == {row} and label == `class`").set_index("predictor")
    label = of_own_label.label.iloc[0]
    probability = of_own_label.probability
    sentence = (
        f"Its label is “{label}”. The plain network gave that label the probability {probability[PLAIN]:.2f}, and the "
        f"localized one {probability[LOCALIZED]:.2f}. Here are the row and its nearest training rows."
    )

    positions = [row - 1]
    captions = [row_caption(row, label, distance=0)]
    for near in result.neighbours.query(f"row == {row}").itertuples():
        positions.append(near.neighbour - 1)
        captions.append(row_caption(near.neighbour, near.label, near.distance))
    rows = result.study.table.frame.iloc[positions, :MOST_COLUMNS].astype(str)
    return [picker, Text.plain(sentence), Table(rows.set_axis(captions))]


def row_caption(row: int, label: object, distance: float) -> str:
    return f"row {row} · {label} · distance {distance:.2f}"


def bias_figure(result: BiasOnTableResult, _: Values) -> Content:
    heading = "**Squared bias and variance** against each fitted model, with 95% bands"
    return [Shown("curves", heading, data=result.table)]


LESSON = Lesson(
    question="Does localization help on my table?",
    takes_table=True,
    study=on_example,
    main_controls=(PARAMETER,),
    figures=figures,
    further=(Experiment(study=on_own_table, figures=figures),),
    reading=(
        "Each line is a method, scored by its log loss on rows that it did not learn from, so lower is better. The "
        "*localized* network sees only the rows nearest to each query. The *focused* one first learns which directions "
        "matter, and measures nearness along those. The *corrected* one is not localized: it learns from the "
        "network's mistakes on rows that the network has not read.",
        "The second panel subtracts the plain network's loss row by row, which makes the intervals narrower. A method "
        "clearly beats the plain network where its whole interval lies below zero.",
        "**A table alone cannot show bias,** as that needs the true probabilities. A held-out loss mixes bias, "
        "variance and noise.",
    ),
    tries=(
        Try("Take narrow rings", "The plain network blurs them, so here localizing gains much.", example="rings"),
        Try("Take three kinds of wine", "With so few rows, localizing brings no clear gain.", example="wine"),
    ),
    later=(
        Experiment(
            opening=(
                Heading("Bias on data like yours", anchor="bias"),
                f"You can fit a model to up to {MOST_ROWS:,} rows of the table, and treat it as the truth. A fifth of "
                "those rows, chosen anew again and again, serve as test points. Each simulated data set resamples the "
                "other rows, and draws new labels from the model.",
                "**This assumes that the fitted model is right.** What you get is the bias against that model, and not "
                "against whatever made your table. So two models are fitted, a random forest and a logistic "
                "regression. Trust only what they agree on.",
            ),
            study=bias_on_table,
            own_controls=("fitted",),
            figures=bias_figure,
        ),
    ),
    closing=(
        note(
            "How the comparison is made",
            "Every method gets the same training rows, and is scored on the same held-out rows. Imputing, scaling and "
            "one-hot encoding are fitted on the training rows alone. The localized network keeps 32, 128 or 512 "
            "neighbours, or all rows, whichever does best on rows held back from its own training fold. The random "
            "context has that many rows too, which tells a gain from nearness apart from an effect of size.",
            "Rows with equal features count as copies, and no method learns from a copy of a row that it is scored or "
            "tuned on. Well-filled categories are the exception: their rows are taken for different people, and are "
            "split like any others. So a table of categories that was oversampled at random can still score too well.",
            "The focused network localizes only along the directions in which the plain prediction varies. It mixes "
            "that with the plain answer, by a weight that it fits on its own training rows.",
            f"The plain network sees at most {MAX_CONTEXT:,} rows. The CSV under Export holds every measure, and its "
            "paired difference from the plain network.",
        ),
    ),
)
