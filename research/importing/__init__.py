"""Data sets from what labelling tools write."""
