"""The board on the page: everything that `board.js` draws, as plain JSON."""

from typing import Any

import numpy as np
import streamlit as st

from pfnviz.arrays import Arrays
from pfnviz.figures import theme
from pfnviz.studies.playground.playground import Map, Playground, Reading, ReadingBefore, attention_on_rows
from pfnviz.studies.playground.points import MOST_POINTS, REACH, Points
from pfnviz.truths import TRUTHS
from pfnviz.ui import explorable
from pfnviz.ui.playground import choices, computing, gestures, settings
from pfnviz.ui.playground.computing import Progress
from pfnviz.ui.playground.settings import Settings

_DRAGGING_RESOLUTION = 24  # a quarter of the cells, so that the map keeps up
_CROWDED_RESOLUTION = 12  # while others wait for their own drags
_HEIGHT = 540
_DECIMALS = 3  # of what is only drawn


def show(chosen: Settings, progress: Progress) -> None:
    """Show the board, with the `progress` of the chosen study. A drag runs only this part of the page again."""
    menus = _menus(chosen)

    @st.fragment
    def redraw() -> None:
        moved = gestures.take_drag()
        data = _data(chosen, chosen.study, progress) if moved is None else _data_while_dragging(chosen, moved)
        explorable.mount("board", menus | data, key="playground/board", height=_HEIGHT, on_gesture=gestures.hear)

    redraw()


def _menus(chosen: Settings) -> dict[str, Any]:
    specs = dict.fromkeys([*choices.offered_predictors(), *chosen.specs])
    truths = dict(choices.TRUTHS_IN_WORDS)
    own_truth = TRUTHS.spec(chosen.study.truth)
    truths.setdefault(own_truth, own_truth)
    shows_a_sample = chosen.study.points is None and chosen.study.n > 0
    return {
        "predictors": [[spec, choices.menu_label(spec)] for spec in specs],
        "truths": list(truths.items()),
        "truth": own_truth if shows_a_sample else None,
    }


def _data_while_dragging(chosen: Settings, moved: dict[str, Any]) -> dict[str, Any]:
    resolution = _CROWDED_RESOLUTION if computing.is_crowded() else _DRAGGING_RESOLUTION
    study = chosen.study.with_settings(**moved, resolution=resolution)
    maps_change = "points" in moved or study.experiment == "far"
    plan = {label: work for label, work in study.plan().items() if maps_change or not isinstance(label, Map)}
    return _data(chosen, study, computing.while_dragging(plan)) | {"mapsStillHold": not maps_change}


def _data(chosen: Settings, study: Playground, progress: Progress) -> dict[str, Any]:
    shown = study.original if study.experiment == "twice" else study.rows  # a ring stands for each second copy
    panels = [
        _panel(chosen, study, progress, name, shown) | {"spec": spec}
        for name, spec in zip(study.predictors, chosen.specs, strict=True)
    ]
    return {
        "reach": REACH,
        "mostPoints": MOST_POINTS,
        "points": shown.as_rows(),
        "repeated": _repeated(study.rows),
        "query": study.query,
        "nearRadius": study.near_radius,
        "experiment": study.experiment,
        "panels": panels,
        "working": bool(progress.running),
        "canUndo": settings.can_undo(),
    }


def _repeated(rows: Points) -> list[list[float]]:
    """Return the places that hold more than one row."""
    places, counts = np.unique(rows.x, axis=0, return_counts=True)
    return places[counts > 1].tolist()


def _panel(chosen: Settings, study: Playground, progress: Progress, name: str, shown: Points) -> dict[str, Any]:
    """Return one predictor's part. What has not been computed is left out."""
    labels = (Map(name), Reading(name), ReadingBefore(name))
    board_map, reading, before = (progress.done.get(label) for label in labels)
    shares = [progress.running[label] for label in labels if label in progress.running]
    errors = [progress.failed[label] for label in labels if label in progress.failed]
    panel: dict[str, Any] = {
        "colour": theme.colour(study.predictors[name]),
        "progress": shares[0] if shares else None,
        "error": errors[0] if errors else "",
    }
    if board_map:
        panel["map"] = board_map["p1"].ravel().round(_DECIMALS).tolist()
    if before:
        panel["before"] = f"{before['p1'][0]:.2f}"
    if reading:
        panel["p1"] = f"{reading['p1'][0]:.2f}"
        panel |= _support(chosen, reading, shown)
    return panel


def _support(chosen: Settings, reading: Arrays, shown: Points) -> dict[str, Any]:
    """Return what the prediction rests on: the `spokes` (x1, x2, share of the largest weight), and their `caption`."""
    support: dict[str, Any] = {}
    if "attention" in reading:
        layers, heads = reading["attention"].shape[1:3]
        layer = chosen.layer if chosen.layer and chosen.layer <= layers else None
        head = chosen.head if chosen.head and chosen.head <= heads else None
        weights = attention_on_rows(reading, layer, head)
        support["attention"] = {"layers": layers, "heads": heads, "layer": layer, "head": head}
        support["caption"] = "Attention in"
    elif "used" in reading:
        weights = reading["used"][0].astype(float)
        support["caption"] = f"Neighbours used: {weights.sum():,.0f}"
    else:
        return {"caption": "It does not tell which points it uses." if len(shown) else ""}

    of_points = weights.reshape(-1, len(shown)).sum(axis=0)  # the copies of a point count together
    weighted = of_points > 0
    shares = of_points[weighted] / (of_points.max() or 1)
    support["spokes"] = np.column_stack([shown.x[weighted], shares]).round(_DECIMALS).tolist()
    return support
