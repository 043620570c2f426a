"""Refuses a write if the campaign has changed since the revision that the write was made for."""

from collections.abc import Sequence

from events.errors import CampaignChangedError
from events.languages import LANGUAGES
from ledger.campaign.changes import TOPICS, UNKNOWN_CHANGE, Change, changes_between
from ledger.campaign.revision import Revision, current_revision
from ledger.store.folder import Folder
from projections.core.wording import Wording
from projections.hosting.wording import ENGLISH, host_wording

_MOST_SENTENCES = 8


class Expectation:
    """The revision that one `expecting` block goes by, and the topics that matter to it."""

    def __init__(self, folder: Folder, token: str, topics: Sequence[str]) -> None:
        for topic in topics:
            if topic not in TOPICS:
                raise ENGLISH.refusal("changed.no_such_topic", topic=str(topic), topics=TOPICS)
        revision = Revision.from_token(token)
        if revision is None:
            raise _refusal([UNKNOWN_CHANGE])
        self._folder = folder
        self._revision = revision
        self._topics = topics if topics else TOPICS

    def require_met(self) -> None:
        """Raises `CampaignChangedError` if something of its topics has changed."""
        now = current_revision(self._folder)
        if changes := changes_between(self._revision, now, self._folder, self._topics):
            raise _refusal(changes)

    def accept_own_write(self) -> None:
        """Goes by the present revision from here on. The caller still holds the writers' lock."""
        self._revision = current_revision(self._folder)


def _refusal(changes: list[Change]) -> CampaignChangedError:
    sentences: dict[str, list[str]] = {}
    messages: dict[str, str] = {}
    for lang in LANGUAGES:
        say = host_wording(lang)
        sentences[lang] = _in_words(changes, say)
        messages[lang] = say("changed.refusal", changes=" ".join(sentences[lang]))
    error = CampaignChangedError(messages["en"])
    error.translations = messages
    error.changes = sentences
    return error


def _in_words(changes: list[Change], say: Wording) -> list[str]:
    sentences = [say(f"changed.what.{change.kind}", name=change.name) for change in changes]
    if len(sentences) <= _MOST_SENTENCES:
        return sentences
    shown = sentences[: _MOST_SENTENCES - 1]
    return [*shown, say("changed.more", count=len(sentences) - len(shown))]
