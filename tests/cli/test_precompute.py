from pfnviz.cli import main
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.studies.localizing.localization import Localization


def test_precompute_writes_a_layer(tmp_path, monkeypatch):
    study = Localization(predictor="knn", n=20)
    monkeypatch.setattr(Localization, "presets", lambda: [study])
    assert main(["precompute", "localization", "--output", str(tmp_path / "layer")]) == 0
    assert Run(study.plan(), Store(tmp_path / "empty", shipped=tmp_path / "layer")).was_stored
