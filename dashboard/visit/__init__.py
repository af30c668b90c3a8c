"""A visit, from its photo to its confirmation and history."""
