"""The errors that Pitbook raises on purpose. Their text is written for the user."""


class PitbookError(Exception):
    """A request was refused. The message says why, and what to do."""


class LogError(PitbookError):
    """The log is damaged, incomplete, or written by a newer Pitbook."""


class IntegrityError(PitbookError):
    """An event contradicts the state that it is applied to."""
