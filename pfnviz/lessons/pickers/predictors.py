"""Controls for predictors."""

from collections.abc import Iterable, Sequence
from functools import cache

from pfnviz.lessons import labels
from pfnviz.lessons.form import Form
from pfnviz.lessons.pickers.truths import feature_count
from pfnviz.predictors import PREDICTORS
from pfnviz.predictors.base import Wrapper
from pfnviz.predictors.plugins import Plugin, available

MOST_SERIES = 5  # predictors, families or rules in one figure
_HELP = (
    "Choose, or type a spec such as `window(bandwidth=0.5)` or `localized(pfn, k=100)`. "
    "To add your own, start the server with `pfnviz serve --predictor NAME=module:object`."
)


def checked(text: str) -> str:
    """Check a predictor's spec that a reader has typed, and return it in its standard form."""
    return PREDICTORS.spec(PREDICTORS.build(text, trusted=False))


def predictor(form: Form, default: str = "pfn", label: str = "Predictor", name: str = "predictor") -> str:
    """The spec of one predictor. Those that take the features of the form's truth are offered."""
    options = [checked(default), *_offered(feature_count(form), tuple(available()))]
    return form.open_choice(label, name, options[0], options, checked, words=labels.predictor, help=_HELP)


def predictors(
    form: Form, default: Sequence[str], label: str = "Predictors", name: str = "predictors"
) -> tuple[str, ...]:
    """The specs of several predictors, offered as for `predictor`."""
    options = [*default, *_offered(feature_count(form), tuple(available()))]
    most = max(MOST_SERIES, len(default))
    return form.several(label, name, default, options, checked, most=most, words=labels.predictor, help=_HELP)


def menu_specs(plugin_names: Iterable[str]) -> list[str]:
    """Return the specs that every menu lists: these plugins, and the registered predictors that wrap no other."""
    plugins = [f"plugin({name!r})" for name in plugin_names]
    registered = [name for name in PREDICTORS.entries if not issubclass(PREDICTORS.load(name), Wrapper | Plugin)]
    return [*plugins, *registered, "tabpfn(mode=plain)"]


@cache
def _offered(d: int, plugin_names: tuple[str, ...]) -> tuple[str, ...]:
    """Return those of the `menu_specs` that take d features."""
    specs = menu_specs(plugin_names)
    specs.sort(key=lambda spec: "tabpfn" in spec)  # TabPFN comes last

    offered = []
    for spec in specs:
        built = PREDICTORS.build(spec)
        most_features = built.limits.features
        if not most_features or d <= most_features:
            offered.append(PREDICTORS.spec(built))
    return tuple(offered)
