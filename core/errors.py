class InputError(ValueError):
    """Something a person gave us cannot be used. The message is one line, fit to show them."""
