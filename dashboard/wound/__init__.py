"""The parts of the Wound page, and its forms."""
