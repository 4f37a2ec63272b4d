"""The settings of an audit, and what follows from them. Both its plan and its result read these."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pfnviz.predictors import as_predictor
from pfnviz.predictors.base import Predictor
from pfnviz.studies.audit.controls import AUDITED, CONTROLS, LEARNING
from pfnviz.studies.audit.truths import TruthsSetting
from pfnviz.studies.averaging.base import FEWEST_DATASETS
from pfnviz.studies.averaging.fresh import FreshPoints
from pfnviz.studies.averaging.shared import SharedPoints
from pfnviz.studies.setting_types import PredictorSetting, SizesSetting
from pfnviz.studies.settings import OnSizes

TEST_POINTS = 100
_SLOW_FIT_SECONDS = 0.25
_FEWEST_PROBED = 5
_FOR_REAL_RESPONSES = {LEARNING: "learns from the responses", "class order": "sign", "one class": "equal responses"}


@dataclass(frozen=True, kw_only=True)
class AuditSettings(OnSizes):
    """The `predictor` to audit, and the `truths`, `sizes` and number of `datasets` on which it is measured."""

    predictor: PredictorSetting = PredictorSetting("pfn")
    truths: TruthsSetting = TruthsSetting(("sine(d=5)", "rings(d=2)", "step(d=1)"))
    sizes: SizesSetting = SizesSetting((64, 256, 1024, 4096), fewest_shown=2)
    datasets: int = 30

    smallest_size = 12

    @property
    def audited(self) -> Sequence[Predictor]:
        """The predictors that every truth must suit."""
        return [self.predictor]

    @property
    def responses(self) -> str:
        """What sentences call the values of Y."""
        return "responses" if any(truth.is_real for truth in self.truths.values()) else "labels"

    def in_sentences(self, name: str) -> str:
        """What sentences call a property or a check. Tables keep its `name`, which speaks of labels or classes."""
        return _FOR_REAL_RESPONSES.get(name, name) if self.responses == "responses" else name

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
