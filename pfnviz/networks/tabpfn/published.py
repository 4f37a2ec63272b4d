"""TabPFN's published weights: where they are kept, and fetching them when the user asks."""

import hashlib
import os
import sys
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from pfnviz import outputs
from pfnviz.errors import InputError, Unavailable, one_of
from pfnviz.networks.tabpfn import package
from pfnviz.paths import user_path


class Release(NamedTuple):
    """Where a version is published: the publisher's repository, and the file of its default classifier."""

    repository: str
    file_name: str


_GATED_ADVICE = (
    "That version is gated. First log in at https://ux.priorlabs.ai and accept its licence on the Licenses tab. "
    "Then copy the API key from your account page there, and set TABPFN_TOKEN to it."
)
ATTRIBUTION = "Built with PriorLabs-TabPFN"
RELEASES = {
    "v2": Release("TabPFN-v2-clf", "tabpfn-v2-classifier-finetuned-zk73skhh.ckpt"),
    "v2.5": Release("tabpfn_2_5", "tabpfn-v2.5-classifier-v2.5_default.ckpt"),
    "v2.6": Release("tabpfn_2_6", "tabpfn-v2.6-classifier-v2.6_default.ckpt"),
    "v3": Release("tabpfn_3", "tabpfn-v3-classifier-v3_default.ckpt"),
    "v3.5": Release("tabpfn_3_5", "tabpfn-v3.5-20260909.safetensors"),
}


def _is_gated(version: str) -> bool:
    """Whether the publisher asks users to accept a licence before they download this version."""
    return version != "v2"


def path(version: str) -> Path:
    """Where that version's weights are kept. The tabpfn package uses the same folder, so downloads are shared."""
    release = RELEASES[one_of("version", version, RELEASES)]
    folder = os.environ.get("TABPFN_MODEL_CACHE_DIR") or _default_folder()
    return user_path(folder) / release.file_name


def _default_folder() -> Path:
    if sys.platform == "win32" and os.environ.get("APPDATA"):
        return Path(os.environ["APPDATA"]) / "tabpfn"
    return user_cache_path("tabpfn", appauthor=False)


def missing(version: str) -> Unavailable:
    """The error to raise when that version's weights are not on this computer."""
    sentences = [
        f"The weights of TabPFN {version} are not on this computer, and pfnviz downloads nothing unasked.",
        f"To get them from Prior Labs, run `pfnviz fetch-tabpfn --version {version}`.",
    ]
    if _is_gated(version):
        sentences.append(_GATED_ADVICE)
    sentences.append(f"Or set TABPFN_MODEL_CACHE_DIR to a folder that holds {path(version).name}.")
    return Unavailable(" ".join(sentences))


def digest(file: Path) -> str:
    """The file's SHA-256 hash. The file is read again only if its time or its size has changed."""
    status = file.stat()
    return _digest(file, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=16)
def _digest(file: Path, modified: int, size: int) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def fetch(version: str) -> Path:
    """Download from the publisher's Hugging Face repository, and from nowhere else. It never prompts."""
    target = path(version)
    if target.is_file():
        return target
    outputs.check_folder("The weights", target.parent)  # the download itself renames a draft when that is whole
    repository = RELEASES[version].repository
    os.environ["TABPFN_NO_BROWSER"] = "1"
    try:
        from huggingface_hub import hf_hub_download

        if _is_gated(version):
            _check_licence(repository)
        hf_hub_download(f"Prior-Labs/{repository}", target.name, local_dir=target.parent)
    except ImportError as error:
        raise package.missing() from error
    except Exception as error:  # refusals, licences, the network and the disk each have their own kinds
        raise InputError(f"TabPFN {version} could not be fetched from Prior-Labs/{repository}: {error}") from error
    return target


def _check_licence(repository: str) -> None:
    """The package asks for a token even if it has one and only the licence is missing, so this gives both steps."""
    from tabpfn.browser_auth import ensure_license_accepted
    from tabpfn.errors import TabPFNLicenseError

    try:
        ensure_license_accepted(hf_repo_id=repository)
    except TabPFNLicenseError as error:
        if "TABPFN_TOKEN" not in str(error):  # such as a licence server that cannot be reached
            raise
        raise InputError(
            f"There is no valid token, or its account has not accepted the licence. {_GATED_ADVICE}"
        ) from error
