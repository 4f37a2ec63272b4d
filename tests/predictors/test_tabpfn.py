"""Against the package's own classifier, on a small local checkpoint. Nothing here reaches the network."""

import shutil
import sys
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from sklearn.datasets import load_breast_cancer
from sklearn.neighbors import NearestNeighbors
from tabpfn import TabPFNClassifier

import pfnviz
from pfnviz.cli import main
from pfnviz.engine.keys import key
from pfnviz.networks.tabpfn import attention, package, published
from pfnviz.networks.tabpfn import model as tabpfn_model
from pfnviz.predictors import tabpfn_speed
from pfnviz.predictors.base import Context
from pfnviz.predictors.tabpfn import TabPfn, pass_work
from pfnviz.truths import as_truth
from pfnviz.ui import warm_up
from tests.pages.harness import complaints, figures, stop_jobs, visit

PUBLISHED = published.path("v2")  # before a fixture moves the folder
TRUTH = as_truth("sine(d=3)")
CONTEXT = Context.draw(TRUTH, 0, range(3), 40)
POINTS = TRUTH.test_points(0, 6)


def package_classifier(path, mode):
    settings = tabpfn_model.PLAIN_SETTINGS if mode == "plain" else {"inference_precision": torch.float32}
    return TabPFNClassifier(model_path=path, device="cpu", **settings)


@pytest.mark.parametrize("mode", ["default", "plain"])
def test_it_equals_the_package(tiny_checkpoint, mode):
    expected = []
    for x, y in zip(CONTEXT.x, CONTEXT.y, strict=True):
        fitted = package_classifier(tiny_checkpoint, mode).fit(x, y)
        expected.append(fitted.predict_proba(POINTS)[:, 1])
    assert np.std(expected, axis=1).min() > 1e-3
    got = TabPfn(mode=mode, checkpoint=str(tiny_checkpoint)).p1(CONTEXT, POINTS)
    np.testing.assert_allclose(got, expected, rtol=0, atol=1e-6)


def test_localized_contexts_are_batched_on_one_network(tiny_checkpoint, tmp_path, monkeypatch):
    path = shutil.copy(tiny_checkpoint, tmp_path)
    load = Mock(wraps=tabpfn_model.initialize_tabpfn_model)
    monkeypatch.setattr(tabpfn_model, "initialize_tabpfn_model", load)
    monkeypatch.setattr(
        torch.nn.Module, "__deepcopy__", lambda *_: pytest.fail("the network was copied"), raising=False
    )
    points = TRUTH.test_points(0, 20)
    got = pfnviz.as_predictor(f"localized(tabpfn(mode=plain, checkpoint={path!r}), k=3)").p1(CONTEXT, points)[0]
    monkeypatch.undo()
    x = CONTEXT.x[0]
    y = CONTEXT.y[0]
    neighbours = NearestNeighbors().fit(x).kneighbors(points, 3, return_distance=False)
    expected = []
    for point, rows in zip(points, neighbours, strict=True):
        fitted = package_classifier(tiny_checkpoint, "plain").fit(x[rows], y[rows])
        expected.append(fitted.predict_proba([point])[0] @ fitted.classes_)
    assert {0, 1} & set(expected), "some neighbourhoods hold one class"
    np.testing.assert_allclose(got, expected, atol=1e-5)
    assert load.call_count == 1


def test_without_the_package_it_says_so(monkeypatch):
    monkeypatch.setattr(package.metadata, "version", Mock(side_effect=package.metadata.PackageNotFoundError))
    with pytest.raises(pfnviz.InputError, match="pip install tabpfn"):
        TabPfn().check(d=1)


def test_an_absent_class_gets_no_probability(tabpfn_weights):
    query = np.tile(POINTS, (3, 1, 1))
    gapped = TabPfn(mode="plain").predict(replace(CONTEXT, y=2 * CONTEXT.y, classes=3), query)
    np.testing.assert_allclose(gapped[..., ::2], TabPfn(mode="plain").predict(CONTEXT, query))


def test_more_than_a_thousand_rows(tabpfn_weights):
    assert TabPfn(mode="plain").p1(Context.draw(TRUTH, 0, [0], 1100), POINTS).std() > 0


def test_the_key_holds_the_mode_and_the_weights(tiny_checkpoint, tmp_path):
    other = tmp_path / "tiny.ckpt"
    other.write_bytes(tiny_checkpoint.read_bytes() + b"0")
    models = [
        TabPfn(mode=mode, checkpoint=str(path)) for mode in ("plain", "default") for path in (tiny_checkpoint, other)
    ]
    assert len(set(map(key, models))) == 4
    assert not any("TabPFN" in model.title for model in models)


def test_the_attention_rebuilds_the_output_or_is_refused(tabpfn_weights, monkeypatch):
    settings = {"predictor": "tabpfn(mode=plain)", "sizes": [10, 20], "datasets": 3, "n": 30}
    weights = pfnviz.run("deep_attention", **settings).tables["weights"].groupby(["layer", "head"]).weight
    np.testing.assert_allclose(weights.sum(), np.ones(4), atol=1e-5)
    right_weights = attention.layer_weights
    monkeypatch.setattr(attention, "layer_weights", lambda *given: right_weights(*given).flip(0))
    with pytest.raises(pfnviz.InputError, match=r"attention of TabPFN v2, plain cannot be read"):
        pfnviz.run("deep_attention", seed=1, **settings)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("tabpfn", "pfnviz fetch-tabpfn --version v2`"),
        ("localized(tabpfn(version=v2.5))", "TABPFN_TOKEN"),
        ("tabpfn(checkpoint='absent.ckpt')", "There is no checkpoint"),
        (f"tabpfn(checkpoint={__file__!r})", "cannot load test_tabpfn.py"),
    ],
)
def test_without_weights_it_says_so_and_downloads_nothing(spec, message, monkeypatch):
    monkeypatch.setattr("tabpfn.model_loading.download_model", lambda *_, **__: pytest.fail("a download began"))
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.bias_variance(spec, sizes=20, datasets=3)


def test_without_weights_a_page_shows_no_other_model():
    app = visit("figure-1", predictor="tabpfn")
    assert "pfnviz fetch-tabpfn" in app.info[0].value
    assert not figures(app) + complaints(app)


def test_an_operator_fetches_and_precomputes_and_the_page_is_ready(tiny_checkpoint, monkeypatch):
    asked = []

    def download(repository, name, local_dir):
        asked.append(repository)
        local_dir.mkdir()
        shutil.copy(tiny_checkpoint, local_dir / name)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    monkeypatch.setattr(TabPfn, "predict", lambda _, context, query: context.uniform(query))  # the rest takes minutes
    assert main(["fetch-tabpfn"]) == main(["fetch-tabpfn"]) == 0
    assert asked == ["Prior-Labs/TabPFN-v2-clf"]
    assert main(["precompute", "-p", "tabpfn", "--datasets", "4"]) == 0
    stop_jobs()
    app = visit("figure-1", predictor="tabpfn")
    assert sum("[stored]" in text.value for text in app.markdown) == 3
    assert published.ATTRIBUTION in [caption.value for caption in app.caption]


def test_a_gated_version_never_prompts(monkeypatch, capsys):
    monkeypatch.setenv("TABPFN_NO_BROWSER", "0")
    monkeypatch.setattr("tabpfn.browser_auth._get_license_name", lambda _: "licence")
    monkeypatch.setattr("tabpfn.browser_auth.get_cached_token", lambda: None)
    monkeypatch.setattr("tabpfn.browser_auth.try_browser_login", lambda *_, **__: pytest.fail("it prompted"))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: pytest.fail("a download began"))
    assert main(["fetch-tabpfn", "--version", "v2.5"]) == 2
    message = capsys.readouterr().err
    assert "log in at https://ux.priorlabs.ai and accept its licence" in message
    assert "set TABPFN_TOKEN" in message


@pytest.mark.parametrize(("mode", "bits"), [("default", 16), ("plain", 32)])
def test_a_gpu_has_a_key_of_its_own_and_its_work_never_runs_on_a_cpu(tabpfn_weights, monkeypatch, mode, bits):
    on_cpu = TabPfn(mode=mode)
    assert list(on_cpu.provenance) == ["checkpoint", "mode", "tabpfn"]  # as in the released keys
    monkeypatch.setenv("PFNVIZ_DEVICE", "cuda")
    on_gpu = TabPfn(mode=mode)
    assert key(on_gpu) != key(on_cpu)
    assert on_gpu.provenance["precision"] == f"{bits} bits on a GPU"
    monkeypatch.setenv("PFNVIZ_DEVICE", "cpu")
    with pytest.raises(pfnviz.InputError, match="began on a GPU"):
        on_gpu.p1(CONTEXT, POINTS)


@pytest.mark.parametrize("mode", ["default", "plain"])
def test_work_under_a_cpus_key_stays_on_the_cpu_of_a_worker_with_a_gpu(tabpfn_weights, monkeypatch, mode):
    monkeypatch.setenv("PFNVIZ_DEVICE", "auto")
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    predictor = TabPfn(mode=mode)
    on_cpu = predictor.p1(CONTEXT, POINTS)
    monkeypatch.setattr("pfnviz.networks.devices.chosen", lambda: "meta")  # it would give no values
    np.testing.assert_array_equal(predictor.p1(CONTEXT, POINTS), on_cpu)


@pytest.mark.parametrize("mode", ["default", "plain"])
def test_wide_batches_and_many_queries_are_cut_up_and_answer_the_same(tabpfn_weights, monkeypatch, mode):
    points = TRUTH.test_points(0, 90)
    whole = TabPfn(mode=mode).p1(CONTEXT, points)
    shapes = []
    predict = tabpfn_model.Classifier.predict
    monkeypatch.setattr(
        tabpfn_model.Classifier, "predict", lambda *given: shapes.append(given[3].shape[:2]) or predict(*given)
    )
    monkeypatch.setattr("pfnviz.predictors.tabpfn._BATCH_CELLS", 400)
    monkeypatch.setattr("pfnviz.predictors.tabpfn._FEWEST_QUERIES", 50)
    np.testing.assert_allclose(TabPfn(mode=mode).p1(CONTEXT, points), whole, atol=1e-5)
    assert sorted(set(shapes)) == [(1, 40), (1, 50)]


def test_on_windows_the_weights_are_where_the_package_keeps_them(tmp_path, monkeypatch):
    monkeypatch.delenv("TABPFN_MODEL_CACHE_DIR")
    monkeypatch.setenv("APPDATA", str(tmp_path))
    monkeypatch.setattr(published, "sys", Mock(platform="win32"))
    assert published.path("v2").parent == tmp_path / "tabpfn"


def test_a_package_that_lacks_what_pfnviz_uses_is_named(tabpfn_weights, monkeypatch):
    monkeypatch.delitem(sys.modules, tabpfn_model.__name__)
    monkeypatch.delattr("tabpfn.base.ModelSpecs")
    with pytest.raises(pfnviz.InputError, match=r"cannot use tabpfn .*ModelSpecs.* tabpfn==9\.2"):
        TabPfn().p1(CONTEXT, POINTS)


def test_a_measured_speed_is_the_line_through_two_timings_and_replaces_the_guess(tabpfn_weights, monkeypatch):
    monkeypatch.setattr(tabpfn_speed, "_time", lambda _, n: 0.02 + 3 * pass_work(n, 16, 5))
    monkeypatch.setattr("pfnviz.predictors.tabpfn.MEASURED_SPEEDS", {})
    warm_up.time_tabpfn()
    for mode in ("default", "plain"):
        assert TabPfn(mode=mode).seconds(1000, 100, 5) == pytest.approx(3 * pass_work(1000, 100, 5), rel=0.1)
    assert TabPfn("v3").seconds(1000, 100, 5) > 10 * pass_work(1000, 100, 5)  # it has no weights here


def test_the_real_network_can_be_timed(tabpfn_weights, monkeypatch):
    monkeypatch.setattr(tabpfn_speed, "_SIZES", (16, 64))
    assert tabpfn_speed.measure(TabPfn(mode="plain")).overhead > 0


@pytest.mark.skipif(not PUBLISHED.exists(), reason="needs TabPFN v2's published weights: run `pfnviz fetch-tabpfn`")
def test_the_published_weights():
    x, y = load_breast_cancer(return_X_y=True)
    context = Context(x[None, :300:2], y[None, :300:2], 2, np.zeros(1, dtype=int))
    got = TabPfn(mode="plain", checkpoint=str(PUBLISHED)).p1(context, x[300:])[0]
    np.testing.assert_allclose(
        got,
        package_classifier(PUBLISHED, "plain").fit(context.x[0], context.y[0]).predict_proba(x[300:])[:, 1],
        atol=1e-4,
    )
    assert ((got > 0.5) == y[300:]).mean() > 0.9
