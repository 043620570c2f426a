"""An error about files, whose message is more than a list of their faults."""

from collections.abc import Iterable

from events.errors import FileFault, PitbookError


class RefusedFilesError(PitbookError):
    """Files cannot be used. The message says so in its own words, and `faults` has the data."""

    def __init__(self, refusal: PitbookError, faults: Iterable[FileFault]) -> None:
        super().__init__(str(refusal))
        self.translated(refusal.lang, refusal.translations)
        self._faults = tuple(faults)

    @property
    def faults(self) -> tuple[FileFault, ...]:
        return self._faults
