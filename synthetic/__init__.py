"""Drawn wounds and scenes with known truth."""
