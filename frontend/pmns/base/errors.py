"""The one exception that bad input raises."""


class InputError(Exception):
    """Bad input. The text is the whole message: the place, if there is one, and the cause.

    The command line prints it and exits with status 2.
    """

    __module__ = "pmns.errors"
