import re

import pandas as pd
import pytest

import pfnviz
from pfnviz.engine.run import Run
from pfnviz.networks import checkpoint
from tests.studies.audit.predictors import SMALL, label_mean, recent


def test_the_stored_audits_controls_give_their_known_answers_and_its_report_stands_alone(tmp_path):
    result = pfnviz.audit("pfn")
    assert "Every control gave its known answer." in result.findings
    with pytest.raises(pfnviz.InputError, match="A report is HTML"):
        result.save(tmp_path / "report.pdf")
    result.save(tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    for part in (checkpoint.load().digest, pfnviz.__version__, "<td>seed</td>", "Plotly.newPlot"):
        assert part in text
    assert "<td>[64, 256, 1024, 4096]</td>" in text
    assert text.count('"showSendToCloud": false') == 3  # once for each figure
    without_script_bodies = re.sub(r"(?s)(<script[^>]*>).*?</script>", r"\1", text)
    assert not re.search(r"<(script|link|img)[^>]* (src|href)=", without_script_bodies)


def test_a_killed_audit_resumes_and_then_leaves_nothing(cache_dir, monkeypatch, capsys):
    steps = Run.steps

    def killed(run, *executor):
        for _ in steps(run, *executor):
            if len(run.plan) > 1 and run.progress > 0.5:
                raise KeyboardInterrupt
            yield

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Run, "steps", killed)
        pfnviz.audit(label_mean, **SMALL)
    pfnviz.audit(recent, **SMALL)
    resumed = pfnviz.audit(label_mean, **SMALL)
    announced = re.findall(r"needs about \d+ s on this computer. (\d+)%", capsys.readouterr().err)
    shares = [int(share) for share in announced]
    assert shares[0] == shares[1] == 0 < shares[2]
    pd.testing.assert_frame_equal(resumed.table, pfnviz.audit(label_mean, **SMALL).table)
    assert not list((cache_dir / "unfinished").iterdir())
