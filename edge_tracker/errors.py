"""The error that users are meant to read."""


class InputError(ValueError):
    """A file, setting or argument that cannot be used. The message is one line and names the cause."""
