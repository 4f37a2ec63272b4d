import pytest

from pfnviz.engine.run import Run
from tests.pages.harness import stop_jobs


@pytest.fixture(autouse=True)
def fresh_jobs():
    yield
    stop_jobs()


@pytest.fixture
def no_work(monkeypatch):
    """Pages build their studies and draw what is stored, but start nothing."""

    def no_steps(*_):
        yield from ()

    monkeypatch.setattr(Run, "steps", no_steps)
