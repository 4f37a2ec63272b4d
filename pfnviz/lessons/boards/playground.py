"""The playground's board: everything that `board.js` draws, as plain JSON."""

from types import MappingProxyType

from pfnviz.arrays import Arrays
from pfnviz.engine.work import Plan
from pfnviz.figures import theme
from pfnviz.lessons.boards import choices
from pfnviz.lessons.boards.base import Board, Data, Progress, listed, marks
from pfnviz.lessons.form import Values
from pfnviz.studies.playground.on_board import Effects, OnBoard, ReadingBefore
from pfnviz.studies.playground.playground import Map, Playground, Reading, ReadingFarFlipped, attention_on_rows

_MAP_DECIMALS = 3
_DECIMALS = 6  # of the other numbers


class PlaygroundBoard(Board):
    """One or two panels, each with a predictor's map of the same points."""

    view = "board"
    height = 540
    dragging_resolution = 24
    main_figure = "maps"
    table_of_effects = "effects"
    downloads = MappingProxyType(
        {"points": "Points", "maps": "Maps", "effects": "Effects", "support": "Attention and neighbours"}
    )

    def menus(self, study: OnBoard) -> Data:
        specs = dict.fromkeys([*choices.offered_predictors(), *study.predictors])
        return super().menus(study) | {"predictors": [[spec, choices.menu_label(spec)] for spec in specs]}

    def plan_while_dragging(self, study: Playground, *, points_move: bool) -> Plan:
        """Only the answer needs the far labels flipped, and a query moves no map unless it decides what is far."""
        maps_change = points_move or study.experiment == "far"
        needless = ReadingFarFlipped if maps_change else ReadingFarFlipped | Map
        return {label: work for label, work in study.plan().items() if not isinstance(label, needless)}

    def data(self, study: Playground, values: Values, progress: Progress) -> Data:
        shown = study.original if study.experiment == "twice" else study.rows  # a ring stands for each second copy
        colours = theme.colours(study.predictors)
        panels = [
            {"spec": name, "colour": colours[name], **_panel(study, values, progress, name)}
            for name in study.predictors
        ]
        return marks(study, shown, progress) | {"panels": panels, "lines": values["lines"]}


def _panel(study: Playground, values: Values, progress: Progress, name: str) -> Data:
    labels = (Map(name), Reading(name), ReadingBefore(name))
    board_map, reading, before = (progress.done.get(label) for label in labels)
    shares = [progress.running[label] for label in labels if label in progress.running]
    errors = [progress.failed[label] for label in (*labels, Effects(name)) if label in progress.failed]
    panel: Data = {"progress": shares[0] if shares else None, "error": errors[0] if errors else ""}
    if board_map:
        panel["map"] = listed(board_map["p1"].ravel(), _MAP_DECIMALS)
    if before:
        panel["before"] = float(before["p1"][0])
    if reading:
        panel["p1"] = float(reading["p1"][0])
    if reading and "used" in reading:
        panel["neighbours"] = int(reading["used"].sum())
    if reading and "attention" in reading:
        panel["attention"] = _attention(reading, values, study.copies)
    if effects := progress.done.get(Effects(name)):
        panel["effects"] = listed(effects["effect"][0], _DECIMALS)
    return panel


def _attention(reading: Arrays, values: Values, copies: int) -> Data:
    """A layer or a head that the predictor lacks gives way to the mean over all."""
    layers, heads = reading["attention"].shape[1:3]
    layer = values["layer"] if values["layer"] and values["layer"] <= layers else None
    head = values["head"] if values["head"] and values["head"] <= heads else None
    of_points = attention_on_rows(reading, layer, head).reshape(copies, -1).sum(axis=0)
    return {"layers": layers, "heads": heads, "layer": layer, "head": head, "weights": listed(of_points, _DECIMALS)}
