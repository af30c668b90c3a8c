"""Data sets, training and evaluation. Only training imports torch."""
