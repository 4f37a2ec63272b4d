"""Whether the tabpfn package is installed, and in which version. Asking does not load it."""

from importlib import metadata

from pfnviz.errors import Unavailable

TESTED = "9.2.0"
_INSTALL = f"Install the tested release with `pip install tabpfn=={TESTED}`."


def missing() -> Unavailable:
    """The error to raise when the package is not installed."""
    return Unavailable(f"TabPFN needs the tabpfn package, which is not installed. {_INSTALL}")


def version() -> str:
    """The installed version, such as "9.2.0"."""
    try:
        return metadata.version("tabpfn")
    except metadata.PackageNotFoundError:
        raise missing() from None


def incompatible(error: ImportError) -> Unavailable:
    """The error to raise when the installed package lacks a part that pfnviz uses."""
    return Unavailable(f"pfnviz cannot use tabpfn {version()}: {error}. {_INSTALL}")
