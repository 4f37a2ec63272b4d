from contextlib import nullcontext

import pytest

from pfnviz.cli import main
from pfnviz.networks.tabpfn import published
from pfnviz.ui import server, warm_up
from tests.ui.asgi import run


def printed_before_listening(monkeypatch, capsys):
    monkeypatch.setattr(warm_up, "lifespan", nullcontext)

    async def start():
        async with server.lifespan(None):
            return capsys.readouterr().out

    return run(start())


def test_without_weights_no_licence_is_named(monkeypatch, capsys):
    assert printed_before_listening(monkeypatch, capsys) == ""


@pytest.mark.parametrize("version", published.RELEASES)
def test_an_operator_is_told_the_licence_on_fetching_and_on_serving(version, monkeypatch, capsys):
    published.path(version).parent.mkdir()
    published.path(version).touch()  # so nothing is downloaded
    assert main(["fetch-tabpfn", "--version", version]) == 0
    on_fetching = capsys.readouterr().err
    (on_serving,) = printed_before_listening(monkeypatch, capsys).splitlines()
    for told in (on_fetching, on_serving):
        assert f"TabPFN {version}" in told
        assert "https://" in told
        assert ("non-commercial" in told) == (version != "v2")
        assert ("forbid hosting" in told) == version.startswith("v3")
