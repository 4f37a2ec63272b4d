"""Where networks predict. The choice is in the environment, so that worker processes inherit it."""

import os

from pfnviz.engine.executors import DEVICE
from pfnviz.errors import InputError, one_of

DEVICES = ("cpu", "cuda", "auto")


def chosen() -> str:
    wanted = one_of(DEVICE, os.environ.get(DEVICE) or "cpu", DEVICES)
    if wanted == "cpu":
        return wanted
    import torch

    if wanted == "cuda" and not torch.cuda.is_available():
        raise InputError("The device is cuda, and torch finds no GPU here. Use cpu or auto, or a CUDA build of torch.")
    return "cuda" if torch.cuda.is_available() else "cpu"
