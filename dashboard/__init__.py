"""The Streamlit server, navigation and shared widgets."""
