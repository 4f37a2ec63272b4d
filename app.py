"""The dashboard: `pfnviz serve`, or `streamlit run app.py`."""

import streamlit as st

from pfnviz.ui import explorable, server, site


def main() -> None:
    """Streamlit calls this for every run of every page."""
    site.show()


# As a plain script beside pages/, this file would be skipped when a server's first visit is a deep link.
app = st.App(main, lifespan=server.lifespan, routes=explorable.routes(), middleware=server.middleware())
