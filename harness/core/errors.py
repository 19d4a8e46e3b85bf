"""The one kind of error that reaches the user as a message instead of a traceback."""


class HarnessError(Exception):
    """Something the user can put right; the message names the place and the cause."""


class TransientError(HarnessError):
    """An error whose cause is not in the config, so that trying again may be enough."""
