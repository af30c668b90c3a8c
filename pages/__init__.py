"""One Streamlit page a file: layout only."""
