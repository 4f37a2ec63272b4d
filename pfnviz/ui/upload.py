"""Choosing a table. An upload, and all that is said about it, stays in its visitor's session and out of the address."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pfnviz.engine import memory, pool
from pfnviz.engine.parcels import Parcel
from pfnviz.lessons.form import Upload
from pfnviz.lessons.text import bullets, literal, paragraph
from pfnviz.tables import examples, limits, splits
from pfnviz.tables.cells import MISSING
from pfnviz.tables.delimited import DELIMITERS
from pfnviz.tables.problem import MAX_CLASSES
from pfnviz.tables.reading import Table
from pfnviz.ui import belongings, table_work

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
class _Upload:
    """A table, with the file and the overrides that it was read from."""

    file_id: str
    overrides: dict[str, Any]
    table: Table


def show() -> Upload | None:
    """Show the uploader. Return the reader's table, or None if an example is to be shown."""
    return None


def table_settings(main: DeltaGenerator, more: DeltaGenerator, default: str) -> dict[str, Any] | None:
    """Return the settings that name a table and its columns, or None until the visitor has chosen what is needed."""
    with main:
        file = _chosen_file()
        if file is None:
            return {"table": controls.choice("Or an example", "example", default, examples.EXAMPLES)}
    table = _show_table(file)

    columns = list(table.frame)
    key = f"{file.file_id}/{hash(tuple(columns))}"  # other columns get fresh widgets
    target = main.selectbox("Target", columns, index=_likely_target(table), **_lasting(f"{key}/target"))
    split = main.selectbox("Split", splits.SPLITS, **_lasting(f"{key}/split"))
    needs_column = split != "stratified"
    column_label = "Column of groups" if split == "grouped" else "Column of times"
    by = main.selectbox(column_label, columns, index=None, **_lasting(f"{key}/by")) if needs_column else None
    drop = more.multiselect("Columns to leave out", columns, select_all=False, **_lasting(f"{key}/drop"))

    if target is None:
        st.info("Choose the target in the sidebar.")
        return None
    if needs_column and by is None:
        st.info(f"Choose the {column_label.lower()} in the sidebar.")
        return None
    return {"table": table, "target": target, "split": split, "by": by, "drop": tuple(drop)}


def _chosen_file() -> UploadedFile | None:
    """Show the uploader, and return the visitor's file, or None if an example is to be shown.

    Streamlit empties an uploader when its page is left, so the session keeps the file until the visitor removes it.
    """
    hint = f"CSV, TSV, xlsx, Parquet or ARFF, up to {limits.MEGABYTES} MB. Only you see it, and it is never stored."
    in_uploader = st.file_uploader(
        "Your table", help=hint, max_upload_size=limits.MEGABYTES, key="uploader", on_change=_forget_if_removed
    )
    file: UploadedFile | None = st.session_state.get("file")
    if in_uploader is not None and (file is None or file.file_id != in_uploader.file_id):
        address.clear("example")
        file = st.session_state["file"] = in_uploader
    if file is None:
        return None
    if address.text("example"):  # a link has asked for it
        st.button(f"Back to {literal(file.name)}", on_click=lambda: address.clear("example"))
        return None
    if in_uploader is None:
        st.caption(f"This is your table {literal(file.name)}.")
        st.button("Remove it", on_click=_forget)
    return file


def _forget_if_removed() -> None:
    if st.session_state["uploader"] is None:
        _forget()


def _forget() -> None:
    st.session_state.pop("file", None)
    _uploads().clear()


def _uploads() -> list[_Upload]:
    """Return the tab's list of tables that have been read. It has one at most."""
    uploads = st.session_state.setdefault("uploads", [])
    belongings.of_this_tab().add("uploads", uploads.clear)
    return uploads


def _lasting(key: str) -> dict[str, Any]:
    """Return the options of a widget that keeps its value while the visitor is on other pages."""
    return {"key": key, "persist_state": "session"}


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
    """Return the file's table. A worker reads it, and again if the file or an override changes, or it was let go."""
    uploads = _uploads()
    if uploads and uploads[0].file_id == file.file_id and uploads[0].overrides == overrides:
        return uploads[0].table
    uploads.clear()  # which makes room
    content = np.frombuffer(file.getvalue(), np.uint8)
    with st.spinner("Reading the file"):
        table = pool.shared.ask(partial(table_work.read, content, file.name, overrides), size=file.size)
    upload = _Upload(file.file_id, overrides, table)
    memory.hold(upload, Parcel.of(table).size)
    uploads.append(upload)
    return table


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
