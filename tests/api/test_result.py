"""A result on its way into a notebook, a report or a paper."""

import json
import re
import shutil
import sys
import zlib

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import pfnviz
from pfnviz.figures import paper
from pfnviz.figures.data import figure_data
from pfnviz.reports import latex
from pfnviz.stats import estimates
from pfnviz.studies import STUDIES
from tests.browser.harness import missing
from tests.figures.colours import shared_colours
from tests.modules import Smoother


@pytest.fixture
def result():
    return pfnviz.bias_variance({"<b>a_1</b> & 5%": "knn"}, sizes=[20, 40], datasets=4, test_points=5, seed=7)


@pytest.mark.parametrize("name", STUDIES.entries)
def test_every_result_can_be_shown_and_saved(name, tmp_path, monkeypatch):
    monkeypatch.setattr("plotly.io._html.get_plotlyjs", lambda: "")  # 5 MB for each report
    result = pfnviz.run(name)
    assert "<table" in result._repr_html_()
    result.save(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert pfnviz.__version__ in report
    assert '"showSendToCloud": false' in report
    assert " at 0x" not in report
    assert result.to_latex().count("\\\\\n") == 1 + len(result.table)
    assert result.to_latex().isascii()
    figure = result.figure()
    assert shared_colours(figure) == []
    assert paper.for_paper(figure, 3.3)["layout"]["height"] < 9 * paper.PIXELS_PER_INCH


def test_the_data_are_the_tables_and_the_figures(result, tmp_path):
    result.save_data(tmp_path / "new" / "folder")
    for name, table in result.tables.items():
        saved = pd.read_csv(tmp_path / "new" / "folder" / f"{name}.csv")
        numbers = table.select_dtypes("number")
        np.testing.assert_allclose(saved[numbers.columns].to_numpy(float), numbers)
    assert len(list(tmp_path.glob("new/folder/*.plotly.json"))) == 3


def halves(x, y, query):
    return np.full(len(query), 0.5)


@pytest.mark.parametrize("is_audit", [False, True])
@pytest.mark.parametrize(
    ("model", "facts"),
    [
        (DecisionTreeClassifier(max_depth=3), ["sklearn.tree._classes.DecisionTreeClassifier", "max_depth=3"]),
        (halves, ["test_result.halves"]),
        (pfnviz.Network(Smoother()), ["tests.modules.Smoother", pfnviz.Network(Smoother()).provenance["checkpoint"]]),
        (pfnviz.LocalizedClassifier(pfnviz.Network(Smoother())), [pfnviz.Network(Smoother()).provenance["checkpoint"]]),
        ("localized(pfn, k=5)", ["localized(pfn, k=5)", pfnviz.as_predictor("pfn").weights.digest]),
    ],
)
def test_a_report_identifies_the_model_the_seed_and_the_versions(model, facts, is_audit, tmp_path):
    settings = {"sizes": [12, 13], "datasets": 3, "seed": 41}
    if is_audit:
        result = pfnviz.audit(model, truths="step(d=1)", progress=False, **settings)
    else:
        result = pfnviz.bias_variance(model, **settings)
    result.save_data(tmp_path)
    recorded = json.loads((tmp_path / "provenance.json").read_text())
    assert (recorded["seed"], recorded["numpy"]) == ("41", np.__version__)
    assert all(fact in " ".join(recorded.values()) for fact in facts)


def test_other_weights_have_another_hash():
    hashes = {pfnviz.Network(Smoother(scale)).provenance["checkpoint"] for scale in (1.0, 1.0, 2.0)}
    assert len(hashes) == 2


def test_a_users_text_stays_text(result, tmp_path):
    result.save(tmp_path / "report.html")
    for page in (result._repr_html_(), (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert "<b>a_1" not in page
        assert "&lt;b&gt;a_1" in page
    assert r"a\_1" in result.to_latex()
    assert r"\& 5\%" in result.to_latex()


def test_latex_rounds_an_estimate_at_the_place_of_its_error():
    table = pd.DataFrame(
        {
            "n": [100, 4000, 5, 6],
            "bias2": [0.123456, -0.00001, 0.5, np.nan],
            "bias2_se": [0.00123, 0.00056, 0.0, np.nan],
            "bias2_margin": [0.00246, 0.00112, 0.0, np.nan],
            "α": [1.23456e-7, 2.0, np.inf, 3],
        }
    )
    assert latex.to_latex(table).splitlines() == [
        r"\begin{tabular}{rrr}",
        r"\toprule",
        r"n & squared bias & \ensuremath{\alpha} \\",
        r"\midrule",
        r"$100$ & $0.1235 \pm 0.0025$ & $1.23 \times 10^{-7}$ \\",
        r"$4000$ & $0.0000 \pm 0.0011$ & $2$ \\",
        r"$5$ & $0.5$ & $\infty$ \\",
        r"$6$ & -- & $3$ \\",
        r"\bottomrule",
        r"\multicolumn{3}{l}{\footnotesize A $\pm$ gives a 95\% interval.}",
        r"\end{tabular}",
    ]


def test_latex_takes_a_power_of_ten_out_of_a_large_estimate():
    table = pd.DataFrame({"value": [7618994.6], "se": [7e5], "low": [6242486.6], "high": [8995502.6]})
    assert r"$(7.6 \pm 1.4) \times 10^{6}$" in latex.to_latex(table)


def test_latex_writes_no_plus_minus_without_a_centred_interval():
    table = pd.DataFrame({"a": [0.9], "a_se": [0.04], "b": [0.9], "se": [0.04], "low": [0.7], "high": [0.96]})
    lines = latex.to_latex(table).splitlines()
    assert lines[2] == r"a (s.e.) & b [95\% interval] \\"
    assert lines[4:6] == [r"$0.90\ (0.04)$ & $0.90\ [0.70, 0.96]$ \\", r"\bottomrule"]


@pytest.mark.parametrize("settings", [{"datasets": 20}, {"datasets": 4, "shared_points": True}])
def test_a_plus_minus_in_latex_is_the_band_of_the_figure(settings):
    result = pfnviz.bias_variance("window(1)", truth="step(d=1)", sizes=[20, 40], test_points=20, **settings)
    variances = figure_data(result.figure()).query("panel == 2 and role != 'guide'")
    for row in variances.itertuples():
        assert estimates.plus_minus(row.value, row.high - row.value).replace("±", r"\pm") in result.to_latex()
    assert len(variances) == 2


@pytest.fixture
def saved(result, tmp_path):
    """Saves a figure of the result under a name, and returns the file's bytes."""
    if not any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
        missing("install Chromium")

    def save(name, *figure, **options):
        result.save_figure(tmp_path / name, *figure, **options)
        return (tmp_path / name).read_bytes()

    return save


def test_a_figure_is_saved_as_png(saved):
    assert saved("figure.png").startswith(b"\x89PNG")


def test_an_svg_has_the_figure_and_the_width_asked_for_and_type_of_seven_points(saved):
    image = saved("figure.SVG", "fits", n=20, width=3.3).decode()
    assert image.startswith("<svg")
    assert "4 single fits" in image
    assert int(re.search(r'width="(\d+)"', image)[1]) == round(3.3 * 96)
    assert min(map(float, re.findall(r"font-size: ?([\d.]+)px", image))) * 72 / 96 >= 7


def test_an_exponent_keeps_seven_points_too(saved):
    image = saved("figure.svg", width=3.3).decode()
    assert min(map(float, re.findall(r"font-size: ?([\d.]+)px", image))) * 72 / 96 >= 7
    assert not re.search(r"font-size: ?\d+%", image)  # as Plotly sets an exponent


def test_a_pdf_is_as_wide_as_asked_and_is_not_shrunk_into_margins(saved):
    pdf = saved("figure.pdf", width=5)
    assert pdf.startswith(b"%PDF")
    assert float(re.search(rb"/MediaBox \[0 0 ([\d.]+)", pdf)[1]) == 5 * 72
    drawing = zlib.decompress(re.search(rb"stream\n(.*?)\nendstream", pdf, re.DOTALL)[1])
    dots_to_points, pixels_to_dots = re.findall(rb"([\d.]+) 0 0 \S+ \S+ \S+ cm", drawing)[:2]
    assert float(dots_to_points) * float(pixels_to_dots) == pytest.approx(72 / 96, rel=1e-3)


@pytest.mark.parametrize("width", [0, 900, "3.3", float("nan")])
def test_a_width_is_in_inches(result, tmp_path, width):
    with pytest.raises(pfnviz.InputError, match="in inches"):
        result.save_figure(tmp_path / "figure.pdf", width=width)


@pytest.mark.parametrize("name", ["BrowserFailedError", "BrowserClosedError"])
def test_a_browser_that_fails_gives_a_clear_error(name, result, tmp_path, monkeypatch):
    kaleido = pytest.importorskip("kaleido")

    def fail(*_, **__):
        raise getattr(kaleido.errors, name)

    monkeypatch.setattr(kaleido, "calc_fig_sync", fail)
    with pytest.raises(pfnviz.InputError, match="Chromium did not start"):
        result.save_figure(tmp_path / "figure.pdf")


def test_what_cannot_be_saved_is_named(result, tmp_path, monkeypatch):
    with pytest.raises(pfnviz.InputError, match="must end in"):
        result.save_figure(tmp_path / "figure.jpg")
    with pytest.raises(pfnviz.InputError, match="save_figure"):
        result.save(tmp_path / "figure.pdf")
    with pytest.raises(pfnviz.InputError, match="cannot be written"):
        result.save(tmp_path / "absent" / "report.html")
    monkeypatch.setitem(sys.modules, "kaleido", None)
    with pytest.raises(pfnviz.InputError, match=r"pfnviz\[images\]"):
        result.save_figure(tmp_path / "figure.pdf")
    assert not list(tmp_path.glob("figure.*"))
