"""Calling, checking and recognizing a user's function of the attention scores. Importing this loads torch.

f(scores [B, heads, t, n], rows [B, t, d], context [B, n, d]) -> the scores that go into the softmax
"""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from pfnviz.engine.keys import key
from pfnviz.engine.seeds import stream
from pfnviz.errors import InputError
from pfnviz.networks import outlines, own_module, trials
from pfnviz.networks.settings import Architecture

Scores = Callable[[Tensor, Tensor, Tensor], Tensor]

_INTERFACE = "f(scores[B, heads, t, n], rows[B, t, d], context[B, n, d])"
_TRIAL_SIZES = (1, 30, 300)
_TRIAL_DATASETS = 3
_TRIAL_TOKENS = 5


def name_of(function: Scores) -> str:
    if isinstance(function, partial):
        return name_of(function.func)
    name = getattr(function, "__name__", type(function).__name__)
    return "a lambda" if name == "<lambda>" else name


def altered(function: Scores, scores: Tensor, rows: Tensor, context: Tensor) -> Tensor:
    """What `function` makes of the scores, if a softmax can take it."""
    try:
        answer = function(scores, rows, context)
    except Exception as error:
        shapes = f"scores {tuple(scores.shape)}, rows {tuple(rows.shape)} and context {tuple(context.shape)}"
        raise _refusal(function, f"failed on {shapes}: {error!r}. It is called as {_INTERFACE}.") from error
    if not isinstance(answer, Tensor) or not answer.is_floating_point():
        kind = answer.dtype if isinstance(answer, Tensor) else type(answer).__name__
        raise _refusal(function, f"returned {kind}. Return the new scores, as a tensor of floats.")
    if answer.shape != scores.shape:
        raise _refusal(
            function,
            f"returned shape {tuple(answer.shape)}. Return that of the scores, [B, heads, t, n] = "
            f"{tuple(scores.shape)}. A term of shape [B, t, n] needs an axis for the heads: term[:, None].",
        )
    # Scores that were not finite beforehand are the fault of a diverged training, which has a message of its own.
    if not answer.amax(-1).isfinite().all() and (answer is scores or scores.isfinite().all()):
        raise _refusal(
            function,
            f"returned NaN, +inf, or -inf for every row, with n = {context.shape[1]}. A softmax needs at least one "
            "finite score for each token. Note that log(n) and a spread are 0 for a single row.",
        )
    return answer.to(scores.dtype)


@torch.no_grad()
def check(function: object, architecture: Architecture) -> None:
    """Raise an `InputError` unless `function` gives scores, and gives each token's from that token alone."""
    if isinstance(function, type):
        raise InputError(f"scores={function.__name__} is a class. Pass an instance: scores={function.__name__}().")
    if not callable(function):
        raise InputError(f"scores must be a function or a torch module {_INTERFACE}, not {function!r}.")
    copy = _for_trials(function)
    for n in _TRIAL_SIZES:
        scores, rows, context = _trial(architecture, n)
        answer = altered(copy, scores.clone(), rows, context)
        if not all(map(torch.equal, (rows, context), _trial(architecture, n)[1:])):
            raise _refusal(function, "changes rows or context in place, and later layers need them. Work on a copy.")
        if _differ(answer, altered(copy, scores.clone(), rows, context)):
            raise _refusal(
                function, "gives other scores each time. For noise in training, use a module that holds an nn.Dropout."
            )
        if _differ(answer[-1:], altered(copy, scores[-1:].clone(), rows[-1:], context[-1:])):
            raise _refusal(function, "mixes the data sets of a batch. Take no mean or sum over the first axis.")
        if _differ(answer[:, :, -2:], altered(copy, scores[:, :, -2:].clone(), rows[:, -2:], context)):
            raise _refusal(
                function,
                "lets a token's scores depend on the other tokens, so one query would change the answer to another. "
                "Take no mean or sum over the axis t, and take n from context.shape[1].",
            )


@torch.no_grad()
def trial_weights(function: Scores, architecture: Architecture) -> Tensor:
    """The log weights that `function` leads to on inputs that are always the same, as one vector."""
    copy = _for_trials(function)
    answers = [altered(copy, *_trial(architecture, n)) for n in _TRIAL_SIZES]
    return torch.cat([_log_weights(answer).flatten() for answer in answers])


def digest(function: Scores, architecture: Architecture) -> str | None:
    """A hash of the function's code, of all that it reads, and of what it does in the trial."""
    return key([outlines.outline(function), (trial_weights(function, architecture) * 1e4).round().long().numpy()])


def _for_trials(function: Scores) -> Scores:
    """A module is tried as a copy in evaluation mode, so that a trial leaves no trace on it."""
    return own_module.frozen_copy(function).cpu().float() if isinstance(function, nn.Module) else function


def _trial(architecture: Architecture, n: int) -> tuple[Tensor, Tensor, Tensor]:
    rng = stream(0, "scores trial", n)
    scores = rng.normal(size=(_TRIAL_DATASETS, architecture.heads, _TRIAL_TOKENS, n))
    rows = rng.normal(size=(_TRIAL_DATASETS, _TRIAL_TOKENS, architecture.features))
    context = rng.normal(size=(_TRIAL_DATASETS, n, architecture.features))
    return torch.tensor(scores).float(), torch.tensor(rows).float(), torch.tensor(context).float()


def _log_weights(scores: Tensor) -> Tensor:
    return scores.log_softmax(-1).clamp_min(-30)  # a weight below this is as good as none


def _differ(first: Tensor, second: Tensor) -> bool:
    return trials.differ(first.softmax(-1), second.softmax(-1))


def _refusal(function: Scores, fault: str) -> InputError:
    return InputError(f"The function of the scores, {name_of(function)}, {fault}")
