"""Where chunks are computed: here, in local processes, or on a Dask cluster. Results come back in order."""

import os
import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from typing import Any

from joblib import Parallel, delayed

from pfnviz.arrays import Arrays
from pfnviz.errors import InputError, whole_number
from pfnviz.version import __version__

DEVICE = "PFNVIZ_DEVICE"
_CONNECT_SECONDS = 15
_AHEAD = 8  # chunks handed out for each of the cluster's threads
Chunk = tuple[Callable[[range], list[Arrays]], range]


@dataclass(frozen=True)
class Executor:
    workers: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        whole_number("workers", self.workers, 1, 1024)
        if self.scheduler is not None and not (isinstance(self.scheduler, str) and self.scheduler):
            raise InputError(f"scheduler must be an address such as tcp://127.0.0.1:8786, not {self.scheduler!r}.")

    def map(self, chunks: Sequence[Chunk]) -> Iterator[list[Arrays]]:
        if self.scheduler and chunks:
            return _on_dask(self.scheduler, chunks)
        return _on_processes(self.workers if len(chunks) > 1 else 1, chunks)


HERE: Executor = Executor()


def _on_processes(workers: int, chunks: Sequence[Chunk]) -> Iterator[list[Arrays]]:
    pool = Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None)
    try:
        yield from pool(delayed(task)(indices) for task, indices in chunks)
    except BrokenExecutor as error:
        raise InputError(
            "A worker process died, perhaps for lack of memory. Run this again, with fewer workers if need be: "
            "it goes on from what is stored."
        ) from error


def _compute(pickled: bytes, indices: range, version: str, device: str | None) -> list[Arrays]:
    if version != __version__:
        raise InputError(f"A worker has pfnviz {__version__}, and this computer {version}. Install the same on both.")
    if device:
        os.environ[DEVICE] = device
    return pickle.loads(pickled)(indices)


def _on_dask(address: str, chunks: Sequence[Chunk]) -> Iterator[list[Arrays]]:
    """A task, with its network's weights, is sent once. The scheduler repeats whatever a lost worker held."""
    try:
        import cloudpickle
        import distributed
    except ImportError:
        raise InputError("A scheduler needs Dask. Install it with `pip install distributed`.") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        tasks = {id(task): task for task, _ in chunks}
        sent = {name: client.submit(bytes, cloudpickle.dumps(task), pure=False) for name, task in tasks.items()}
        waiting, ahead = deque[Any](), _AHEAD
        for count, (task, indices) in enumerate(chunks):
            if count % _AHEAD == 0:  # workers come and go
                ahead = _AHEAD * max(1, sum(client.nthreads().values()))
            waiting.append(
                client.submit(_compute, sent[id(task)], indices, __version__, os.environ.get(DEVICE), pure=False)
            )
            while len(waiting) > ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
