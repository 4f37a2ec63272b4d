"""The check that no two entries of a legend share a colour."""

import plotly.graph_objects as go

from pfnviz.figures import legends


def shared_colours(figure: go.Figure) -> list[list[str]]:
    """Return each group of differently named entries that share a colour. There should be none."""
    names_by_colour: dict[str, list[str]] = {}
    for name, colour in legends.colours(figure).items():
        names_by_colour.setdefault(colour, []).append(name)
    return [names for names in names_by_colour.values() if len(names) > 1]
