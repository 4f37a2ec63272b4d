"""The address that a browser tab is at.

The browser sends its address with every request. On a busy server that can be several edits old, as the browser hears
of each edit only from the server. So a run that an edit has caused goes on from the session's address, and writes it to
the browser. Any other run comes from a link, Back or Forward, and takes the browser's address. So does a run whose
address the tab has not had since it arrived, whatever else seems to have caused that run.
"""

import math
import time
from dataclasses import dataclass, field

import streamlit as st

from pfnviz.errors import InputError
from pfnviz.lessons.address import PRESENT, Address, Changes
from pfnviz.lessons.editing import edited
from pfnviz.lessons.parts import Text

_KEY = "tab"  # in the session's state
_CROSSING_SECONDS = 1.0  # a request that comes this soon after an address was written may have crossed it on the way


@dataclass
class _Tab:
    address: Address
    known: set[Address]  # those that a browser which is behind may still send: the first, and all that were written
    messages: list[Text] = field(default_factory=list)  # on the last edit
    stays: bool = False  # the next run of the whole page comes from the page itself
    is_run_asked_for: bool = False  # the browser has itself asked for that run
    is_untouched: bool = True  # the reader has done nothing since a link, Back or Forward
    written: float = -math.inf  # when the browser was sent an address that it has not yet sent back


def _tab() -> _Tab:
    return st.session_state[_KEY]


def address() -> Address:
    return _tab().address


def messages() -> list[Text]:
    """Return what the reader must be told about their last edit."""
    return _tab().messages


def is_at(page: str) -> bool:
    return _KEY in st.session_state and address().page == page


def begin_run(page: str) -> bool:
    """Settle the address for a run of the whole `page`, and tell whether the reader has just arrived at it."""
    in_browser = Address.of(page, **st.query_params.to_dict())
    if is_at(page) and _tab().stays and in_browser in _tab().known:
        tab = _tab()
        if in_browser == tab.address:
            tab.written = -math.inf
        elif not tab.is_untouched:
            tab.known.add(tab.address)
            st.query_params.from_dict(tab.address.parameters)
            tab.written = time.monotonic()
        tab.stays = False
        tab.is_run_asked_for = False
        return False
    if _KEY in st.session_state and not is_at(page) and time.monotonic() - _tab().written < _CROSSING_SECONDS:
        # The last edit's address may reach the browser only after the link was followed, and would then stay there.
        # Writing has a price, so it is not always done: it can add the old page at its defaults to the history.
        st.query_params.from_dict(in_browser.parameters)
    came_by_the_menu = _KEY in st.session_state and not is_at(page) and not in_browser.pairs
    lecture_goes_on = came_by_the_menu and address().is_presented  # the menu's links can hold no parameter
    arrived_at = in_browser.changed({PRESENT: "1"}) if lecture_goes_on else in_browser
    st.session_state[_KEY] = _Tab(arrived_at, known={in_browser})
    return True


def stay() -> None:
    """Note that the coming run is the reader's doing, on this page. Every widget that runs the page calls this."""
    _tab().stays = True
    _tab().is_untouched = False


def await_run() -> None:
    """Do as `stay` does, for a widget outside every fragment. The browser asks for the whole page's run itself.

    A fragment's timer may bring the widget's value just before that request. If the fragment ran the page, the request
    would then seem to change nothing, as a link does, and its old address would undo the edit.
    """
    stay()
    _tab().is_run_asked_for = True


def rerun() -> None:
    """Run the whole page again. Just after an arrival this writes no address, which would trap the Back button."""
    _tab().stays = True
    st.rerun()


def rerun_if_edited() -> None:
    """Begin a fragment with this, so that an edit within it reaches the whole page."""
    if _tab().stays and not _tab().is_run_asked_for:
        st.rerun()


def change(changes: Changes) -> bool:
    """Make the reader's edit, and tell whether it was accepted. Otherwise the reader is told why not."""
    tab = _tab()
    try:
        new_address, remarks = edited(tab.address, changes)
    except InputError as error:
        refuse(str(error))
        return False
    tab.address = new_address
    tab.messages = [Text.plain(remark, "caption") for remark in remarks]
    stay()
    return True


def adjust(changes: Changes, why: str) -> None:
    """Make a change that the reader did not ask for, say `why` in plain text, and run the page again."""
    tab = _tab()
    tab.address = tab.address.changed(changes)
    tab.messages = [*tab.messages, Text.plain(why, "caption")]
    rerun()


def refuse(why: str) -> None:
    """Tell the reader, in plain text, why their edit was not made. The warning stays until the next edit."""
    _tab().messages = [Text.plain(why, "warning")]
    stay()
