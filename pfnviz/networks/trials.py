"""Trial passes of a user's module, on small data sets that are always the same. Importing this loads torch."""

import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from pfnviz.engine.seeds import stream
from pfnviz.networks import own_module

ROWS = 16
_QUERIES = 5
_SHARES_OF_ONES = (0.5, 0.0, 1.0)  # among the labels of each data set


class Trial(NamedTuple):
    """The arguments of one pass: a data set with mixed labels, one with zeros alone, and one with ones alone."""

    x: Tensor  # [3, n, d]
    y: Tensor  # [3, n]
    query: Tensor  # [3, m, d]

    @classmethod
    def draw(cls, n: int, d: int, index: int = 0) -> "Trial":
        rng = stream(0, "module trial", index)
        datasets = len(_SHARES_OF_ONES)
        x = rng.normal(size=(datasets, n, d))
        y = rng.random((datasets, n)) < np.array(_SHARES_OF_ONES)[:, None]
        query = rng.normal(size=(datasets, _QUERIES, d))
        return cls(torch.tensor(x), torch.tensor(y, dtype=torch.float64), torch.tensor(query))


def logits(module: nn.Module, trial: Trial, seed: int = 0) -> Tensor:
    """The module's logits [3, m], or its `real_output`.

    The pass may change the module, so give it a copy. It changes nothing else.
    """
    with ExitStack() as stack:
        stack.enter_context(seeded(module, seed))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        if "torch._dynamo" in sys.modules:  # nothing can be compiled without it, and it takes seconds to import
            stack.enter_context(torch.compiler.set_stance("force_eager"))
        return own_module.real_output(module, *(each.clone() for each in trial))


@contextmanager
def seeded(module: nn.Module, seed: int) -> Iterator[None]:
    """Seed the global generators that the module may use, those of torch, NumPy and Python, and then put them back."""
    is_on_gpu = any(parameter.is_cuda for parameter in module.parameters())
    numpy_state = np.random.get_state(legacy=False)  # noqa: NPY002
    python_state = random.getstate()
    try:
        with torch.random.fork_rng(devices=None if is_on_gpu else []):
            torch.default_generator.manual_seed(seed)
            if is_on_gpu:
                torch.cuda.manual_seed_all(seed)
            np.random.seed(seed)  # noqa: NPY002
            random.seed(seed)
            yield
    finally:
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.setstate(python_state)


def differ(first: Tensor, second: Tensor) -> bool:
    """Whether two results differ by more than rounding explains, which is about 0.1% of the largest in float32."""
    if first.shape != second.shape:
        return True
    rounding = torch.finfo(first.dtype).eps ** 0.5 if first.is_floating_point() else 0.0
    first = first.double().cpu()
    second = second.double().cpu()
    size = max(first.nan_to_num(0, 0, 0).abs().max().item(), 0.01)  # a result near zero may be all rounding
    return not torch.allclose(first, second, rtol=0, atol=max(rounding, 1e-3) * size, equal_nan=True)
