"""A study's controls and parameters, from the declarations of its settings."""

from typing import Any, TypeVar

from pfnviz.lessons.form import LARGEST_SIZE, Form, whole
from pfnviz.lessons.pickers import predictors, priors, truths
from pfnviz.studies import fields, setting_types
from pfnviz.studies.base import Study
from pfnviz.studies.setting_types import given_settings

AnyStudy = TypeVar("AnyStudy", bound=Study)


def from_fields(form: Form, opening: AnyStudy, /, **fixed: Any) -> AnyStudy:
    """Return the study that the address asks for. `opening` is the one for an address that sets nothing.

    Each setting is read from the parameter of its name, except those that are `fixed` to a value.
    """
    names = sorted(fields.declarations(type(opening)), key=_place_in_form)
    read = {name: from_field(form, opening, name) for name in names if name not in fixed}
    return opening.with_settings(**read, **fixed)


def _place_in_form(name: str) -> int:
    """The truth comes first, as it decides which queries and predictors are offered."""
    return {"truth": -1, "datasets": 1, "seed": 2}.get(name, 0)


def from_field(form: Form, opening: Study, name: str, *, parameter: str = "", label: str = "") -> Any:
    """Read the setting `name` of a study like `opening`. One whose declaration offers no control keeps its value.

    `parameter` and `label` take the place of the setting's own, for a page that has two settings of one name.
    """
    declaration = fields.declarations(type(opening))[name]
    given = given_settings(opening)[name]
    value = getattr(opening, name)
    parameter = parameter or name
    label = label or declaration.label
    match declaration:
        case fields.Seed():
            return form.seed(label, parameter)
        case fields.Whole(steps=steps) | setting_types.TestPointsSetting(steps=steps) if steps:
            return form.stepped(label, parameter, value, steps, help=declaration.help)
        case fields.Real(slider=ends) if ends:
            return form.slider(label, parameter, value, ends, help=declaration.help)
        case fields.Choice(options=options):
            return form.choice(label, parameter, value, options, help=declaration.help)
        case fields.Switch():
            return form.switch(label, parameter, value, help=declaration.help)
        case setting_types.SizesSetting(fewest_shown=fewest):
            return _sizes(form, label, parameter, value, getattr(opening, "smallest_size", 1), fewest)
        case setting_types.TruthSetting(shown_d=most_features):
            return truths.truth(form, given, most_features)
        case setting_types.QuerySetting():
            return truths.query(form, value)
        case setting_types.PriorSetting(offered=offered) if offered:
            return priors.prior(form, given, offered, label)
        case setting_types.PredictorSetting():
            return predictors.predictor(form, given, label, parameter)
        case setting_types.PredictorsSetting():
            return predictors.predictors(form, tuple(value), label, parameter)
    return given


def _sizes(form: Form, label: str, name: str, default: tuple[int, ...], smallest: int, fewest: int) -> tuple[int, ...]:
    """One smaller and two larger sizes are offered beside the default."""
    smaller = max(smallest, default[0] // 2)
    larger = (2 * default[-1], 4 * default[-1])
    options = sorted({smaller, *default, *larger})
    parse = whole("Each size", smallest, LARGEST_SIZE)
    chosen = form.several(label, name, default, options, parse, fewest=fewest, help="Choose, or type a number.")
    return tuple(sorted(chosen))
