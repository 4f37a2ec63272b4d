"""The browser component: views that stay mounted between runs, and report the visitor's gestures to Python.

`mount.py` describes how to write a view. The first line of each script says what it is for:

    figure.js   draws every Plotly figure, with handles.js, targets.js, player.js, layout.js, narrow.js and svg.js.
                `lessons/drawing.py` makes its data, and `ui/dragging.py` hears its gestures.
    board.js    is the playground's board, with the board_*.js. `lessons/boards/` makes its data.
    inside.js   is the look inside the network, with the inside_*.js. It is painted on in the same way.
                In the static site, the local_*.js stand in for the server behind these two.
    curtain.js  keeps results back until a guess or a reveal. guesses.js lists the guesses at the route's end.
    primer.js   is the home page's picture. These last three import nothing and send no gestures.

start.js, host.js and link.js carry data and gestures for all, and `assets.py` serves the files.
"""

from pfnviz.ui.explorable.assets import routes
from pfnviz.ui.explorable.mount import Gesture, forget_views, mount

__all__ = ["Gesture", "forget_views", "mount", "routes"]
