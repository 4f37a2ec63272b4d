"""The settings of an audit, and what follows from them. Both its plan and its result read these."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from pfnviz.errors import InputError
from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Predictor
from pfnviz.studies.audit.controls import AUDITED, CONTROLS
from pfnviz.studies.averaging.base import FEWEST_DATASETS
from pfnviz.studies.averaging.fresh import FreshPoints
from pfnviz.studies.averaging.shared import SharedPoints
from pfnviz.studies.setting_types import PredictorSetting, Setting, SizesSetting
from pfnviz.studies.settings import OnSizes
from pfnviz.truths import TRUTHS, as_truth
from pfnviz.truths.base import TruthModel

TEST_POINTS = 100
_SLOW_FIT_SECONDS = 0.25
_FEWEST_PROBED = 5


@dataclass(frozen=True)
class NamedTruths(Mapping[str, TruthModel]):
    """Truths in the user's order, by the names that tables give them."""

    pairs: tuple[tuple[str, TruthModel], ...]

    def __getitem__(self, name: str) -> TruthModel:
        return dict(self.pairs)[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self.pairs)

    def __len__(self) -> int:
        return len(self.pairs)


GivenTruths = str | TruthModel | Sequence[str | TruthModel] | NamedTruths


class TruthsSetting(Setting[GivenTruths, NamedTruths]):
    """One truth or a list of them, without those that have more features than the study's predictor takes.

    A truth is named by its spec. One that has no spec is named by its place, as in "truth 2".
    """

    label = "Truths"
    takes = "one truth or a list of them, each of which may be a spec"

    def convert(self, given: GivenTruths, study: "AuditSettings") -> NamedTruths:
        if isinstance(given, NamedTruths):
            return given
        listed = given if isinstance(given, list | tuple) else [given]
        truths = [as_truth(truth) for truth in listed]
        most_features = study.predictor.limits.features
        if most_features:
            truths = [truth for truth in truths if truth.d <= most_features]
        if not truths:
            raise InputError(f"Give at least one truth that {study.predictor.title} can take, such as 'sine(d=1)'.")
        by_name = {}
        for place, truth in enumerate(truths, start=1):
            name = TRUTHS.spec(truth) if TRUTHS.name(truth) else f"truth {place}"
            by_name[name] = truth
        return NamedTruths(tuple(by_name.items()))


@dataclass(frozen=True, kw_only=True)
class AuditSettings(OnSizes):
    """The `predictor` to audit, and the `truths`, `sizes` and number of `datasets` on which it is measured."""

    predictor: PredictorSetting = PredictorSetting("pfn")
    truths: TruthsSetting = TruthsSetting(("sine(d=5)", "rings(d=2)", "step(d=1)"))
    sizes: SizesSetting = SizesSetting((64, 256, 1024, 4096), fewest_shown=2)
    datasets: int = 30

    smallest_size = 12

    @cached_property
    def predictors(self) -> dict[str, Predictor]:
        """The audited predictor and then the controls, by name."""
        controls = {name: as_predictor(control.spec) for name, control in CONTROLS.items()}
        return {AUDITED: self.predictor} | controls

    @property
    def probed_datasets(self) -> int:
        """The data sets for experiments that fit again and again: a third of all, or a fifth if one fit is slow."""
        most_features = max(truth.d for truth in self.truths.values())
        is_slow = self.predictor.seconds(self.sizes[-1], 1, most_features) > _SLOW_FIT_SECONDS
        wanted = self.datasets // (5 if is_slow else 3)
        return min(self.datasets, max(_FEWEST_PROBED, wanted))

    @property
    def k(self) -> int:
        """How many neighbours the localized predictor sees: 4 √n, at the largest size n."""
        return round(4 * self.sizes[-1] ** 0.5)

    @cached_property
    def shared(self) -> dict[str, SharedPoints]:
        """For each truth, the test points on which the verdicts rest."""
        return {name: SharedPoints(truth, self.datasets, self.seed, TEST_POINTS) for name, truth in self.truths.items()}

    @cached_property
    def fresh(self) -> dict[str, FreshPoints]:
        """For each truth, the test points that give the levels over all x. Their bounds take some data sets."""
        datasets = max(self.datasets, FEWEST_DATASETS)
        return {name: FreshPoints(truth, datasets, self.seed, TEST_POINTS) for name, truth in self.truths.items()}
