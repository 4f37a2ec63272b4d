"""Work that follows a visitor's hand. It is done in one trip to a quick worker, and is not stored."""

from collections.abc import Hashable
from functools import partial

from pfnviz.arrays import Arrays
from pfnviz.engine import pool
from pfnviz.engine.work import Plan


def compute(plan: Plan) -> dict[Hashable, Arrays]:
    """The plan's results. It raises `OutOfTime` if they take too long, and `Busy` if no worker is free in time."""
    return pool.quick.ask(partial(_compute, plan)) if plan else {}


def _compute(plan: Plan) -> dict[Hashable, Arrays]:
    return {label: work.task(range(work.count)) for label, work in plan.items()}
