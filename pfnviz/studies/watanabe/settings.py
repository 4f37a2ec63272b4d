"""The settings that name a family, or several. They are like those in `studies.setting_types`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pfnviz.bayes import FAMILIES, as_family
from pfnviz.bayes.family import Family
from pfnviz.errors import InputError
from pfnviz.studies.base import Study
from pfnviz.studies.named import Named
from pfnviz.studies.setting_types import Setting

GivenFamily = str | Family
GivenFamilies = GivenFamily | Sequence[GivenFamily] | Mapping[str, GivenFamily]


class FamilySetting(Setting[GivenFamily, Family]):
    """A spec or a `Triple`."""

    label = "Family"
    takes = "a family's spec, or a `Triple`"

    def convert(self, given: GivenFamily, study: Study) -> Family:
        return as_family(given)


@dataclass(frozen=True)
class NamedFamilies(Named[Family]):
    """Families in the user's order, by the names that tables give them."""

    def phrase(self, name: str) -> str:
        """For a sentence, such as the regular “line” model. A spec loses its settings, if it stays unmistakable."""
        stems = [other.partition("(")[0] for other in self]
        stem = name.partition("(")[0]
        is_spec = stem in FAMILIES.entries and not self.named_by_user
        words = stem.replace("_", " ") if is_spec and stems.count(stem) == 1 else name
        kind = self[name].kind
        return f"the {kind} “{words}” model" if kind in ("regular", "singular") else f"the “{words}” model"


class FamiliesSetting(Setting[GivenFamilies, NamedFamilies]):
    """One family, a list of them, or {name: family}. A family without a name goes by its spec or its title."""

    label = "Families"
    takes = "one family, a list, or a dictionary by name"

    def convert(self, given: GivenFamilies, study: Study) -> NamedFamilies:
        if isinstance(given, NamedFamilies):
            return given
        if isinstance(given, Mapping):
            families = {str(name): as_family(family) for name, family in given.items()}
        else:
            listed = given if isinstance(given, list | tuple) else [given]
            families = {str(family): as_family(family) for family in listed}
            if len(families) < len(listed):
                raise InputError("Two families have the same name. Pass {name: family}.")
        if not families:
            raise InputError("Give at least one family, such as 'square'.")
        return NamedFamilies(tuple(families.items()), named_by_user=isinstance(given, Mapping))
