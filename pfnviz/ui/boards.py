"""An experiment that the reader paints on: its answer, its board, and the files that can be taken away."""

from functools import partial
from typing import Any, NamedTuple, cast

import streamlit as st

from pfnviz.errors import InputError
from pfnviz.lessons import snippets
from pfnviz.lessons.address import Address
from pfnviz.lessons.boards import gestures
from pfnviz.lessons.boards.base import Board, Data, Progress
from pfnviz.lessons.outcome import Setup
from pfnviz.reports import exports
from pfnviz.studies.base import StudyResult
from pfnviz.ui import explorable, outcomes, renderer, session, visitor
from pfnviz.ui.explorable import Gesture
from pfnviz.ui.playground import computing, history

_DRAG = "board/drag"  # in the session's state
_CROWDED_RESOLUTION = 12  # of a map, while others wait for their own drags


class _Drag(NamedTuple):
    """A drag that is under way. It holds until the next gesture, as the browser may ask for the same picture twice."""

    address: Address
    moved: dict[str, Any]  # the study's settings that differ from the address


def show(setup: Setup) -> None:
    board = cast(Board, setup.experiment.board)
    history.note(setup.address)
    progress = computing.at_rest(setup.study.plan())
    outcome = setup.outcome(progress.done)
    visitor.current().numbers[setup.number] = outcome.numbers if outcome else ""
    with st.container(key="board-answer"):
        outcomes.show_answer(outcome.answer if outcome else _why_no_answer(progress), setup.number)
    _show_board(board, setup, progress)
    with st.container():
        result = setup.study.summarize(progress.done)
        if outcome and result:
            renderer.show(outcome.parts)
            _show_downloads(board, setup, result, is_finished=not progress.running)


def _why_no_answer(progress: Progress) -> str:
    if progress.running:
        return "A slow predictor is still at work. You can go on painting."
    return "A predictor could not answer. The reason stands on its map."


def _show_board(board: Board, setup: Setup, progress: Progress) -> None:
    """A drag runs only this part of the page again."""
    menus = board.menus(cast(Any, setup.study)) | {"canUndo": history.can_undo(setup.address)}

    @st.fragment
    def redraw() -> None:
        session.rerun_if_edited()
        drag = st.session_state.get(_DRAG)
        if drag and drag.address == setup.address:
            data = _while_dragging(board, setup, drag.moved)
        else:
            data = board.data(setup.study, setup.values, progress)
        key = f"{setup.address.page}/board"
        explorable.mount(board.view, menus | data, key=key, height=board.height, on_gesture=_hear)

    redraw()


def _while_dragging(board: Board, setup: Setup, moved: dict[str, Any]) -> Data:
    """`working` makes the view ask again, should the end of the drag have been lost."""
    resolution = _CROWDED_RESOLUTION if computing.is_crowded() else board.dragging_resolution
    study = setup.study.with_settings(**moved, resolution=resolution)
    plan = board.plan_while_dragging(study, points_move="points" in moved)
    data = board.data(study, setup.values, computing.while_dragging(plan))
    maps_still_hold = "points" not in moved and data["experiment"] != "far"
    return data | {"dragging": True, "working": True, "mapsStillHold": maps_still_hold}


def _hear(gesture: Gesture) -> None:
    """Every gesture but a drag makes the whole page run again."""
    st.session_state.pop(_DRAG, None)
    address = session.address()
    try:
        match gesture.get("kind"):
            case "drag":
                st.session_state[_DRAG] = _Drag(address, gestures.moved(address, gesture))
            case "refresh":
                session.stay()
            case "undo":
                session.change(history.step_back(address))
            case _:
                session.change(gestures.changes(address, gesture))
    except InputError as error:
        session.refuse(str(error))
    history.note(session.address())


def _show_downloads(board: Board, setup: Setup, result: StudyResult, *, is_finished: bool) -> None:
    page = setup.address.page
    with st.container(horizontal=True):
        for table, label in board.downloads.items():
            if is_finished or table != board.table_of_effects:
                outcomes.download(f"{label} as CSV", f"{page}-{table}.csv", partial(_csv, result, table))
    python = st.expander("The same in Python", key=f"{page}/python", on_change=session.stay)
    if python.open:
        python.code(snippets.python(setup.study, {board.main_figure: {}}), wrap_lines=True)


def _csv(result: StudyResult, table: str) -> str:
    return exports.to_csv(getattr(result, table))
