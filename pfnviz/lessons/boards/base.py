"""What every board offers to those who show it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pfnviz.arrays import Arrays, Floats
from pfnviz.engine.work import Plan
from pfnviz.lessons.boards import choices
from pfnviz.lessons.form import Values
from pfnviz.studies.playground.on_board import OnBoard
from pfnviz.studies.playground.points import MOST_POINTS, REACH, Points
from pfnviz.truths import TRUTHS

Data = dict[str, Any]  # plain JSON


@dataclass
class Progress:
    """How far a plan has come. Each dictionary goes by the plan's labels."""

    done: dict[object, Arrays] = field(default_factory=dict)
    running: dict[object, float] = field(default_factory=dict)  # the finished share
    failed: dict[object, str] = field(default_factory=dict)


class Board(ABC):
    """One kind of board. Its study is an `OnBoard`."""

    view: str  # the name of its script in pfnviz/ui/explorable
    height: int  # in pixels, to hold while it loads
    dragging_resolution: int  # of its maps, so that they keep up
    main_figure: str  # for the snippet in Python
    downloads: Mapping[str, str]  # the label of each of the result's tables that can be taken away
    table_of_effects: str  # the one of those that has to wait for the slowest work

    @abstractmethod
    def data(self, study: Any, values: Values, progress: Progress) -> Data:
        """Return what the view draws. What has not been computed is left out."""

    def menus(self, study: OnBoard) -> Data:
        """Return the part of the data that no drag changes."""
        truths = dict(choices.TRUTHS_IN_WORDS)
        own_truth = TRUTHS.spec(study.truth)
        truths.setdefault(own_truth, own_truth)
        shows_a_sample = study.points is None and study.n > 0
        return {"truths": list(truths.items()), "truth": own_truth if shows_a_sample else None}

    def plan_while_dragging(self, study: Any, *, points_move: bool) -> Plan:
        """Return the work that a drag makes necessary."""
        return study.plan()


def marks(study: OnBoard, shown: Points, progress: Progress) -> Data:
    """Return what every board draws: the points that are `shown`, and the query."""
    places, counts = np.unique(study.rows.x, axis=0, return_counts=True)
    return {
        "reach": REACH,
        "mostPoints": MOST_POINTS,
        "points": shown.as_rows(),
        "repeated": places[counts > 1].tolist(),
        "query": study.query,
        "nearRadius": study.near_radius,
        "experiment": study.experiment,
        "working": bool(progress.running),
    }


def listed(array: Floats, decimals: int) -> list[Any]:
    """Return the array as nested lists, rounded so that its JSON is short. NaN becomes None."""
    rounded = array.astype(float).round(decimals)
    is_missing = np.isnan(rounded)
    return (np.where(is_missing, np.array(None), rounded) if is_missing.any() else rounded).tolist()
