"""TabPFN as a predictor. The tabpfn package loads at the first prediction."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pfnviz.arrays import Floats, Integers
from pfnviz.engine.cancel import blocks
from pfnviz.errors import InputError, one_of
from pfnviz.networks import devices
from pfnviz.networks.tabpfn import package, published
from pfnviz.paths import user_path
from pfnviz.predictors.base import Context, InputLimits, Predictor
from pfnviz.specs import LOCAL

if TYPE_CHECKING:
    from pfnviz.networks.tabpfn.model import Classifier

MODES = {"default": 8, "plain": 1}  # with their numbers of estimators
_BATCH_CELLS = 32_000  # rows and queries times columns times estimators, in one call; memory grows with this
_REVISION = 1  # raise it when our code changes the predictions, so that stored ones are not reused
_FEWEST_QUERIES = 256  # in one call, however wide the table is
_SPARE_COLUMNS = 3  # the label's, and those that preprocessing adds
_GPU_BITS = {"default": 16, "plain": 32}  # by mode; a CPU always takes 32


class Speed(NamedTuple):
    """The time of one pass, as `overhead` seconds plus `factor` times `pass_work`."""

    overhead: float
    factor: float


_GUESSED_SPEEDS = {"default": Speed(0.16, 16), "plain": Speed(0.01, 1)}  # of v2 on one core
MEASURED_SPEEDS: dict["TabPfn", Speed] = {}  # on this computer; see tabpfn_speed.py


def pass_work(n: int, m: int, d: int) -> float:
    """How a pass's time grows. It is about the seconds that v2 takes in the plain mode on one core."""
    return (n + m) * (d + _SPARE_COLUMNS) * (1e-4 + n * 8e-8)


@dataclass(frozen=True)
class TabPfn(Predictor):
    """The network that the paper studies (section 6.5): published weights of that `version`, or the file `checkpoint`.

        q(y | x, D) = mean over the estimators e of softmax(f(x_e, D_e) / temperature)_y

    f is one forward pass, and each estimator has its own preprocessing of the rows [n, d] and the queries [m, d].
    The answer is [m, classes] for each data set, with probability 0 for a class that the rows lack.

    The default `mode` has the package's own settings, in 32 bits on a CPU and in 16 on a GPU. The plain mode is one
    forward pass: one estimator, no preprocessing or fingerprint, temperature 1, and always 32 bits.

    A GPU gives other numbers in both modes. So the predictor keeps to the kind of device that it began on, and that
    is in its key.

    The predictor can be named without its weights. It raises `Unavailable` when it is used without them.
    """

    version: str = "v2"
    mode: str = "default"
    checkpoint: str | None = field(default=None, metadata=LOCAL)

    stored_name = "predictors.tabpfn.TabPfn"

    def __post_init__(self) -> None:
        one_of("version", self.version, published.RELEASES)
        one_of("mode", self.mode, MODES)
        if not isinstance(self.checkpoint, str | None):
            raise InputError(f'checkpoint must be a path in quotes, as in "my.ckpt"; not {self.checkpoint!r}.')

    @property
    def file(self) -> Path:
        """The file of weights. On a cluster, each worker finds its own."""
        path = user_path(self.checkpoint) if self.checkpoint else published.path(self.version)
        if path.is_file():
            return path
        if self.checkpoint:
            raise InputError(f"There is no checkpoint {path}.")
        raise published.missing(self.version)

    @cached_property
    def provenance(self) -> dict[str, str]:
        """The weights, the package and the precision as they were first seen. Workers get this with the predictor."""
        facts = self._installed()
        if devices.is_gpu():
            facts["precision"] = f"{_GPU_BITS[self.mode]} bits on a GPU"
        return facts

    def _installed(self) -> dict[str, str]:
        package_version = package.version()
        return {"checkpoint": published.digest(self.file), "mode": self.mode, "tabpfn": package_version}

    @property
    def identity(self) -> object:
        return _REVISION, *self.provenance.values()

    @property
    def stored_version(self) -> str:  # type: ignore[override]
        """The publisher's version. For a change of ours, raise `_REVISION`."""
        return self.version

    @property
    def _name(self) -> str:
        return f"{Path(self.checkpoint).stem} in tabpfn {self.version}" if self.checkpoint else f"TabPFN {self.version}"

    @property
    def title(self) -> str:
        return self._name if self.mode == "default" else f"{self._name}, {self.mode}"

    @property
    def phrase(self) -> str:
        return self._name if self.mode == "default" else f"{self._name} in its {self.mode} mode"

    @property
    def attribution(self) -> str:
        return published.ATTRIBUTION

    @property
    def symmetric(self) -> bool:
        return self.mode == "plain"

    @property
    def limits(self) -> InputLimits:
        return InputLimits(features=500, classes=10)

    def check(self, *, d: int, classes: int = 2) -> None:
        super().check(d=d, classes=classes)
        _ = self.provenance  # this fails if the package or the weights are missing

    def seconds(self, n: int, m: int, d: int) -> float:
        speed = MEASURED_SPEEDS.get(self, _GUESSED_SPEEDS[self.mode])
        return speed.overhead + speed.factor * pass_work(n, m, d)

    def _classifier(self) -> "Classifier":
        try:
            from pfnviz.networks.tabpfn.model import Classifier
        except ImportError as error:
            raise package.incompatible(error) from error

        if not self._installed().items() <= self.provenance.items():
            raise InputError(f"{self.file.name} or the tabpfn package is not the one that this study began with.")
        digest = self.provenance["checkpoint"]
        began_on_gpu = "precision" in self.provenance
        if not began_on_gpu:  # even on a worker that has one
            return Classifier(self.file, digest, self.mode, bits=32, device="cpu")
        device = devices.chosen()
        if device == "cpu":
            raise InputError(
                "This study began on a GPU, and cannot go on with a CPU, where TabPFN gives other numbers. "
                "Give every worker a GPU, or start it again with the device cpu."
            )
        return Classifier(self.file, digest, self.mode, bits=_GPU_BITS[self.mode], device=device)

    def predict(self, context: Context, query: Floats) -> Floats:
        """The package needs two classes and a column that varies. Without them, this gives the label frequencies."""
        self.check(d=context.d, classes=context.classes)
        probabilities = context.uniform(query)
        if context.n == 0 or not query.size:
            return probabilities
        label_shares = context.one_hot().mean(1)  # [B, classes]
        probabilities[:] = label_shares[:, None]
        most_rows = _BATCH_CELLS // ((context.d + _SPARE_COLUMNS) * MODES[self.mode])
        most_queries = max(_FEWEST_QUERIES, context.n, most_rows - context.n)  # each call reads all n rows again
        for block in blocks(query.shape[1], 1, most_queries):
            queries = np.arange(block.start, block.stop)
            for datasets, classes in _batches(context, label_shares, len(queries), most_rows):
                answer = self._classifier().predict(context.x[datasets], context.y[datasets], query[datasets, block])
                probabilities[np.ix_(datasets, queries, classes)] = answer
        return probabilities

    def attention(self, context: Context, query: Floats) -> Floats | None:
        """Only the plain mode has a single set of attention weights."""
        if self.mode != "plain":
            return None
        found = []
        for x, y, points in zip(context.x, context.y, query, strict=True):
            weights = self._classifier().attention(x, y, points)
            if weights is None:
                return None
            found.append(weights)
        return np.array(found)


def _batches(context: Context, label_shares: Floats, m: int, most_rows: int) -> Iterator[tuple[Integers, Integers]]:
    """The indices of data sets that the package can take in one call, with the classes that all of them hold."""
    has_two_classes = label_shares.max(1) < 1
    has_varying_column = np.ptp(context.x, axis=1).any(1)
    usable = has_two_classes & has_varying_column
    present = label_shares > 0  # [B, classes]
    for pattern in np.unique(present[usable], axis=0):
        datasets = np.flatnonzero(usable & (present == pattern).all(1))
        for block in blocks(len(datasets), context.n + m, most_rows):
            yield datasets[block], np.flatnonzero(pattern)
