from pfnviz.lessons.parts import Download, Fold, walk
from pfnviz.lessons.reader import read
from pfnviz.studies.audit.conclusion import Conclusion
from tests.lessons.tries import tried


def test_the_page_opens_on_a_floor_that_it_names_in_words_and_lists_every_verdict():
    finished = read("/audit")
    assert finished.result.conclusion is Conclusion.FLOOR
    assert "rings in two dimensions" in finished.result.answer
    parts = walk(finished.outcomes[0].parts)
    assert len([part for part in parts if isinstance(part, Fold)]) == 7
    (report,) = [part for part in parts if isinstance(part, Download)]
    assert finished.result.answer in report.make(finished.result)


def test_a_fixed_window_keeps_its_reach_and_its_bias_but_loses_its_variance():
    result = tried("audit", "Audit a fixed window").result
    assert result.conclusion is Conclusion.FLOOR
    assert result.verdicts["local"] == "disagrees"
    assert result.verdicts["variance vanishes"] == "agrees"


def test_the_nearest_row_has_the_fastest_falling_reach_and_keeps_its_variance():
    result = tried("audit", "Ask only the nearest row").result
    radii = result.reach.query("quantity == 'radius'").pivot(index=["predictor", "truth"], columns="n", values="value")
    kept_share = radii[4096] / radii[64]
    assert (kept_share["audited"] <= kept_share.groupby("truth").min()[kept_share["audited"].index]).all()
    assert result.verdicts["variance vanishes"] == "disagrees"


def test_a_constant_is_symmetric_and_steady_but_learns_nothing():
    result = tried("audit", "Ignore the labels").result
    assert result.verdicts["symmetric"] == "agrees"
    assert not result.curves.query("predictor == 'audited' and quantity == 'variance'").value.any()
    assert result.table.iloc[-1][["property", "verdict"]].tolist() == ["learns from the labels", "disagrees"]
    assert result.conclusion is Conclusion.DOES_NOT_LEARN
