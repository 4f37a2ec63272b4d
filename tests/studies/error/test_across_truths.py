import io
import json

import numpy as np
import pandas as pd
import pytest

import pfnviz
from pfnviz.cli import main
from pfnviz.figures import paper
from pfnviz.studies.wording import CANNOT_TELL
from tests.figures.colours import shared_colours

FLAT = "step(d=1, height=0)"
TRUTHS = [FLAT, "step(d=2)"]
PREDICTORS = ["constant", "knn(k=9)"]
SMALL = {"sizes": [25, 100], "datasets": 20, "test_points": 20}


@pytest.fixture(scope="module")
def result():
    return pfnviz.bias_variance(PREDICTORS, TRUTHS, **SMALL)


def test_every_table_holds_the_single_truths_tables(result):
    for truth in TRUTHS:
        for name, alone in pfnviz.bias_variance(PREDICTORS, truth, **SMALL).tables.items():
            table = result.tables[name]
            assert list(table) == ["truth", *alone]
            own = table[table.truth == truth].drop(columns="truth").reset_index(drop=True)
            pd.testing.assert_frame_equal(own, alone, check_dtype=len(alone) > 0)


def test_the_answer_says_who_wins_where(result):
    assert result.answer == (
        f"With 100 rows, the constant predictor has the least squared error on {FLAT}; "
        "the average of the 9 nearest neighbours has the least squared error on step(d=2)."
    )


def test_one_predictor_is_followed_on_each_truth():
    answer = pfnviz.bias_variance("constant", {"flat": FLAT, "a step": "step(d=1)"}, **SMALL).answer
    assert answer.endswith("the bias of the constant predictor is negligible on flat; levels off on a step.")


def test_too_few_data_sets_decide_nothing():
    assert pfnviz.run("bias_variance", predictors=PREDICTORS, truth=TRUTHS, sizes=9, datasets=4).answer.startswith(
        CANNOT_TELL
    )


def test_the_figure_has_a_row_for_each_truth(result):
    figure = result.figure()
    heights = [figure.layout[f"yaxis{number}"].domain for number in ("", 2, 3, 4)]
    assert heights[0] == heights[1]
    assert heights[2] == heights[3]
    assert heights[2][1] < heights[0][0]
    assert figure.layout.annotations[3].text == "Variance: step(d=2)"
    drawn = next(trace for trace in figure.data if trace.yaxis == "y3" and trace.meta == "estimate")
    assert list(drawn.y) == list(result.table.query("truth == 'step(d=2)' and predictor == 'constant'").bias2)
    assert not shared_colours(figure)
    assert paper.for_paper(figure)["layout"]["yaxis3"]["domain"][1] < 0.6


def test_the_data_and_the_printed_table_name_the_truths(result, tmp_path):
    result.save_data(tmp_path / "data")
    facts = json.loads((tmp_path / "data" / "provenance.json").read_text())
    assert facts["study"] == "bias_variance"
    assert facts["truth step(d=2)"] == "step(d=2)"
    assert r"\pm" in result.to_latex()


@pytest.mark.filterwarnings("ignore:The truth .* is nearly constant")
def test_functions_of_one_name_are_numbered():
    truths = [pfnviz.Truth(lambda x, p=p: np.full(len(x), p), d=1) for p in (0.2, 0.5)]
    table = pfnviz.bias_variance("constant", truths, sizes=5, datasets=4).table
    assert list(table.truth) == ["<lambda>(d=1)", "<lambda>(d=1) #2"]
    assert list(table.bias2) == pytest.approx([0.09, 0])


@pytest.mark.parametrize("options", [["--truth", FLAT, "--truth", "step(d=2)"], ["--truth", f"{FLAT},step(d=2)"]])
def test_the_command_takes_several_truths(result, options, capsys):
    small = ["--sizes", "25,100", "--datasets", "20", "--test-points", "20", "--format", "csv"]
    main(["bias-variance", "-p", "constant", "-p", "knn(k=9)", *options, *small])
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
    pd.testing.assert_frame_equal(printed.drop(columns="format_version"), result.table)


def never(x, y, query):
    raise AssertionError("No work may be done.")


@pytest.mark.parametrize(
    ("truths", "settings", "message"),
    [
        ([], {}, "at least one truth"),
        (["sine(d=1)", "step", "sine(d = 1, frequency=1)"], {}, "are the same truth"),
        ([pfnviz.Truth(lambda x: 0.5 + np.sin(x[:, 0]) / 2, d=1)] * 2, {}, "are the same truth"),
        (["sine", "waves"], {}, "waves"),
        (["sine(d=1)", "sine(d=2)"], {"test_points": np.zeros((3, 1))}, r"shape \(m, 2\)"),
        (["sine", "step"], {"datasets": 200_000}, "limit is"),
    ],
)
def test_bad_truths_are_refused_before_any_work(truths, settings, message):
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.bias_variance(never, truths, **settings)
