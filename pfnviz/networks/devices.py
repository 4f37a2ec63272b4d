"""Where networks predict and train."""

import re
import warnings

from pfnviz.engine import device
from pfnviz.errors import InputError, one_of

DEVICES = ("cpu", "cuda", "auto")
BUILD_FOR_OLDER_GPUS = "torch==2.13.0+cu126"  # it has code for compute capabilities from 5.0 on; CUDA 13's, from 7.5

Capability = tuple[int, int]  # a GPU's compute capability, such as (7, 5)


def chosen(asked: str | None = None) -> str:
    """The device to use, "cpu" or "cuda": the one `asked` for, or else the environment's. The CPU needs no torch."""
    wanted = one_of(device.VARIABLE, device.wanted(), DEVICES) if asked is None else one_of("device", asked, DEVICES)
    if wanted == "cpu":
        return wanted
    import torch

    where = "on a worker" if device.SENT.get() else "here"
    if not torch.cuda.is_available():
        if wanted == "cuda":
            raise InputError(f"The device is cuda, and torch finds no GPU {where}. {_why_no_gpu()} Or use cpu or auto.")
        return "cpu"

    mismatch = _mismatch()
    if mismatch is None:
        return "cuda"
    if wanted == "cuda":
        raise InputError(f"The device is cuda, and torch cannot use the GPU {where}. {mismatch} Or use cpu or auto.")
    warnings.warn(f"Networks run on the CPU, as torch cannot use the GPU {where}. {mismatch}", stacklevel=1)
    return "cpu"


def is_gpu() -> bool:
    """Whether networks are to predict on a GPU. One that is asked for by name counts, as it may be on a cluster."""
    return device.wanted() == "cuda" or chosen() != "cpu"


def _why_no_gpu() -> str:
    import torch

    if torch.version.cuda is None:
        return "This build of torch has no CUDA. Install one that has."
    return (
        f"This build of torch is for CUDA {torch.version.cuda}. If there is a GPU, its driver may be too old for that: "
        "`nvidia-smi` shows the newest CUDA that it supports. Update the driver, or install a build for that CUDA."
    )


def _mismatch() -> str | None:
    """Say why this build of torch has no code for the GPU, or return None if it has.

    Torch calls such a GPU available, and then fails at its first computation with "no kernel image is available".
    """
    import torch

    if torch.version.cuda is None:  # a build for AMD's GPUs names its targets otherwise
        return None
    targets = [_target(name) for name in torch.cuda.get_arch_list()]
    gpu = torch.cuda.get_device_capability()
    if not targets or any(_runs(kind, built_for, gpu) for kind, built_for in targets):
        return None

    capabilities = sorted({built_for for _, built_for in targets})
    listed = ", ".join(f"{major}.{minor}" for major, minor in capabilities)
    cause = (
        f"The {torch.cuda.get_device_name()} has compute capability {gpu[0]}.{gpu[1]}, "
        f"and this build of torch, for CUDA {torch.version.cuda}, has code only for {listed}."
    )
    if gpu < capabilities[0]:
        command = f"pip install {BUILD_FOR_OLDER_GPUS} --index-url https://download.pytorch.org/whl/cu126"
        return f"{cause} The build for CUDA 12.6 goes back to 5.0: `{command}`."
    return f"{cause} Install a build for a newer CUDA from https://pytorch.org/get-started/locally/."


def _target(name: str) -> tuple[str, Capability]:
    """Read a name such as "sm_75", "sm_90a" or "compute_120" as its kind and its capability."""
    kind, _, number = name.partition("_")
    return kind, divmod(int(re.sub(r"\D", "", number)), 10)


def _runs(kind: str, built_for: Capability, gpu: Capability) -> bool:
    """Machine code ("sm") runs on later GPUs of its major version. The driver compiles "compute" for any later GPU."""
    is_same_major = gpu[0] == built_for[0]
    return gpu >= built_for and (is_same_major or kind == "compute")
