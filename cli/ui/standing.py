"""How a copy of a campaign stands, as far as Settings and the list of campaigns need to know."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, cast

from flask import current_app

from cli.ui import current
from cli.ui.wording import PageWording
from ledger import Campaign, FileFault, PitbookError


def pause_in_words(post: dict[str, Any]) -> str:
    """Returns why a copy is paused. `post` is the status's data of that name."""
    # The operation's own sentence has him copy files, which the page cannot do.
    if post["paused_reason"] == "behind":
        return current.say("settings.behind.why")
    return str(post["paused"])


class _LastTrial(NamedTuple):
    # The time of the pass that was the last one then. A later pass knows better than the trial.
    last_pass: str | None
    faults: list[str]
    has_logged_in: bool


def _last_trials() -> dict[Path, _LastTrial]:
    """Returns how each campaign's mailbox was last tried since the page started."""
    return cast(dict[Path, _LastTrial], current_app.extensions.setdefault("mailbox_trials", {}))


def remember_trial(faults: list[str], *, has_logged_in: bool = False) -> None:
    """Notes what a trial of the mailbox has found wrong, as keys of the wording."""
    last_pass = current.campaign().status().data["post"]["last_pass"]
    _last_trials()[current.open_campaign().folder] = _LastTrial(last_pass, faults, has_logged_in)


@dataclass
class Standing:
    folder: Path
    is_by_mail: bool
    has_private: bool = True
    # The mailbox's settings, without any key that is at fault.
    settings: dict[str, Any] = field(default_factory=dict)
    settings_faults: tuple[FileFault, ...] = ()
    # The status's data, in a game by mail. `post` is its part about the mailbox, if there is one.
    status: dict[str, Any] = field(default_factory=dict)
    post: dict[str, Any] | None = None
    paused_reason: str | None = None
    takeover_steps: list[dict[str, str]] = field(default_factory=list)

    @property
    def is_handed_over(self) -> bool:
        return self.paused_reason == "retired"

    @property
    def has_working_settings(self) -> bool:
        return self.post is not None and not self.settings_faults

    @property
    def must_be_resumed(self) -> bool:
        """Tells whether a pause keeps this copy from anything. Most only stop the mail."""
        if self.post is None:
            return self.is_handed_over
        return self.paused_reason is not None

    @property
    def pause_in_words(self) -> str:
        return pause_in_words(self.post) if self.post else ""

    @property
    def has_passes(self) -> bool:
        """Tells whether this page checks the campaign's mail by itself."""
        return current.page().passes.are_on(self.folder)

    @property
    def has_working_password(self) -> bool:
        """Tells whether a password has worked since the page started. A restart may forget it."""
        trial = _last_trials().get(self.folder)
        if trial and self.post and trial.last_pass == self.post["last_pass"]:
            return trial.has_logged_in
        if self.faults_about("mailbox"):
            return False
        if trial and trial.has_logged_in:
            return True
        has_fetched = bool(self.post and self.post["last_fetch"])
        return has_fetched and self.has_passes and not self.must_be_resumed

    def has_step(self, name: str) -> bool:
        return any(step["name"] == name for step in self.takeover_steps)

    def faults_about(self, *reasons: str) -> list[str]:
        """Returns what has gone wrong in the last pass for one of these reasons."""
        if self.post is None:
            return []
        faults = zip(self.post["faults"], self.post["fault_reasons"], strict=True)
        return [fault for fault, reason in faults if reason in reasons]

    @property
    def mailbox_faults(self) -> list[str]:
        """What is wrong with the mailbox, by the later of the last trial and the last pass."""
        trial = _last_trials().get(self.folder)
        if trial and self.post and trial.last_pass == self.post["last_pass"]:
            return [current.say(key) for key in trial.faults]
        return self.faults_about("mailbox", "sending", "settings")


def standing() -> Standing:
    """Returns how the open campaign stands."""
    return standing_of(current.campaign(), current.open_campaign().folder)


def standing_of(campaign: Campaign, folder: Path) -> Standing:
    lang = current.wording().lang
    found = Standing(folder, is_by_mail=campaign.kind == "mail")
    if found.is_by_mail:
        found.status = campaign.status(lang=lang).data
        found.post = found.status.get("post")
    if found.post is None:
        _note_pause_without_mailbox(campaign, found)
    else:
        found.paused_reason = found.post["paused_reason"]
        found.settings = campaign.post_settings(skip_faults=True)
        found.settings_faults = _faults_of_settings(campaign)
    if not found.settings_faults:
        found.takeover_steps = campaign.takeover(lang=lang).data
    return found


def _note_pause_without_mailbox(campaign: Campaign, found: Standing) -> None:
    try:
        # Without a mailbox, this asks no server.
        resuming = campaign.post(resume=True, dry_run=True)
    except PitbookError as error:
        if error.remedy != "private_folder":
            raise
        found.has_private = False
    else:
        found.paused_reason = resuming.data["paused_reason"]


def _faults_of_settings(campaign: Campaign) -> tuple[FileFault, ...]:
    try:
        campaign.post_settings()
    except PitbookError as error:
        if not error.faults:
            raise
        return tuple(error.faults)
    return ()


def players_wording() -> PageWording:
    """Returns the words for what the players read, in their language if the page has it."""
    lang = current.campaign().lang
    return PageWording(lang) if lang in PageWording.languages else current.wording()


def stored_settings() -> dict[str, Any]:
    """Returns the mailbox's settings for an action to change, or raises if there are none."""
    settings = current.campaign().post_settings()
    if not settings:
        raise current.wording().refusal("passes.no_mailbox")
    return settings
