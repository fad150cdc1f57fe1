"""Beliefboard. Start it with `streamlit run app.py`."""

import streamlit as st

from bn_ui import serving, startup


def main() -> None:
    startup.wait()
    serving.dress_page()
    pages = [
        st.Page("pages/model.py", title="Model", default=True),
        st.Page("pages/independence.py", title="Independence"),
        st.Page("pages/causality.py", title="Causality"),
        st.Page("pages/explain.py", title="Explain"),
        st.Page("pages/analysis.py", title="Analysis"),
        st.Page("pages/data.py", title="Data"),
        st.Page("pages/time.py", title="Time"),
        st.Page("pages/decisions.py", title="Decisions"),
        st.Page("pages/lessons.py", title="Lessons"),
    ]
    st.navigation(pages, position="top").run()


# As a plain script, a cold link to a page would skip this file, because the folder is named pages.
app = st.App(main, routes=serving.routes(), lifespan=startup.lifespan)
