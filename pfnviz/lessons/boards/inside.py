"""The look inside the network: everything that `inside.js` draws, as plain JSON."""

from types import MappingProxyType

import numpy as np

from pfnviz.arrays import Arrays
from pfnviz.lessons.boards import choices
from pfnviz.lessons.boards.base import Board, Data, Progress, listed, marks
from pfnviz.lessons.form import Values
from pfnviz.networks.checkpoint import BUNDLED, shipped
from pfnviz.studies.playground.inside import STEPS, Inside, rank_correlation
from pfnviz.studies.playground.on_board import Effects, OnBoard, ReadingBefore

_SHADE_DECIMALS = 1  # of numbers that are only drawn as colours
_MAP_DECIMALS = 2
_DECIMALS = 6  # of the other numbers


class InsideBoard(Board):
    """The points, and beside them the network's pass from left to right."""

    view = "inside"
    height = 900
    dragging_resolution = 16
    main_figure = "maps"
    table_of_effects = "rows"
    downloads = MappingProxyType(
        {"table": "Running guesses", "rows": "Attention and effects", "heads": "Scores and weights"}
    )

    def menus(self, study: OnBoard) -> Data:
        architecture = choices.architecture()
        network = {
            "layers": architecture.layers,
            "heads": architecture.heads,
            "width": architecture.width,
            "parameters": sum(array.size for array in shipped(BUNDLED).weights.values()),
        }
        return super().menus(study) | {"network": network, "formulaLink": "attention"}

    def data(self, study: Inside, values: Values, progress: Progress) -> Data:
        data = marks(study, study.rows, progress) | {
            "changedRow": study.changed_row,
            "layer": values["layer"],
            "head": values["head"],
            "error": next(iter(progress.failed.values()), ""),
        }
        if STEPS not in progress.done:
            return data
        steps = {name: array[0] for name, array in progress.done[STEPS].items()}
        data["pass"] = {
            "tokens": listed(steps["tokens"], _SHADE_DECIMALS),
            "attention": listed(steps["weights"].mean(axis=1), _DECIMALS),
            "guesses": steps["guesses"].tolist(),
            "maps": listed(steps["maps"], _MAP_DECIMALS),
        }
        if values["layer"]:
            data["arithmetic"] = _arithmetic(steps, values["layer"], values["head"])
        if before := progress.done.get(ReadingBefore(study.name)):
            data["before"] = float(before["p1"][0])
        if flips := progress.done.get(Effects(study.name)):
            effects = flips["effect"][0]
            correlation = rank_correlation(steps["weights"].mean(axis=(0, 1)), effects)
            data["effects"] = listed(effects, _DECIMALS)
            data["correlation"] = None if np.isnan(correlation) else correlation
        return data


def _arithmetic(steps: Arrays, layer: int, head: int) -> Data:
    """Return the numbers of one head, for the query."""
    own = layer - 1, head - 1
    return {
        "query": listed(steps["query_vectors"][own], _DECIMALS),
        "keys": listed(steps["keys"][own], _SHADE_DECIMALS),
        "scores": listed(steps["scores"][own], _DECIMALS),
        "weights": listed(steps["weights"][own], _DECIMALS),
        "values": listed(steps["values"][own], 2),
        "mean": listed(steps["means"][own], _DECIMALS),
    }
