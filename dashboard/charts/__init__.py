"""A wound's course, drawn on a true time axis."""
