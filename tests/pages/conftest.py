import pytest

from tests.pages.harness import stop_jobs


@pytest.fixture(autouse=True)
def fresh_jobs():
    yield
    stop_jobs()
