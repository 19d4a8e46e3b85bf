"""The one kind of error that reaches the user as a message instead of a traceback."""


class HarnessError(Exception):
    """Something the user can put right; the message names the place and the cause."""


class TransientError(HarnessError):
    """Trouble from outside, with nothing to mend in the config: trying again may be enough."""
