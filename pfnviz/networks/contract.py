"""Checking a user's module by what it does. Importing this loads torch.

Some faults raise no error and give wrong numbers. Trial passes find them. Every pass runs on a copy, with generators
of its own, so the check changes neither the module nor any random state.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress

import torch
from torch import Tensor, nn

from pfnviz.errors import InputError
from pfnviz.networks import own_module, reading, trials
from pfnviz.networks.trials import Trial

_SLIGHT_SHAKE = 0.1  # enough to open a path that weights of zero keep shut before training
_SHAKES = (0.3, 3.0, 30.0) * 12  # so many, as each large one may leave a logit's sign as it was, with chance 1/2
_ROUNDING = 1e-5  # of a probability
_REAL_RESPONSES = (-50.0, 50.0)  # in place of a trial's labels


class ReturnsMeans(InputError):
    """The module returns the mean of Y. For labels that is no logit, but for real responses it is right."""


@torch.no_grad()
def check(module: nn.Module, shapes: Iterable[tuple[int, int]], *, is_real: bool = False) -> bool:
    """Raise an `InputError` if the module breaks the contract, on the first of the `shapes` (n, d) that it takes.

    Return whether it took one. If it did not, nothing has been checked. If the response `is_real`, the output
    need not be a logit.
    """
    copy = own_module.frozen_copy(module)
    try:
        trial = _first_that_runs(module, copy, shapes)
        if trial is None:
            return False
        _check_weights_are_complete(module, copy)
        reading.check_nothing_is_hidden(module, copy, trial)
    except reading.ReadsOriginal as found:
        raise InputError(
            f"A copy of {type(module).__name__} still reads {found} of the original, so its answers would change "
            "when the original is trained. A lambda or an inner function that uses self does that. Make it a method."
        ) from None
    _check_datasets_stay_apart(copy, trial)
    if not is_real:
        _check_returns_logits(copy, trial)
    return True


def _first_that_runs(module: nn.Module, copy: nn.Module, shapes: Iterable[tuple[int, int]]) -> Trial | None:
    for n, d in shapes:
        trial = Trial.draw(n, d)
        with suppress(InputError), reading.Reading(module):
            trials.logits(copy, trial)
            return trial
    return None


def _check_weights_are_complete(module: nn.Module, used_copy: nn.Module) -> None:
    """After one pass, the copy must have the parameters that the module lists, and values for all of them."""
    name = type(module).__name__
    listed = dict(module.named_parameters())
    for field, parameter in used_copy.named_parameters():
        if field not in listed:
            raise InputError(
                f"{name} makes its parameter {field} during a pass, too late to be trained or kept. "
                "Make it in __init__, or call the module once first."
            )
        if nn.parameter.is_lazy(parameter):
            raise InputError(f"{name} never calls the lazy layer of {field}, which thus gets no weights. Remove it.")


def _check_datasets_stay_apart(module: nn.Module, trial: Trial) -> None:
    for shake in (0.0, _SLIGHT_SHAKE):
        mixes = False
        with suppress(InputError):  # a module need not run with other weights, or on other data
            mixes = _mixes(_shaken(module, shake), trial)
        if mixes:
            raise InputError(
                f"{type(module).__name__} mixes the data sets of a batch: its answer for one depends on the others, "
                "or on its place among them. The first axis of x, y and query runs over the data sets. Give attention "
                "and recurrent layers batch_first=True, and take no mean, softmax or normalization over that axis."
            )


def _mixes(module: nn.Module, trial: Trial) -> bool:
    """Whether the logits of a data set change when the others are replaced, or when the data sets change places."""

    def fresh_logits(arguments: Trial) -> Tensor:
        return trials.logits(own_module.frozen_copy(module), arguments)  # a pass may leave traces on a module

    before = fresh_logits(trial)
    if trials.differ(before, fresh_logits(trial)):
        return False  # its randomness takes no seed, so no change can be laid to the other data sets

    _, n, d = trial.x.shape
    other = Trial.draw(n, d, index=1)
    for place in (0, -1):  # a recurrent layer looks only one way
        replaced = Trial(2 * other.x + 1, torch.full_like(other.y, place == 0), 2 * other.query + 1)
        for new, old in zip(replaced, trial, strict=True):
            new[place] = old[place]
        if trials.differ(before[place], fresh_logits(replaced)[place]):
            return True

    copy = own_module.frozen_copy(module)
    is_random = not torch.equal(trials.logits(copy, trial, seed=1), trials.logits(copy, trial, seed=2))
    if is_random:
        return False  # each place in the batch gets noise of its own
    rotated = Trial(*(each.roll(1, dims=0) for each in trial))
    return trials.differ(before.roll(1, dims=0), fresh_logits(rotated))


def _check_returns_logits(module: nn.Module, trial: Trial) -> None:
    """Refuse outputs that fall on both sides of an even chance, but never leave [0, 1] or never rise above 0.

    An untrained module's logits may well lie in such a range. Other weights take them out of it, and cannot do
    that to a probability or its logarithm.
    """
    lowest = math.inf
    highest = -math.inf
    for output in _outputs_under_other_weights(module, trial):
        if output.ndim > 2:  # it predicts a real response, and is refused if it is ever given labels
            return
        for value in output[~output.isnan()].tolist():
            lowest = min(lowest, value)
            highest = max(highest, value)
        if highest > 1 + _ROUNDING or (lowest < -_ROUNDING and highest > _ROUNDING):
            return
    name = type(module).__name__
    if lowest < 0.5 < highest:
        refusal = ReturnsMeans if _follows_real_responses(module, trial) else InputError
        raise refusal(
            f"{name} returns probabilities: its outputs stay between 0 and 1, whatever its weights and the labels. "
            "Return the logit of Y=1. Leave out the last sigmoid or softmax, or return torch.logit(p, eps=1e-6)."
        )
    if lowest < math.log(0.5) < highest <= _ROUNDING:
        raise InputError(
            f"{name} returns log-probabilities: its outputs are never positive, whatever its weights and the labels. "
            "Return the logit of Y=1, which is log P(Y=1) - log P(Y=0). Leave out the last logsigmoid."
        )


def _follows_real_responses(module: nn.Module, trial: Trial) -> bool:
    """Whether the outputs leave [0, 1] when the responses do, as those of a weighted mean of the responses will."""
    low, high = _REAL_RESPONSES
    with suppress(InputError):  # a module for labels need not run on anything else
        output = trials.logits(own_module.frozen_copy(module), trial._replace(y=low + (high - low) * trial.y))
        return bool(output.min() < 0 and output.max() > 1)
    return False


def _outputs_under_other_weights(module: nn.Module, trial: Trial) -> Iterator[Tensor]:
    for seed, shake in enumerate((0.0, *_SHAKES)):
        with suppress(InputError):  # a module need not run with other weights
            yield trials.logits(_shaken(module, shake, seed), trial)


def _shaken(module: nn.Module, size: float, seed: int = 0) -> nn.Module:
    """A copy in which normal noise with standard deviation `size` has been added to every weight."""
    copy = own_module.frozen_copy(module)
    generator = torch.Generator().manual_seed(seed)
    for parameter in copy.parameters():
        if size and parameter.is_floating_point():
            noise = torch.randn(parameter.shape, generator=generator)
            parameter.add_(size * noise.to(parameter))
    return copy
