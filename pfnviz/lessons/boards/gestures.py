"""What a board's gestures do to its address. Each is a dictionary with a `kind`, and comes from a browser.

drag        `points` or `query`, or both, while they move. The address stays as it is.
edit        the same, once they rest
experiment  a press on the button for `name`
sample      a new sample from `truth`
predictors  a new choice of `specs`
lines       a new choice of what the playground's `lines` show, with the `layer` and `head` of the attention
open        a `layer` and `head` whose arithmetic is to be shown; no layer closes it
undo        a step back, which is up to whoever remembers the earlier addresses
refresh     a look at the progress of slow work
"""

from collections.abc import Mapping
from typing import Any

from pfnviz.lessons.address import Address, Changes, as_text, to_number
from pfnviz.lessons.boards import settings
from pfnviz.studies.playground.points import encode, from_rows

Gesture = Mapping[str, Any]


def moved(address: Address, gesture: Gesture) -> dict[str, Any]:
    """Return the study's settings for the gesture's points and query.

    The points are those that the reader sees, which already hold the draw and what the experiment did. So the
    experiment ends. Only the playground's doubling goes on, as its copies are not among the points.
    """
    changes: dict[str, Any] = {}
    if "points" in gesture:
        stays_doubled = address.page == "playground" and address.get("experiment") == "twice"
        experiment = "twice" if stays_doubled else "none"
        changes |= {"points": encode(from_rows(gesture["points"])), "draw": 0, "experiment": experiment}
    if "query" in gesture:
        changes["query"] = settings.parse_query(as_text(gesture["query"]))
    return changes


def changes(address: Address, gesture: Gesture) -> Changes:
    """Return the parameters that the gesture sets. The page's form still has to accept them."""
    match gesture:
        case {"kind": "edit"}:
            return moved(address, gesture)
        case {"kind": "experiment", "name": str(name)}:
            return _experiment(address, name)
        case {"kind": "sample", "truth": str(truth)}:
            return settings.sample_of(address, truth)
        case {"kind": "predictors", "specs": list(specs)}:
            return {"predictors": settings.parse_predictors(as_text(specs))}
        case {"kind": "lines", "lines": lines, "layer": layer, "head": head}:
            return {"lines": lines, "layer": layer, "head": head}
        case {"kind": "open", "layer": layer, "head": head}:
            return {"layer": layer, "head": head}
    return {}


def _experiment(address: Address, name: str) -> Changes:
    """Every press on "fresh" takes the next draw. A second press on another button ends its experiment."""
    if name == "fresh":
        draw = to_number(address.get("draw") or "0")
        has_next = isinstance(draw, int) and 0 <= draw < settings.MOST_DRAWS
        return {"experiment": name, "draw": draw + 1 if has_next else 1}
    return {"experiment": "none" if address.get("experiment") == name else name}
