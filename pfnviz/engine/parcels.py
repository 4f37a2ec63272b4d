"""Objects on their way between a server and its workers.

Large arrays travel beside the pickle, straight from their own memory. So neither side makes a copy of them, and
neither holds Python's global lock while they travel.

A class may define `reduce_for_worker`. On this way alone, that method takes the place of `__reduce__`.
"""

import pickle
from dataclasses import dataclass
from io import BufferedIOBase, BytesIO
from typing import IO, Any, Self

import cloudpickle
import numpy as np

_LEAST_APART = 65_536  # bytes of an array that travels beside the pickle


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if hasattr(type(value), "reduce_for_worker"):
            return value.reduce_for_worker()
        return super().reducer_override(value)


@dataclass(frozen=True)
class Parcel:
    """A pickle, followed by the buffers of its large arrays."""

    parts: list[memoryview]

    @classmethod
    def of(cls, value: object) -> Self:
        buffers = []

        def stays_inside(buffer: pickle.PickleBuffer) -> bool:
            if buffer.raw().nbytes < _LEAST_APART:
                return True
            buffers.append(buffer.raw())
            return False

        file = BytesIO()
        _Pickler(file, protocol=5, buffer_callback=stays_inside).dump(value)
        return cls([file.getbuffer(), *buffers])

    @classmethod
    def read(cls, pipe: BufferedIOBase) -> Self:
        """The next parcel in the pipe. It raises `EOFError` if the writer has died, even halfway."""
        parts = []
        for size in pickle.load(pipe):
            part = np.empty(size, np.uint8).data
            if pipe.readinto(part) < size:
                raise EOFError
            parts.append(part)
        return cls(parts)

    @property
    def size(self) -> int:
        """In bytes. It is about the memory that the object takes."""
        return sum(part.nbytes for part in self.parts)

    def write(self, pipe: IO[bytes]) -> None:
        pipe.write(pickle.dumps([part.nbytes for part in self.parts]))
        for part in self.parts:
            pipe.write(part)
        pipe.flush()

    def open(self) -> Any:
        pickled, *buffers = self.parts
        return pickle.loads(pickled, buffers=buffers)
