import inspect
from unittest.mock import create_autospec

import pytest

import pfnviz
from pfnviz.predictors import plugins
from pfnviz.predictors.base import InputLimits, Predictor
from pfnviz.predictors.pfn import Pfn
from pfnviz.predictors.plugins import Plugin

NOT_FORWARDED = {"title", "phrase", "stored_version"}
PROTOCOL = [name for name in dir(Predictor) if not name.startswith("_") and name not in NOT_FORWARDED]


@pytest.fixture
def plugin_of(monkeypatch):
    """A function that offers a predictor as the plugin `mine`."""

    def offer(predictor):
        monkeypatch.setenv(plugins.VARIABLE, "mine=lab:model")
        monkeypatch.setattr(plugins, "_predictor", lambda source: predictor)
        return Plugin("mine")

    return offer


@pytest.mark.parametrize("name", [name for name in PROTOCOL if not inspect.isfunction(getattr(Predictor, name))])
def test_every_property_is_forwarded(plugin_of, name):
    predictor = create_autospec(Predictor, instance=True)
    assert getattr(plugin_of(predictor), name) is getattr(predictor, name)


@pytest.mark.parametrize("name", [name for name in PROTOCOL if inspect.isfunction(getattr(Predictor, name))])
def test_every_method_is_forwarded(plugin_of, name):
    predictor = create_autospec(Predictor, instance=True, limits=InputLimits())
    method = getattr(plugin_of(predictor), name)
    signature = inspect.signature(method)
    arguments = {parameter: object() for parameter in signature.parameters}
    answer = method(**arguments)
    getattr(predictor, name).assert_called_once_with(**arguments)
    if signature.return_annotation is not None:
        assert answer is getattr(predictor, name).return_value


def test_a_plugged_in_network_works_in_the_attention_study(plugin_of):
    settings = {"sizes": [10, 20], "datasets": 3, "n": 20}
    got = pfnviz.run("deep_attention", predictor=plugin_of(Pfn()), **settings).table
    expected = pfnviz.run("deep_attention", predictor="pfn", **settings).table
    assert list(got.value) == list(expected.value)


def test_a_limit_is_reported_under_the_plugins_name(plugin_of):
    with pytest.raises(pfnviz.InputError, match="mine takes at most 2 classes"):
        plugin_of(Pfn()).check(d=1, classes=3)
