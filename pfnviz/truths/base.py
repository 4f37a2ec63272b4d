"""What every truth shares: its features, and how data sets are drawn from it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np

from pfnviz.arrays import Floats, Responses
from pfnviz.engine.keys import ADDED
from pfnviz.engine.seeds import stream
from pfnviz.errors import one_of, whole_number
from pfnviz.truths.responses import OF_LABELS, REAL, Scale, check_noise, responses

FEATURES = ("gaussian", "bounded")
HALF_WIDTH = 3**0.5  # of the cube on which bounded features are uniform; it gives them variance 1
_MAX_D = 1000
_PROFILE_POINTS = 500
_SCALE_POINTS = 2000


@dataclass(frozen=True, kw_only=True)
class TruthModel(ABC):
    """A distribution p0 of a label Y in {0, 1} and of d features X (section 2.1).

        X ~ N(0, I), or X is uniform on [-√3, √3]^d if the features are "bounded"
        P(Y=1 | x) = p1(x) = link(index(x))

    With `noise`, Y is a real response, and the same function is its mean:

        Y = p1(x) + noise * a standard normal

    A subclass writes `index`, and `link` unless the index is the probability itself. If it also states
    its `direction` and `steepness`, `integrals` can give exact values in any dimension.
    """

    d: int = 2
    features: str = "gaussian"
    noise: float | None = field(default=None, metadata=ADDED)

    stored_version: ClassVar[int] = 1
    min_d: ClassVar[int] = 1
    index_label: ClassVar[str] = "true P(Y=1 | x)"

    def __post_init__(self) -> None:
        whole_number("d", self.d, self.min_d, _MAX_D)
        check_noise(self.noise)
        if not self.has_own_features:
            one_of("features", self.features, FEATURES)

    @property
    def class_count(self) -> int:
        """How many classes Y has. Only a user's truth can have more than two, and a real response has none."""
        return 2 if self.noise is None else REAL

    @property
    def is_real(self) -> bool:
        """Whether Y is a real response, and not a label."""
        return self.noise is not None

    @property
    def mean_label(self) -> str:
        """What an axis calls `p1`."""
        return "mean of Y" if self.is_real else "P(Y=1 | x)"

    @cached_property
    def scale(self) -> Scale:
        """Where Y lies, and how much it varies. For a real response, that is measured on fixed rows."""
        if self.noise is None:
            return OF_LABELS
        x = self.draw_features(stream(0, "response scale"), _SCALE_POINTS)
        return Scale.of_real(self.p1(x), self.noise)

    @property
    def has_own_features(self) -> bool:
        """Whether the features come from a user's rows or sampler, so that their density and range are unknown."""
        return False

    @abstractmethod
    def index(self, x: Floats) -> Floats:
        """Return the number [...] that decides p1 at each x [..., d]. Figures draw against it in any dimension."""

    def link(self, index: Floats) -> Floats:
        """Return P(Y=1) at each index."""
        return index

    def p1(self, x: Floats) -> Floats:
        """Return the mean of Y [...] for x [..., d], which for labels 0 and 1 is P(Y=1 | x)."""
        return self.link(self.index(x))

    def scored(self, x: Floats) -> Floats:
        """Return what a prediction at x [..., d] is compared with.

        That is the mean of Y [...]. For more than two classes, it is the probability of each, [..., classes].
        """
        return self.p1(x)

    def profile(self, low: float, high: float) -> tuple[Floats, Floats]:
        """Return evenly spaced indices from `low` to `high`, and P(Y=1) at each."""
        index = np.linspace(low, high, _PROFILE_POINTS)
        return index, self.link(index)

    @property
    def direction(self) -> Floats | None:
        """The unit vector [d] along which p1 varies, or None if p1 varies in several directions."""
        return None

    @property
    def steepness(self) -> float:
        """About how many radians p1 turns through per unit of distance, where it is smooth."""
        return 20.0

    @property
    def reach(self) -> float:
        """The distance from zero within which a bounded feature always lies, and a Gaussian one mostly."""
        return HALF_WIDTH if self.features == "bounded" else 3.0

    def log_density(self, x: Floats) -> Floats:
        """Return the log density [...] of the features at x [..., d]."""
        if self.features == "bounded":
            inside_cube = (np.abs(x) <= HALF_WIDTH).all(-1)
            return np.where(inside_cube, -self.d * np.log(2 * HALF_WIDTH), -np.inf)
        return -((x**2).sum(-1) + self.d * np.log(2 * np.pi)) / 2

    def draw_features(self, rng: np.random.Generator, n: int) -> Floats:
        """Draw features [n, d]. They are filled row by row, so that fewer rows are a prefix of more."""
        if self.features == "bounded":
            return rng.uniform(-HALF_WIDTH, HALF_WIDTH, (n, self.d))
        return rng.standard_normal((n, self.d))

    def datasets(self, seed: int, indices: Iterable[int], n: int) -> tuple[Floats, Responses]:
        """Draw the data sets with these B indices, and return their features [B, n, d] and responses [B, n].

        Data set r depends on (seed, r) alone, and its first k rows are the data set of size k.
        """
        indices = list(indices)
        x = np.stack([self.draw_features(stream(seed, "features", r), n) for r in indices])
        uniforms = np.stack([stream(seed, "labels", r).random(n) for r in indices])
        return x, self.labels(x, uniforms)

    def labels(self, x: Floats, uniforms: Floats) -> Responses:
        """Return the responses [...] at x [..., d] that these uniform random numbers [...] give."""
        return responses(self.p1(x), self.noise, uniforms)

    def stored(self, predictions: Floats) -> Floats:
        """Predictions as tasks return them. Float32 suits probabilities, but not a mean that is far from zero."""
        return predictions if self.is_real else predictions.astype(np.float32)

    def draw_test_features(self, rng: np.random.Generator, count: int) -> Floats:
        """Draw the features [count, d] of test points. A truth on a table's rows keeps some rows for this alone."""
        return self.draw_features(rng, count)

    def test_points(self, seed: int, count: int) -> Floats:
        """Draw features [count, d] that are independent of every data set, for all data sets to share."""
        return self.draw_test_features(stream(seed, "test points"), count)

    def fresh_points(self, seed: int, groups: Iterable[int], count: int) -> Floats:
        """Draw other test points for each of these G groups of data sets, as [G, count, d]."""
        points = []
        for group in groups:
            rng = stream(seed, "fresh test points", group)
            points.append(self.for_group(seed, group).draw_test_features(rng, count))
        return np.stack(points)

    def for_group(self, seed: int, group: int) -> "TruthModel":
        """The truth that draws that group's data sets. One on a table's rows keeps other test rows for each group."""
        return self
