import socket
from unittest.mock import Mock

import pytest

from pfnviz.cli import main
from pfnviz.predictors import plugins
from pfnviz.ui import admission
from tests.pages.harness import complaints, figures, settle, stop_jobs, unfold, visit, widget


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "another --port" in capsys.readouterr().err


@pytest.fixture
def started(monkeypatch):
    """Stands in for Streamlit's start."""
    start = Mock()
    monkeypatch.setattr("streamlit.web.cli.main", start)
    monkeypatch.setattr("socket.create_server", Mock())
    monkeypatch.setenv(admission.VARIABLE, "a.example.org, B.example.org.")
    monkeypatch.setenv(plugins.VARIABLE, "")
    return start


def test_host_names_come_from_the_flag_and_the_environment(started):
    assert main(["serve", "--allow-host", "c.example.org", "--allow-host", "[2001:DB8:0::1]"]) == 0
    assert started.called
    assert admission.added_names() == {"a.example.org", "b.example.org", "c.example.org", "2001:db8::1"}


@pytest.mark.parametrize("name", ["https://example.org", "example.org:8443", "example.org/pfnviz", "*", "münchen.de"])
def test_what_is_no_host_name_stops_the_start(started, name, capsys):
    assert main(["serve", "--allow-host", name]) == 2
    assert repr(name) in capsys.readouterr().err
    assert not started.called


@pytest.mark.parametrize("by_entry_point", [False, True])
def test_a_lab_adds_a_predictor_to_the_dashboard(lab, monkeypatch, by_entry_point):
    if by_entry_point:
        (lab / "lab-1.dist-info").mkdir()
        (lab / "lab-1.dist-info" / "METADATA").write_text("Name: lab\nVersion: 1\n")
        (lab / "lab-1.dist-info" / "entry_points.txt").write_text("[pfnviz.predictors]\nmine = lab_models:mean\n")
        monkeypatch.syspath_prepend(lab)
        monkeypatch.setattr(plugins, "_entry_points", plugins._entry_points.__wrapped__)
    else:
        monkeypatch.setenv(plugins.VARIABLE, "mine=lab_models:mean")
    app = settle(visit("decomposition", predictor="plugin(mine)", datasets=3))
    assert figures(app)
    assert not complaints(app)
    unfold(app, "more-settings")
    assert "mine" in widget(app, "predictor").options
    for text in ("lab_models:mean", "plugin('lab_models:mean')"):
        assert "was refused" in complaints(visit("audit", predictor=text))[0]
    stop_jobs()
