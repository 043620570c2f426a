"""The two ways in which reading fails."""

from events.errors import PitbookError
from projections.core.wording import Wording


class UnreadableError(Exception):
    """A line or a value is not understood. `reason` is a key of the `fault` wording."""

    def __init__(self, reason: str, /, **details: int | str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.details = details


class RefusalError(PitbookError):
    """A whole file cannot be taken. `reason` is a key of the `refusal` wording."""

    def __init__(self, source: object, reason: str, line: int = 0, /, **details: int | str) -> None:
        super().__init__()
        self.source = str(source)
        self.reason = reason
        self.line = line
        self.details = details

    def cause(self, say: Wording) -> str:
        return say(f"refusal.{self.reason}", **self.details)

    def message(self, say: Wording) -> str:
        return f"{say('refusal.place', file=self.source, line=self.line)}: {self.cause(say)}"

    def __str__(self) -> str:
        say = Wording("en")
        # A game's own reasons are worded by its desk, in the campaign's language.
        known = say.templates(f"refusal.{self.reason}")
        return self.message(say) if known else f"{self.source}: {self.reason}"
