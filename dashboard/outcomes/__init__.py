"""The parts of the Outcomes page."""
