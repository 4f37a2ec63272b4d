import pandas as pd

from pfnviz.cli import main


def test_the_command_takes_an_object_and_overwrites_no_report(lab, capsys):
    (lab / "audit.html").write_text("an earlier one")
    assert main(["audit", "lab_models:mean", "--truth", "step(d=1)", "--sizes", "20,40", "--data", "paper"]) == 0
    assert "bias vanishes: disagrees" in capsys.readouterr().out
    assert (lab / "audit.html").read_text() == "an earlier one"
    assert "Audit of mean" in (lab / "audit-2.html").read_text(encoding="utf-8")
    assert len(pd.read_csv(lab / "paper" / "curves.csv")) == 4 * 2 * 2
    assert main(["audit", "lab_models:absent"]) == 2


def test_a_misleading_name_for_the_report_is_refused_before_the_audit(lab, monkeypatch, capsys):
    monkeypatch.setattr("pfnviz.api.auditing.audit", None)  # calling it would fail in another way
    assert main(["audit", "lab_models:mean", "-o", "audit.pdf"]) == 2
    assert "A report is HTML" in capsys.readouterr().err
    assert not (lab / "audit.pdf").exists()


def test_the_command_audits_several_side_by_side_and_refuses_one_that_comes_twice(lab, capsys):
    settings = ["--truth", "step(d=1)", "--sizes", "20,40", "--datasets", "5"]
    assert main(["audit", "lab_models:mean", "knn", *settings]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("lab_models:mean\n    symmetric: agrees")
    assert "\nknn\n    symmetric: agrees" in printed
    assert [report.name for report in lab.glob("*.html")] == ["audit.html"]
    assert main(["audit", "knn", "knn", *settings]) == 2
    assert "given twice" in capsys.readouterr().err
