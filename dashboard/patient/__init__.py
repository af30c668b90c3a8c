"""The parts of the Patient page, and its forms."""
