"""Torch's `meta` device stands in for a GPU. It exists everywhere, and its tensors have shapes but no values."""

from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
import torch

import pfnviz
from pfnviz.cli import main
from pfnviz.networks import devices
from pfnviz.networks.tabpfn import model as tabpfn_model
from pfnviz.predictors.pfn import Pfn
from pfnviz.predictors.tabpfn import TabPfn
from tests.predictors.examples import CONTEXT, POINTS


@pytest.mark.parametrize(
    ("wanted", "has_gpu", "expected"),
    [("cpu", True, "cpu"), ("cuda", True, "cuda"), ("auto", True, "cuda"), ("auto", False, "cpu")],
)
def test_which_device_is_chosen(wanted, has_gpu, expected, monkeypatch):
    monkeypatch.setenv("PFNVIZ_DEVICE", wanted)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: has_gpu)
    assert devices.chosen() == expected


@pytest.mark.parametrize("method", ["predict", "attention"])
def test_the_chosen_device_reaches_the_network_and_its_inputs(method, monkeypatch):
    on_cpu = Pfn().weights.network()
    monkeypatch.setattr(devices, "chosen", lambda: "meta")
    network = Pfn().weights.network()
    assert {weights.device.type for weights in network.parameters()} == {"meta"}
    assert {weights.device.type for weights in on_cpu.parameters()} == {"cpu"}

    inputs = []
    with (
        network.embedding.register_forward_pre_hook(lambda _, given: inputs.extend(given)),
        pytest.raises(NotImplementedError, match="Cannot copy out of meta"),  # at the last step, back to the CPU
    ):
        getattr(Pfn(), method)(CONTEXT, POINTS[None])
    assert {tensor.device.type for tensor in inputs} == {"meta"}


def test_the_chosen_device_reaches_tabpfn(tabpfn_weights, monkeypatch):
    estimator_class = Mock()
    estimator_class.return_value.fit.return_value.predict_proba.return_value = np.full((len(POINTS), 2), 0.5)
    monkeypatch.setattr(tabpfn_model, "TabPFNClassifier", estimator_class)
    monkeypatch.setattr(devices, "chosen", lambda: "meta")
    TabPfn().p1(CONTEXT, POINTS)
    assert estimator_class.call_args.kwargs["device"] == "meta"


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_gives_the_cpus_answers(monkeypatch, tmp_path):
    fits = {}
    for device in ("cpu", "cuda"):
        monkeypatch.setenv("PFNVIZ_DEVICE", device)
        monkeypatch.setenv("PFNVIZ_CACHE_DIR", str(tmp_path / device))
        assert Pfn().weights.network().head.weight.device.type == device
        result = pfnviz.bias_variance(["pfn", "localized(pfn, k=20)"], sizes=60, datasets=3)
        fits[device] = result.tables["fits"]
    pd.testing.assert_frame_equal(fits["cuda"], fits["cpu"], atol=1e-5)


CUDA_13 = ["sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120", "compute_120"]
CUDA_12_6 = ["sm_50", "sm_60", "sm_70", "sm_75", "sm_80", "sm_86", "sm_90a"]


def pretend_gpu(monkeypatch, capability, targets, cuda="13.0"):
    monkeypatch.setattr(torch.version, "cuda", cuda)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: targets)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "Some Card")


@pytest.mark.parametrize(
    ("capability", "targets"),
    [((7, 5), CUDA_13), ((8, 9), CUDA_13), ((13, 0), CUDA_13), ((6, 1), CUDA_12_6), ((9, 0), CUDA_12_6), ((6, 1), [])],
)
def test_a_gpu_that_torch_has_code_for_is_used(capability, targets, monkeypatch):
    pretend_gpu(monkeypatch, capability, targets)
    assert devices.chosen("cuda") == devices.chosen("auto") == "cuda"


@pytest.mark.parametrize(
    ("capability", "targets", "cuda", "message"),
    [
        ((6, 1), CUDA_13, "13.0", r"Some Card has compute capability 6.1.*CUDA 13.0.*only for 7.5, 8.0.*cu126"),
        ((7, 0), CUDA_13, "13.0", r"capability 7.0.*cu126"),
        ((12, 0), CUDA_12_6, "12.6", r"capability 12.0.*CUDA 12.6.*a newer CUDA"),
    ],
)
def test_a_gpu_that_torch_has_no_code_for_is_named_with_a_remedy(capability, targets, cuda, message, monkeypatch):
    pretend_gpu(monkeypatch, capability, targets, cuda)
    with pytest.raises(pfnviz.InputError, match=message):
        devices.chosen("cuda")
    with pytest.warns(UserWarning, match=message):
        assert devices.chosen("auto") == "cpu"


@pytest.mark.parametrize(("cuda", "cause"), [(None, "has no CUDA"), ("13.0", r"CUDA 13\.0.*driver may be too old")])
def test_why_torch_may_find_no_gpu(cuda, cause, monkeypatch):
    monkeypatch.setattr(torch.version, "cuda", cuda)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(pfnviz.InputError, match=cause):
        devices.chosen("cuda")


def test_an_absent_gpu_is_named(monkeypatch, capsys):
    monkeypatch.setenv("PFNVIZ_DEVICE", "cpu")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert main(["bias-variance", "--device", "cuda"]) == 2
    assert "finds no GPU" in capsys.readouterr().err
