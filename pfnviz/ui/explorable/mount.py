"""Put a view on the page, and hear its gestures.

A view called NAME is the files NAME.js and NAME.css in this folder. The script may import its neighbours, and exports

    export default function create(root, link) {
      // Build the view inside the element `root`, once. It is kept, with its state, from run to run.
      return { update(data, theme) {}, destroy() {} };  // `create` may be async, and `destroy` is optional
    }

`update` gets the `data` of `mount`, whenever they or the theme change, and whenever Python has heard a gesture.
`theme` has `dark`, `text`, `background`, `primary` and `font`. Styles can use Streamlit's `--st-*` variables.

A gesture is any JSON object. One message is in flight at a time, and the gestures behind it wait:

    link.send(gesture)  reaches Python exactly once, and in order. Use it for a tap, or for the end of a drag.
    link.move(gesture)  is dropped if another gesture comes while it waits. Use it during a drag.
    link.idle           tells whether Python has heard everything, so that `data` reflect every gesture.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pfnviz.ui import belongings
from pfnviz.ui.explorable import assets

Gesture = dict[str, Any]

_LISTENERS = "gesture listeners"  # in the session's state, by their views' keys

_COMPONENT = st.components.v2.component(
    "explorable",
    js=(assets.FOLDER / "start.js").read_text(encoding="utf-8"),
    isolate_styles=False,  # Plotly puts its styles in the document's head
)


def mount(
    view: str,
    data: dict[str, Any],
    *,
    key: str,
    height: int,
    on_gesture: Callable[[Gesture], None] | None = None,
) -> None:
    """Show `view` with `data`, which must be plain JSON. `height` is the room, in pixels, to hold while it loads.

    `on_gesture` is called with each gesture, before the run that the gesture causes. Inside a fragment only the
    fragment runs, unless `on_gesture` edits the address. A gesture comes from a browser, so check what it holds.
    """
    heard_key = f"{key}/heard"
    st.session_state.setdefault(_LISTENERS, {})[key] = on_gesture
    belongings.of_this_tab().add(_LISTENERS, st.session_state[_LISTENERS].clear)

    # Streamlit keeps this function until the visitor closes the tab. It must not hold `on_gesture`, and so a result.
    def hear() -> None:
        message = st.session_state[key].get("message")
        listener = st.session_state[_LISTENERS].get(key)
        if not message or listener is None or message["id"] == st.session_state.get(heard_key):
            return  # the browser repeats a message until it is answered
        st.session_state[heard_key] = message["id"]
        for gesture in message["gestures"]:
            listener(gesture)

    envelope = {
        "assets": assets.address(),
        "view": view,
        "key": key,
        "height": height,
        "heard": st.session_state.get(heard_key),
        "data": data,
    }
    _COMPONENT(key=key, data=envelope, on_message_change=hear)


def forget_views() -> None:
    """Let go of what the views' `on_gesture` hold. Call it when the visitor leaves a page."""
    st.session_state.get(_LISTENERS, {}).clear()
