"""The body map, and the names of its sites."""
