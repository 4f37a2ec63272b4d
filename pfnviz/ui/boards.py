"""Experiments that the reader paints on."""

from pfnviz.lessons.outcome import Setup


def show(setup: Setup) -> None:
    raise NotImplementedError
