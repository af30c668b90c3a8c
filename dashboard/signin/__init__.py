"""Signing in, and the gate that every request passes before Streamlit sees it."""
