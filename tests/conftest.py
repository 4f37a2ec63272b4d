import os

import pytest
from hypothesis import settings

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests' arrays are small, and threads only fight over cores
settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def cache_dir(tmp_path, monkeypatch):
    """Every test gets an empty result store."""
    monkeypatch.setenv("PFNVIZ_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("PFNVIZ_CACHE_MB", raising=False)
    return tmp_path / "cache"
