"""A user's own truth, model and prior."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pfnviz.arrays import Floats, mesh
from pfnviz.bayes.family import Law, is_discrete
from pfnviz.bayes.quadrature import ByQuadrature, Cells, log_sum_exp
from pfnviz.engine.keys import outline
from pfnviz.errors import InputError

_PRIOR_CELLS = {1: (8, 64, 512, 4096, 32_768, 65_536), 2: (8, 16, 64, 128)}  # along each axis, by parameters
_SETTLED = 1e-6  # the two finest rules must agree this well on the prior's log mass
_ROUGHLY = 1e-2  # a rule that comes this close to that log mass has missed no part of the prior
_QUANTILES = 4000  # of the truth, at which the model's mass is checked
_LARGEST_LOG_MASS = 0.02  # a density's is at most 0, and this allows for the error of the check


class _PriorIntegral(NamedTuple):
    log_mass: float  # of the user's prior, which need not be normalized
    first_cells: int  # the fewest cells along each axis that see all of that mass


@dataclass(frozen=True, eq=False)
class Triple(ByQuadrature):
    """A model of one or two parameters, with its truth and prior.

    `log_density(x, w)`, or `log_density(x, a, b)`, is log p(x | w) and must broadcast. `truth` is a frozen
    univariate scipy.stats distribution. `bounds` is (low, high), or one such pair for each parameter.
    `log_prior(w)` need not be normalized, and is uniform by default. Results are stored only under a
    `cache_key`, and are rechecked before they are used.
    """

    log_density: Callable[..., ArrayLike]
    _: KW_ONLY
    truth: Law
    bounds: ArrayLike
    log_prior: Callable[..., ArrayLike] | None = None
    cache_key: str | None = None

    stored_name = "bayes.custom.Triple"

    def __post_init__(self) -> None:
        self._check_truth()
        self._check_mass()
        self.log_prior_density(self.grid[::50])  # a bad prior is refused here, and not in the middle of a study

    def __str__(self) -> str:
        return self.title

    @property
    def identity(self) -> object:
        if not self.cache_key:
            return None
        truth = (self.truth.dist.name, str(self.truth.args), str(self.truth.kwds))
        functions = (outline(self.log_density), outline(self.log_prior))
        return (self.cache_key, truth, self.box, functions)

    @property
    def title(self) -> str:
        name = getattr(self.log_density, "__name__", "")
        return name if name.isidentifier() else "Your model"

    @property
    def laws(self) -> list[Law]:
        return [self.truth]

    @cached_property
    def box(self) -> Floats:
        message = f"bounds must be a finite (low, high) for each of one or two parameters, not {self.bounds!r}."
        try:
            box = np.atleast_2d(np.array(self.bounds, dtype=float)).T
        except (TypeError, ValueError):
            raise InputError(message) from None
        if box.shape not in ((2, 1), (2, 2)):
            raise InputError(message)
        low, high = box
        if not (np.isfinite(box).all() and (low < high).all()):
            raise InputError(message)
        return box

    def log_likelihood(self, x: Floats, w: Floats) -> Floats:
        return _call_checked("log_density", self.log_density, x, *w.T, shape=(len(x), len(w)))

    def log_prior_density(self, w: Floats) -> Floats:
        if self.log_prior is None:
            return super().log_prior_density(w)
        return self._unnormalized_log_prior(w) - self._prior_integral.log_mass

    @property
    def first_cells(self) -> int:
        if self.log_prior is None:
            return super().first_cells
        return self._prior_integral.first_cells

    def _check_truth(self) -> None:
        if not (hasattr(self.truth, "dist") and hasattr(self.truth, "ppf")):
            raise InputError(
                f"truth must be a frozen distribution, such as scipy.stats.norm(0, 1); not {self.truth!r}."
            )
        median = self.truth.median()
        if np.ndim(median) > 0 or not np.isfinite(median):
            raise InputError("truth must be one univariate distribution with valid parameters.")

    def _check_mass(self) -> None:
        """Refuse a model whose mass on the truth's support exceeds 1, at a parameter that fits well."""
        x = self.truth.ppf((np.arange(_QUANTILES)[:, None] + 0.5) / _QUANTILES)
        candidates = self.grid[::3]
        percentiles = x[20::40]
        best = candidates[self.total_log_likelihood(percentiles, candidates).argmax()]
        log_mass = self._log_model_mass(x, best[None])
        if log_mass > _LARGEST_LOG_MASS:
            raise InputError(
                f"log_density is not the log of a density: at w = {best.round(3).tolist()} its mass is at least "
                f"exp({log_mass:.2g}). Keep its constants, and use a log pmf if the truth is discrete."
            )

    def _log_model_mass(self, quantiles: Floats, w: Floats) -> float:
        """The mass is the sum of p(x | w) over a discrete truth's values, or else the truth's mean of p / q."""
        if is_discrete(self.truth):
            values = np.unique(quantiles)[:, None]
            return float(log_sum_exp(self.log_likelihood(values, w)[:, 0]))
        log_weights = -self.log_truth(quantiles) - np.log(len(quantiles))
        return float(log_sum_exp(self.log_likelihood(quantiles, w)[:, 0] + log_weights))

    def _unnormalized_log_prior(self, w: Floats) -> Floats:
        assert self.log_prior is not None
        return _call_checked("log_prior", self.log_prior, *w.T, shape=(len(w),))

    @cached_property
    def _prior_integral(self) -> _PriorIntegral:
        """The prior is integrated by ever finer rules, so that a posterior's first cells miss no narrow peak."""
        *coarser_cells, finest_cells = _PRIOR_CELLS[self.parameter_count]
        log_masses = [self._log_prior_mass(cells) for cells in coarser_cells]
        finest = self._log_prior_mass(finest_cells)
        if abs(log_masses[-1] - finest) < _SETTLED:
            for cells, log_mass in zip(coarser_cells, log_masses, strict=True):
                if abs(log_mass - finest) < _ROUGHLY:
                    return _PriorIntegral(finest, cells)
        raise InputError(
            "The prior cannot be integrated accurately: it has a very narrow peak, or is infinite at a bound. Narrow "
            "the bounds, or write the model in a parameter in which the prior is smooth."
        )

    def _log_prior_mass(self, cells: int) -> float:
        corners = mesh([np.arange(cells) / cells] * self.parameter_count)
        shares, log_weights = Cells(corners, side=1 / cells).rule()
        log_prior = self._unnormalized_log_prior(self.from_unit_cube(shares))
        return float(log_sum_exp(log_prior + log_weights) + self.log_volume)


def _call_checked(name: str, function: Callable[..., ArrayLike], *arguments: Floats, shape: tuple[int, ...]) -> Floats:
    """The finite values of a user's function, broadcast to `shape`. The function gets copies, which it may change."""
    copies = [np.copy(argument) for argument in arguments]
    try:
        values = np.broadcast_to(np.asarray(function(*copies), dtype=float), shape)
    except Exception as error:
        shapes = ", ".join(str(argument.shape) for argument in arguments)
        raise InputError(f"{name} must broadcast arrays of shapes {shapes}, but: {error!r}") from error
    finite = np.isfinite(values)
    if not finite.all():
        raise InputError(
            f"{name} returned {values[~finite][0]}. It must be finite for every value that the truth can "
            "give, and every parameter inside the bounds. Work in logs, or narrow the bounds."
        )
    return values
