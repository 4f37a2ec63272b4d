"""The tables and results that one browser tab holds.

Streamlit keeps a closed tab's session for a few minutes, in case it comes back. If the server is short of room
meanwhile, the tab lets go of them. Its page can make them again, from the store or from the uploaded file.
"""

import threading
from collections.abc import Callable

import streamlit as st

from pfnviz.engine import memory

_KEY = "belongings"  # in the session's state


class Belongings:
    """A `memory.Cache` that is emptied only while its tab is closed."""

    def __init__(self) -> None:
        self._ways_to_let_go: dict[str, Callable[[], None]] = {}
        self._is_closed = False
        self._lock = threading.Lock()
        memory.add_cache(self)

    def add(self, name: str, let_go: Callable[[], None]) -> None:
        """Have `let_go` called to make room, in place of the last of that `name`. It must not use Streamlit."""
        with self._lock:
            self._ways_to_let_go[name] = let_go

    def open(self) -> None:
        with self._lock:
            self._is_closed = False

    def close(self) -> None:
        with self._lock:
            self._is_closed = True

    def make_room(self) -> bool:
        with self._lock:
            if not self._is_closed or not self._ways_to_let_go:
                return False
            for let_go in self._ways_to_let_go.values():
                let_go()
            self._ways_to_let_go.clear()
            return True


def of_this_tab() -> Belongings:
    if _KEY not in st.session_state:
        st.session_state[_KEY] = Belongings()
    return st.session_state[_KEY]
