"""A user's torch module as a predictor."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy.special import expit

from pfnviz.arrays import Floats
from pfnviz.engine.cancel import blocks
from pfnviz.errors import InputError, whole_number
from pfnviz.networks import devices
from pfnviz.predictors.base import Context, InputLimits, Predictor
from pfnviz.predictors.describing import describe
from pfnviz.stats.normal import Normal

if TYPE_CHECKING:
    from torch import Tensor

_BATCH_PAIRS = 2_000_000  # of a row with a row or a query, in one pass; plain attention holds a number for each
_QUERY_ROWS = 1024  # the most queries in one pass
_TRIED_FEATURES = range(1, 33)  # for the check of a module that comes without `features`


@dataclass(frozen=True, eq=False, repr=False)
class Network(Predictor):
    """A predictor from a module whose `forward(x[B, n, d], y[B, n], query[B, m, d])` returns the logits of Y=1, [B, m].

        q(1 | x, D) = 1 / (1 + exp(-logit))

    On real responses, the module returns the mean of Y as [B, m], or a normal distribution as [B, m, 2], which holds
    its mean and the log of its standard deviation.

    It keeps a copy of the module as it is now, in evaluation mode. All three arguments are tensors of the type of
    the module's weights. If the module has `attention(x, y, query)`, that returns [B, layers, heads, m, n].

    The module is refused if it mixes the data sets of a batch, returns probabilities, or reads weights that are not
    its own. One that takes none of the small data sets of that check is checked on the first data that it gets.

    `features` is the number of columns that the module takes, if that is fixed. Narrower data then get zero
    columns. `name` stands in legends. Results are stored only under a `cache_key`, and are rechecked before they
    are used.
    """

    module: Any
    _: KW_ONLY
    features: int | None = None
    name: str | None = None
    cache_key: str | None = None

    __module__ = "pfnviz"  # the name in a pickle, which also holds the attributes under their names
    stored_name = "predictors.network.Network"
    _awaits_check = False  # what holds in a pickle that lacks the attribute
    _trial_weights = ()  # likewise
    _is_real = None  # whether it is for real responses or for labels, if that is known
    _why_no_labels = ""

    def __post_init__(self) -> None:
        from pfnviz.networks import alterable, own_module, trials

        if self.features is not None:
            whole_number("features", self.features, 1)
        module = own_module.as_module(self.module)
        object.__setattr__(self, "features", alterable.features_for(module, self.features))
        own_module.check_has_weights(module)
        widths = [self.features] if self.features else _TRIED_FEATURES
        is_checked = self._check_contract(module, [(trials.ROWS, d) for d in widths])
        frozen = own_module.frozen_copy(module).cpu()
        object.__setattr__(self, "module", frozen)
        object.__setattr__(self, "_awaits_check", not is_checked)
        object.__setattr__(self, "_description", describe(frozen))
        object.__setattr__(self, "_trial_weights", alterable.trial_weights(frozen))

    @classmethod
    def trained(cls, module: Any, *, features: int, is_real: bool) -> Self:
        """A module that was pre-trained on that kind of response, and takes no other."""
        network = object.__new__(cls)
        object.__setattr__(network, "_is_real", is_real)  # first, as the check of the module depends on it
        cls.__init__(network, module, features=features)
        return network

    def with_cache_key(self, cache_key: str) -> Self:
        """The same predictor, with all that is known about its module."""
        keyed = copy(self)
        object.__setattr__(keyed, "cache_key", cache_key)
        return keyed

    def _check_contract(self, module: Any, shapes: Iterable[tuple[int, int]]) -> bool:
        """As `contract.check`. A module that returns means is kept, for real responses alone."""
        from pfnviz.networks import contract

        try:
            return contract.check(module, shapes, is_real=bool(self._is_real))
        except contract.ReturnsMeans as refusal:
            if self._is_real is not None:
                raise
            object.__setattr__(self, "_is_real", True)
            object.__setattr__(self, "_why_no_labels", str(refusal))
            return True

    @property
    def _way_to_labels(self) -> str:
        return self._why_no_labels or super()._way_to_labels

    def __repr__(self) -> str:
        return self.title

    @property
    def title(self) -> str:
        from pfnviz.networks.alterable import Transformer

        own_name = self.module.title if isinstance(self.module, Transformer) else type(self.module).__name__
        return str(self.name or own_name)

    @property
    def provenance(self) -> dict[str, str]:
        return vars(self)["_description"]

    @property
    def identity(self) -> tuple[object, ...] | None:
        if self.cache_key is None:
            return None
        return self.cache_key, list(self.provenance.values()), self.features

    @property
    def limits(self) -> InputLimits:
        from pfnviz.networks.alterable import Transformer

        is_real = self.module.is_real if isinstance(self.module, Transformer) else self._is_real
        return InputLimits(features=self.features, classes=2, takes_labels=not is_real, takes_real=is_real is not False)

    @property
    def symmetric(self) -> bool:
        return False

    def seconds(self, n: int, m: int, d: int) -> float:
        return 1e-3 + (n + m) * (5e-6 + n * 1e-8)  # a guess

    def predict(self, context: Context, query: Floats) -> Floats:
        self.check(d=context.d, classes=context.classes)
        if context.n == 0 or context.classes == 1:
            return context.uniform(query)
        outputs = self._outputs(context, query)
        if context.is_real:
            return outputs[..., :1]
        logits = outputs[..., 0]
        return np.stack([expit(-logits), expit(logits)], axis=-1)

    @property
    def has_distribution(self) -> bool:
        """It may have one. Only a pass shows whether the module returns more than means."""
        return self.limits.takes_real

    def distribution(self, context: Context, query: Floats) -> Normal:
        self.check(d=context.d, classes=context.classes)
        if context.n == 0:
            raise InputError(f"{self.title} needs at least one row to predict a distribution.")
        outputs = self._outputs(context, query)
        if np.isnan(outputs[..., 1]).any():
            raise InputError(f"{self.title} returns only means. Return the log standard deviations too, as [B, m, 2].")
        return Normal.from_output(outputs)

    def _outputs(self, context: Context, query: Floats) -> Floats:
        """As [B, m, 2]: the logits or the means, and then the log standard deviations, or NaN if there are none."""
        import torch

        from pfnviz.networks import own_module

        self._check_scores_are_unchanged()
        call = own_module.real_output if context.is_real else own_module.logits
        m = query.shape[1]
        outputs = np.full((len(query), m, 2), np.nan)
        for datasets in blocks(len(query), context.n * (context.n + min(m, _QUERY_ROWS)), _BATCH_PAIRS):
            for block in blocks(m, 1, _QUERY_ROWS):
                with torch.no_grad():
                    output = call(self.module, *self._tensors(context.select(datasets), query[datasets, block]))
                values = np.atleast_3d(output.detach().double().cpu().numpy())
                if np.isnan(values).any() or (context.is_real and np.isinf(values).any()):
                    found, wanted = ("NaN or infinity", "numbers") if context.is_real else ("NaN", "logits")
                    raise InputError(
                        f"{self.title} returned {found} on a data set of {context.n} rows. Return finite {wanted}."
                    )
                outputs[datasets, block, : values.shape[-1]] = values
        return outputs

    def attention(self, context: Context, query: Floats) -> Floats | None:
        import torch

        from pfnviz.networks import own_module

        self._check_scores_are_unchanged()
        found = []
        for datasets in blocks(len(query), context.n * (context.n + query.shape[1]), _BATCH_PAIRS):
            with torch.no_grad():
                weights = own_module.attention(self.module, *self._tensors(context.select(datasets), query[datasets]))
            if weights is None:
                return None
            found.append(weights.detach().float().cpu().numpy())
        return np.concatenate(found)

    def write_weights(self, path: Path, training: Mapping[str, Any]) -> None:
        """Write the weights to a new file, with the settings of their `training`."""
        from pfnviz.networks import alterable, own_module

        if isinstance(self.module, alterable.Transformer):
            self.module.write_weights(path, training)
        else:
            own_module.save(path, self.module, training)

    def _check_scores_are_unchanged(self) -> None:
        """A module is copied, but a `Transformer`'s function of the scores goes on reading the user's variables."""
        from pfnviz.networks import alterable, trials

        if self._trial_weights and any(map(trials.differ, self._trial_weights, alterable.trial_weights(self.module))):
            raise InputError(
                f"{self.title} no longer has the scores that it was made with: its function reads a variable that has "
                "changed since, such as that of a loop. Bind the value, as in functools.partial(f, strength=strength)."
            )

    def _tensors(self, context: Context, query: Floats) -> "tuple[Tensor, Tensor, Tensor]":
        """The module's three arguments. They and the module go to the chosen device."""
        import torch

        from pfnviz.networks import trials

        device = devices.chosen()
        self.module.to(device)
        if self._awaits_check:
            d = self.features or context.d
            is_checked = self._check_contract(self.module, [(trials.ROWS, d), (context.n, d)])
            object.__setattr__(self, "_awaits_check", not is_checked)
            self._check_responses(context.classes)
        padding = ((0, 0), (0, 0), (0, (self.features or context.d) - context.d))
        x = torch.tensor(np.pad(context.x, padding), device=device)
        y = torch.tensor(context.y, device=device)
        return x, y, torch.tensor(np.pad(query, padding), device=device)
