"""The parts of the Labelling and Agreement pages."""
