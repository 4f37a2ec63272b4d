"""The earlier states of the board in one browser tab, for Undo."""

from collections import deque

import streamlit as st

from pfnviz.lessons.address import Address, Changes
from pfnviz.lessons.boards.settings import DEFAULTS

_RESTORED = (*DEFAULTS, "experiment")
_STEPS = 200


def _states(address: Address) -> deque[Changes]:
    """The last state is the present one."""
    return st.session_state.setdefault(f"{address.page}/boards so far", deque(maxlen=1 + _STEPS))


def note(address: Address) -> None:
    """Remember the board at `address`, unless it is the present one."""
    state = {name: address.get(name) for name in _RESTORED}
    states = _states(address)
    if not states or states[-1] != state:
        states.append(state)


def can_undo(address: Address) -> bool:
    return len(_states(address)) > 1


def step_back(address: Address) -> Changes:
    """Forget the present board, and return the changes that bring back the one before."""
    if not can_undo(address):
        return {}
    states = _states(address)
    states.pop()
    return states.pop()  # it is noted again, as the address then writes it
