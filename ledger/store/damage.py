"""The errors about a damaged or missing file of a campaign."""

from events.errors import FileFault, LogError, PitbookError
from events.languages import LANGUAGES
from projections.core.wording import Wording


class DamagedFileError(PitbookError):
    """One of the campaign's files is damaged or missing.

    `reason` is a key of the `damage` wording. `title` is what the message calls the file.
    """

    def __init__(self, file: str, title: str, reason: str, /, **details: object) -> None:
        messages = Wording("en").in_each_language(
            lambda say: say(f"damage.{reason}", subject=title, **details)
        )
        super().__init__(messages["en"])
        self.translations = messages
        self._file = file
        self._reason = reason
        self._details = details

    @property
    def faults(self) -> tuple[FileFault, ...]:
        """Returns the damage as one fault of the file, worded in every language."""
        causes: dict[str, str] = {}
        for lang in LANGUAGES:
            say = Wording(lang)
            # The fault has the file's name as its place, so its cause only says "the file".
            title = say("damage.the_file")
            causes[lang] = say(f"damage.{self._reason}", subject=title, **self._details)
        return (FileFault(self._file, None, (), causes["en"], translations=causes),)


class DamagedCommitError(DamagedFileError, LogError):
    """A commit in log/ is damaged or missing."""
