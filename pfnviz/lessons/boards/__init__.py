"""Boards: the views on which a reader paints. A board takes the place of an experiment's figures.

    settings.py     reads a board's address, and `gestures.py` says what a gesture does to it
    playground.py   and `inside.py` turn a study's arrays into the plain JSON that the browser draws
    choices.py      has the predictors and truths in their menus

`pfnviz.ui.boards` shows a board on the server. In the static site, `local_*.js` stand in for all of this folder.
"""
