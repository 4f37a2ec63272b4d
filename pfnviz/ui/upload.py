"""Choosing a table. An upload, and all that is said about it, stays in its visitor's session and out of the address."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pfnviz.engine import memory, pool
from pfnviz.engine.parcels import Parcel
from pfnviz.errors import InputError
from pfnviz.lessons.address import Address
from pfnviz.lessons.form import Upload
from pfnviz.lessons.own_table import OWN, PARAMETER
from pfnviz.lessons.page import message
from pfnviz.lessons.parts import Link
from pfnviz.lessons.text import bullets, literal, paragraph
from pfnviz.studies.base import Study
from pfnviz.studies.evaluation.settings import SPLITS
from pfnviz.tables import limits
from pfnviz.tables.cells import MISSING
from pfnviz.tables.delimited import DELIMITERS
from pfnviz.tables.problem import MAX_CLASSES
from pfnviz.tables.reading import Table
from pfnviz.ui import belongings, links, live, renderer, session, table_work, visitor

_KEY = "own table"  # in the session's state
_UPLOADER = "uploader"
_NO_FILE = (
    "Upload your table in the sidebar, or choose an example there. A table is never stored, so after a reload you "
    "need to upload it again."
)
_ENCODINGS = ("utf-8", "utf-16", "windows-1252", "windows-1250", "mac-roman", "shift-jis")
_LAST_HEADER_ROW = 200
_CAPTION_CHARACTERS = 600
_NOTES_WITHOUT_SCROLLING = 12
_NOTES_HEIGHT = 300  # in pixels
_HOW_IT_WAS_READ = "How the file was read"
_PREVIEW_ROWS = 5
_PREVIEW_COLUMNS = 50
_ROWS_TO_GUESS_FROM = 1000


@dataclass(frozen=True, eq=False)
class _Made:
    """A table or a study that a worker has made, with its settings. It counts against the memory while this lives."""

    settings: dict[str, Any]
    value: Any


@dataclass
class _OwnTable:
    """All that a tab holds of its reader's table. Streamlit empties an uploader when its page is left, but not this."""

    file: UploadedFile | None = None
    last_address: Address | None = None  # at which its results were shown
    made: dict[Callable[..., Any], _Made] = field(default_factory=dict)  # by the function that made each


def _own_table() -> _OwnTable:
    own = st.session_state.setdefault(_KEY, _OwnTable())
    belongings.of_this_tab().add(_KEY, own.made.clear)
    return own


def show() -> Upload | None:
    """Show the uploader. Return the reader's table, or None if an example is to be shown or there is no file."""
    own = _own_table()
    with st.sidebar:
        _show_uploader(own)
    address = session.address()
    is_wanted = address.get(PARAMETER) == OWN
    with st.container():  # it is always there, so that the figures below are not mounted anew
        if own.file is None:
            if is_wanted:
                st.info(_NO_FILE)
            return None
        if not is_wanted:
            back = own.last_address or Address.of(address.page, **{PARAMETER: OWN})
            links.show(Link(back, f"This is an example. Back to your table {literal(own.file.name)}", backward=True))
            return None
        own.last_address = address
        try:
            return Upload(_settings(own.file), _build)
        except InputError as error:
            renderer.text(message(error))
            live.offer_another_try(error, _KEY)
            return None


def _show_uploader(own: _OwnTable) -> None:
    """A new file takes the place of the last one, and the address then asks for the reader's own table."""
    hint = f"CSV, TSV, xlsx, Parquet or ARFF, up to {limits.MEGABYTES} MB. Only you see it, and it is never stored."
    in_uploader = st.file_uploader(
        "Upload your table", help=hint, max_upload_size=limits.MEGABYTES, key=_UPLOADER, on_change=_hear_uploader
    )
    if in_uploader is not None and (own.file is None or own.file.file_id != in_uploader.file_id):
        _forget()
        own.file = in_uploader
        session.change({PARAMETER: OWN})
        session.rerun()
    if own.file is not None and in_uploader is None:
        st.caption(f"Your table is {literal(own.file.name)}.")
        st.button("Remove it", on_click=_forget)


def _hear_uploader() -> None:
    session.await_run()
    if st.session_state[_UPLOADER] is None:
        _forget()


def _forget() -> None:
    """Let go of the file, and of every study and result that holds its rows."""
    own = _own_table()
    own.file = None
    own.last_address = None
    own.made.clear()
    visitor.current().let_go()
    session.stay()


def _settings(file: UploadedFile) -> dict[str, Any] | None:
    """Return the settings that name the table and its columns, or None until the reader has chosen what is needed."""
    table = _show_table(file)
    columns = list(table.frame)
    key = f"{file.file_id}/{hash(tuple(columns))}"  # other columns get fresh widgets
    with st.sidebar:
        target = st.selectbox("Target", columns, index=_likely_target(table), **_lasting(f"{key}/target"))
        split = st.selectbox("Split", list(SPLITS), format_func=SPLITS.__getitem__, **_lasting(f"{key}/split"))
        needs_column = split != "stratified"
        column_label = "Column of groups" if split == "grouped" else "Column of times"
        by = st.selectbox(column_label, columns, index=None, **_lasting(f"{key}/by")) if needs_column else None
        drop = st.multiselect("Columns to leave out", columns, select_all=False, **_lasting(f"{key}/drop"))

    if target is None:
        st.info("Choose the target in the sidebar.")
        return None
    if needs_column and by is None:
        st.info(f"Choose the {column_label.lower()} in the sidebar.")
        return None
    return {"table": table, "target": target, "split": split, "by": by, "drop": tuple(drop)}


def _lasting(key: str) -> dict[str, Any]:
    """Return the options of a widget that keeps its value while the reader is on other pages."""
    return {"key": key, "persist_state": "session", "on_change": session.await_run}


def _build(make: Callable[..., Study], **settings: Any) -> Study:
    """Return `make(**settings)`. A worker builds the study, which is kept until its settings change."""

    def ask_a_worker() -> Study:
        with st.spinner("Preparing the table"):
            return pool.shared.ask(partial(make, **settings), size=Parcel.of(settings).size)

    return _kept(make, settings, ask_a_worker)


def _kept(maker: Callable[..., Any], settings: dict[str, Any], make_anew: Callable[[], Any]) -> Any:
    """Return the very object that this tab last had from `maker`, unless the settings differ or it was let go."""
    made = _own_table().made
    if maker in made and made[maker].settings == settings:
        return made[maker].value
    made.pop(maker, None)  # which makes room
    new = _Made(settings, make_anew())
    memory.hold(new, Parcel.of(new.value).size)
    made[maker] = new
    return new.value


def _likely_target(table: Table) -> int | None:
    """Return the position of the last column, if it has few enough values to be a target."""
    columns = list(table.frame)
    first_values = table.frame[columns[-1]][:_ROWS_TO_GUESS_FROM]
    return len(columns) - 1 if first_values.nunique() <= MAX_CLASSES else None


def _show_table(file: UploadedFile) -> Table:
    """Show how the file was read, with the controls that change that, and return its table."""
    with st.expander(f"{_HOW_IT_WAS_READ}; change that here"):
        report = st.container()
        overrides = _overrides(file.file_id)
    table = _read(file, overrides)
    scrolls = len(table.notes) > _NOTES_WITHOUT_SCROLLING
    report.container(height=_NOTES_HEIGHT if scrolls else "content").markdown(bullets(table.notes))
    preview = table.frame.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS]
    report.dataframe(preview.astype(str), hide_index=True)
    st.caption(paragraph(_first_notes(table.notes)))
    return table


def _first_notes(notes: list[str]) -> list[str]:
    """Return as many whole notes as suit a caption, and a sentence that says where the others are."""
    fitting = sum(length <= _CAPTION_CHARACTERS for length in accumulate(map(len, notes)))
    others = len(notes) - fitting
    if others <= 1:
        return notes
    return [*notes[:fitting], f"{others:,} more notes are under “{_HOW_IT_WAS_READ}”."]


def _read(file: UploadedFile, overrides: dict[str, Any]) -> Table:
    """Return the file's table. A worker reads it, and again if an override changes."""

    def ask_a_worker() -> Table:
        _own_table().made.clear()  # the studies hold the last table
        content = np.frombuffer(file.getvalue(), np.uint8)
        with st.spinner("Reading the file"):
            return pool.shared.ask(partial(table_work.read, content, file.name, overrides), size=file.size)

    return _kept(table_work.read, {"file": file.file_id, **overrides}, ask_a_worker)


def _overrides(file_id: str) -> dict[str, Any]:
    """Show a control for each guess that the reader makes, and return the arguments for `read_table`."""

    def pick(label: str, options: Iterable[str], **more: Any) -> str | None:
        return st.selectbox(
            label, options, index=None, placeholder="as found", **_lasting(f"{file_id}/{label}"), **more
        )

    overrides: dict[str, Any] = {}
    first, second, third = st.columns(3)
    with first:
        overrides["delimiter"] = pick("Delimiter", DELIMITERS.values())
        overrides["decimal"] = pick("Decimal mark", [".", ","])
        overrides["not_missing"] = st.multiselect(
            "Not missing", MISSING[1:], select_all=False, **_lasting(f"{file_id}/kept")
        )
    with second:
        overrides["encoding"] = pick("Encoding", _ENCODINGS, accept_new_options=True)
        overrides["header"] = st.number_input(
            "Header row; 0 for none",
            min_value=0,
            max_value=_LAST_HEADER_ROW,
            value=None,
            **_lasting(f"{file_id}/header"),
        )
    with third:
        overrides["sheet"] = st.text_input("Sheet", **_lasting(f"{file_id}/sheet")) or None
        overrides["missing"] = st.multiselect(
            "Also missing", ["-999"], accept_new_options=True, **_lasting(f"{file_id}/missing")
        )
    return overrides
