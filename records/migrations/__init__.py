"""Alembic's scripts, run when a clinic is opened."""
