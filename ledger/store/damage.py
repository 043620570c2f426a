"""The errors about a damaged or missing file of a campaign."""

from events.errors import FileFault, LogError, PitbookError
from events.languages import LANGUAGES
from projections.core.wording import Wording


class DamagedFileError(PitbookError):
    """One of the campaign's files is damaged or missing.

    `reason` is a key of the `damage` wording. `subject` is what the message calls the file.
    """

    def __init__(self, file: str, subject: str, reason: str, /, **details: object) -> None:
        super().__init__(Wording("en")(f"damage.{reason}", subject=subject, **details))
        self._file = file
        self._reason = reason
        self._details = details

    @property
    def faults(self) -> tuple[FileFault, ...]:
        causes: dict[str, str] = {}
        for lang in LANGUAGES:
            say = Wording(lang)
            subject = say("damage.the_file")
            causes[lang] = say(f"damage.{self._reason}", subject=subject, **self._details)
        return (FileFault(self._file, None, (), causes["en"], translations=causes),)


class DamagedCommitError(DamagedFileError, LogError):
    """A commit in log/ is damaged or missing."""
