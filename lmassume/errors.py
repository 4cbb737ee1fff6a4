"""What the library raises and warns with."""


class InputError(ValueError):
    """Input that cannot be used. The message is worded for a student."""


class DataWarning(UserWarning):
    """Something was done to the data, such as dropping a row, that its owner should know of."""
