from streamlit.proto.WidgetStates_pb2 import WidgetStates
from streamlit.testing.v1 import AppTest


def page():
    import streamlit as st

    from woundtrack.dashboard.predictions.address import choose

    if st.query_params["run"] != "awaited":
        choose("Run", "run", {"old": "old", "other": "other"})


def test_the_late_value_of_a_widget_that_has_gone_does_not_move_the_address():
    app = AppTest.from_function(page, default_timeout=60)
    app.query_params["run"] = "old"
    app.run().selectbox[0].select("other").run()
    assert app.query_params["run"] == "other"

    late = WidgetStates(widgets=[{"id": app.selectbox[0].id, "string_value": "other"}])
    app.query_params["run"] = "awaited"
    app.run()._run(late)
    assert app.query_params["run"] == "awaited"
