"""Choosing a table. An upload, and all that is said about it, stays in its visitor's session and out of the address."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pfnviz.tables import examples, limits, splits
from pfnviz.tables.cells import MISSING
from pfnviz.tables.delimited import DELIMITERS
from pfnviz.tables.problem import MAX_CLASSES
from pfnviz.tables.reading import Table, read_table
from pfnviz.ui import address, controls
from pfnviz.ui.text import literal

_ENCODINGS = ("utf-8", "utf-16", "windows-1252", "windows-1250", "mac-roman", "shift-jis")


def _overrides(file_id: str) -> dict[str, Any]:
    def pick(label: str, options: Any, **more: Any) -> Any:
        return st.selectbox(label, options, key=f"{file_id}/{label}", index=None, placeholder="as found", **more)

    first, second, third = st.columns(3)
    with first:
        options = {"delimiter": pick("Delimiter", DELIMITERS.values()), "decimal": pick("Decimal mark", [".", ","])}
    with second:
        options["encoding"] = pick("Encoding", _ENCODINGS, accept_new_options=True)
        options["header"] = st.number_input("Header row; 0 for none", 0, 200, None, key=f"{file_id}/header")
    with third:
        options["sheet"] = st.text_input("Sheet", key=f"{file_id}/sheet") or None
        options["missing"] = st.multiselect("Also missing", ["-999"], key=f"{file_id}/missing", accept_new_options=True)
    options["not_missing"] = first.multiselect("Not missing", MISSING[1:], key=f"{file_id}/kept", select_all=False)
    return options


def _read(file: Any) -> Table:
    """It is read again only when the file or an override changes."""
    with st.expander("How the file was read; change that here"):
        report, options = st.container(), _overrides(file.file_id)
    if st.session_state.get("upload", (None,))[0] != (file.file_id, options):
        file.seek(0)
        with st.spinner("Reading the file"):
            st.session_state["upload"] = (file.file_id, options), read_table(file, **options)
    table: Table = st.session_state["upload"][1]
    report.markdown("\n".join(f"- {literal(note)}" for note in table.notes[:30]))
    report.dataframe(table.frame.iloc[:5, :50].astype(str), hide_index=True)
    st.caption(literal(" ".join(table.notes)))
    return table


def table_settings(main: DeltaGenerator, more: DeltaGenerator, default: str) -> dict[str, Any] | None:
    """The settings that name a table and its columns; None until the visitor has chosen what is needed."""
    with main:
        hint = f"CSV, TSV, xlsx, Parquet or ARFF, up to {limits.MEGABYTES} MB. Only you see it, and it is never stored."
        file = st.file_uploader("Your table", help=hint, max_upload_size=limits.MEGABYTES)
        if file is None:
            st.session_state.pop("upload", None)
            return {"table": controls.choice("Or an example", "example", default, examples.EXAMPLES)}
    address.clear("example")
    table = _read(file)
    names, key = list(table.frame), f"{file.file_id}/{hash(tuple(table.frame))}"
    with main:
        likely = len(names) - 1 if table.frame[names[-1]][:1000].nunique() <= MAX_CLASSES else None
        target = st.selectbox("Target", names, index=likely, key=f"{key}/target")
        split = st.selectbox("Split", splits.SPLITS, key=f"{key}/split")
        label = "Column of groups" if split == "grouped" else "Column of times"
        by = None if split == "stratified" else st.selectbox(label, names, index=None, key=f"{key}/by")
    drop = more.multiselect("Columns to leave out", names, key=f"{key}/drop", select_all=False)
    if target is None or (split != "stratified" and by is None):
        st.info(f"Choose the {'target' if target is None else label.lower()} in the sidebar.")
        return None
    return {"table": table, "target": target, "split": split, "by": by, "drop": tuple(drop)}
