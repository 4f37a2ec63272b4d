"""Paths as users write them."""

import os
from pathlib import Path


def user_path(given: str | os.PathLike[str]) -> Path:
    """The path, with the home folder in place of a leading ~. A name such as ~draft.html, which is no user's, stays."""
    return Path(os.path.expanduser(given))
