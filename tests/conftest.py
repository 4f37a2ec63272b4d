import gc
import os

import pytest
from hypothesis import settings

from pfnviz.networks.tabpfn import published

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests' arrays are small, and threads only fight over cores
settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported stays, so the garbage collector is kept from going through it again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(autouse=True)
def cache_dir(tmp_path, monkeypatch):
    """Every test gets an empty result store."""
    monkeypatch.setenv("PFNVIZ_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("PFNVIZ_CACHE_MB", raising=False)
    return tmp_path / "cache"


@pytest.fixture(autouse=True)
def no_published_weights(tmp_path, monkeypatch):
    monkeypatch.setenv("TABPFN_MODEL_CACHE_DIR", str(tmp_path / "weights"))


@pytest.fixture(scope="session")
def tiny_checkpoint(tmp_path_factory):
    """TabPFN v2's architecture, small and untrained. Its output projections would be zero, so they are drawn."""
    import torch
    from tabpfn.architectures import tabpfn_v2

    config = {"max_num_classes": 10, "num_buckets": 0, "emsize": 32, "nlayers": 2, "nhead": 2}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = tabpfn_v2.get_architecture(tabpfn_v2.parse_config(config)[0])
        for weights in network.parameters():
            if not weights.any():
                torch.nn.init.normal_(weights, std=0.2)
    path = tmp_path_factory.mktemp("tabpfn") / "tiny.ckpt"
    torch.save({"state_dict": network.state_dict(), "config": config}, path)
    return path


@pytest.fixture
def tabpfn_weights(tiny_checkpoint, no_published_weights):
    """The tiny checkpoint, where the published one would be."""
    published.path("v2").parent.mkdir()
    published.path("v2").symlink_to(tiny_checkpoint)
