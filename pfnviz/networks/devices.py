"""Where networks predict and train."""

from pfnviz.engine import device
from pfnviz.errors import InputError, one_of

DEVICES = ("cpu", "cuda", "auto")


def chosen(asked: str | None = None) -> str:
    """The device to use, "cpu" or "cuda": the one `asked` for, or else the environment's. The CPU needs no torch."""
    wanted = one_of(device.VARIABLE, device.wanted(), DEVICES) if asked is None else one_of("device", asked, DEVICES)
    if wanted == "cpu":
        return wanted
    import torch

    if torch.cuda.is_available():
        return "cuda"
    if wanted == "cuda":
        where = "on a worker" if device.SENT.get() else "here"
        raise InputError(f"The device is cuda, and torch finds no GPU {where}. Use cpu or auto, or torch's CUDA build.")
    return "cpu"


def is_gpu() -> bool:
    """Whether networks are to predict on a GPU. One that is asked for by name counts, as it may be on a cluster."""
    return device.wanted() == "cuda" or chosen() != "cpu"
