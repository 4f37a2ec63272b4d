import json

import pandas as pd

import pfnviz
from pfnviz.cli import main
from pfnviz.studies.claims import claims
from pfnviz.studies.training import monte_carlo


def test_check_recomputes_and_prints_the_claims_table(capsys, monkeypatch, cache_dir):
    stored = pfnviz.run("claims").table.query("claim == 'Theorem B.1'").reset_index(drop=True)
    one_claim = [claim for claim in claims.paper_claims(0) if claim.name == "Theorem B.1"]
    monkeypatch.setattr(claims, "paper_claims", lambda seed: one_claim)
    monkeypatch.setattr(claims, "post_claims", lambda seed: [])
    calls = []
    compute = monte_carlo.Fits.__call__

    def counted(task, indices):
        calls.append(indices)
        return compute(task, indices)

    monkeypatch.setattr(monte_carlo.Fits, "__call__", counted)
    assert main(["check", "--format", "json"]) == 0
    printed = pd.DataFrame(json.loads(capsys.readouterr().out))
    pd.testing.assert_frame_equal(printed, stored.assign(format_version=1))
    assert calls
    assert not cache_dir.exists()
