"""The errors that Pitbook raises on purpose. Their text is written for the user."""


class PitbookError(Exception):
    """A request was refused. The message says why, and what to do."""


class LogError(PitbookError):
    """The log is damaged, incomplete, or written by a newer Pitbook."""


class IllegalActionError(PitbookError):
    """The rules of a table game refuse an action. `reason` is a key of the `illegal` wording."""

    def __init__(self, rule: str, reason: str, /, **details: object) -> None:
        super().__init__(f"{reason} ({rule})")
        self.rule, self.reason, self.details = rule, reason, details


class RollNeededError(PitbookError):
    """This campaign rolls its dice at the table, and an action needs one more than it was given."""

    def __init__(self, message: str, question: str) -> None:
        super().__init__(message)
        self.question = question


class UsageError(PitbookError):
    """Arguments are missing that only some games need."""


class IntegrityError(PitbookError):
    """An event contradicts the state that it is applied to."""
