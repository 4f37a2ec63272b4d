"""A progress bar for a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(label: str, *, shown: bool = True) -> Iterator[Callable[[float], None]]:
    """A function that shows the finished share on standard error, once the work has taken a second."""
    from tqdm import tqdm

    layout = "{desc}: {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    pause = 0.2 if sys.stderr.isatty() else 30  # keeps a log file short
    options = {"bar_format": layout, "delay": 1, "mininterval": pause, "miniters": 0, "smoothing": 0}
    with tqdm(desc=label, total=1.0, disable=not shown, **options) as bar:

        def report(share: float) -> None:
            bar.update(share - bar.n)

        yield report
