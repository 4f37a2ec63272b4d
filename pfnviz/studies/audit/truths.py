"""The truths of an audit: their names in tables, and the words for them in sentences and figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pfnviz.errors import InputError
from pfnviz.studies.named import ByName
from pfnviz.studies.setting_types import Setting
from pfnviz.studies.wording import listed
from pfnviz.truths import TRUTHS, as_truth
from pfnviz.truths.base import TruthModel

_SHAPES = {"sine": "waves", "linear": "a slope", "step": "a step", "rings": "rings", "xor": "quadrants"}
_SMALL_NUMBERS = dict(enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine"), start=1))


@dataclass(frozen=True)
class NamedTruths(ByName[TruthModel]):
    """Truths in the user's order, by the names that tables give them."""

    def phrase(self, name: str) -> str:
        """Such as "rings in two dimensions". A user's truth keeps its name, as do two that have the same words."""
        words = _in_words(self[name])
        is_shared = [_in_words(truth) for truth in self.values()].count(words) > 1
        return name if words is None or is_shared else words

    def title(self, name: str) -> str:
        """The phrase, for the head of a panel."""
        phrase = self.phrase(name)
        return name if phrase == name else phrase.capitalize()


def _in_words(truth: TruthModel) -> str | None:
    shape = _SHAPES.get(TRUTHS.name(truth) or "")
    dimensions = "one dimension" if truth.d == 1 else f"{_SMALL_NUMBERS.get(truth.d, truth.d)} dimensions"
    noise = f" with noise {truth.noise:g}" if truth.is_real else ""
    return f"{shape} in {dimensions}{noise}" if shape else None


GivenTruths = str | TruthModel | Sequence[str | TruthModel] | NamedTruths


class TruthsSetting(Setting[GivenTruths, NamedTruths]):
    """One truth or a list of them, without those that have more features than one of the study's `audited` takes.

    A truth is named by its spec. One that has no spec is named by its place, as in "truth 2".
    """

    label = "Truths"
    takes = "one truth or a list of them, each of which may be a spec"

    def convert(self, given: GivenTruths, study: Any) -> NamedTruths:
        if isinstance(given, NamedTruths):
            return given
        truths = [as_truth(truth) for truth in (given if isinstance(given, list | tuple) else [given])]
        for predictor in study.audited:
            if predictor.limits.features:
                truths = [truth for truth in truths if truth.d <= predictor.limits.features]
        if not truths:
            takers = listed([predictor.phrase for predictor in study.audited])
            raise InputError(f"Give at least one truth that {takers} can take, such as 'sine(d=1)'.")
        by_name = {}
        for place, truth in enumerate(truths, start=1):
            name = TRUTHS.spec(truth) if TRUTHS.name(truth) else f"truth {place}"
            by_name[name] = truth
        return NamedTruths(tuple(by_name.items()))
