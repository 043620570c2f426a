"""What an audit tells players about a round's beacon, apart from faults."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from events.common import RoundAnnounced
from events.errors import UNFORESEEN
from ledger.core import drand
from ledger.core.beacon import leaves_no_choice
from ledger.core.deadlines import has_zone, is_late
from projections.core.plays import Play
from projections.core.wording import Wording


class Beacons:
    """Follows each round's beacon source and deadline through the log.

    The deadline decides which of drand's values is used. So if it is set or moved after it has
    passed, the game master could know that value.
    """

    def __init__(self) -> None:
        # By round.
        self._sources: dict[str, str] = {}
        self._deadlines: dict[str, str] = {}
        # The rounds whose deadline was set, or moved, too late.
        self._set_late: set[str] = set()
        self._moved_late: set[str] = set()

    def add(self, play: Play, commit_time: str) -> None:
        """Notes the beacon sources and deadlines of the log's next play."""
        # A round announces the next one in its last two events. A play without a round holds
        # announcements, any of which can move a deadline.
        events = play.events[-2:] if play.round else play.events
        for event in events:
            if isinstance(event, RoundAnnounced):
                self._sources[event.round] = event.beacon_source
            label = getattr(event, "round", "")
            deadline = getattr(event, "deadline", None)
            if deadline is not None and self._uses_drand(label):
                # A forged time or deadline must not stop the audit here.
                with suppress(*UNFORESEEN):
                    self._note_deadline(label, deadline, datetime.fromisoformat(commit_time))

    def _uses_drand(self, label: str) -> bool:
        return drand.is_named(self._sources.get(label, ""))

    def _note_deadline(self, label: str, new_deadline: str, logged_at: datetime) -> None:
        """Remembers a round's deadline, and whether it was set or moved when it had passed."""
        old_deadline = self._deadlines.get(label)
        self._deadlines[label] = new_deadline
        if old_deadline is None:
            if _has_passed(new_deadline, logged_at):
                self._set_late.add(label)
        elif old_deadline != new_deadline and (
            _has_passed(old_deadline, logged_at) or _has_passed(new_deadline, logged_at)
        ):
            self._moved_late.add(label)

    def describe(self, label: str, beacon: str, say: Wording) -> list[str]:
        """Returns the sentences that say what a round's beacon was, and where to look it up."""
        pulse = drand.logged_pulse(beacon)
        if not pulse:
            return [say("audit.beacon", beacon=beacon, source=self._sources.get(label))]
        sentences = [say("audit.drand", number=pulse.round, address=drand.address_of(pulse.round))]
        if label in self._set_late:
            sentences.append(say("audit.drand_known"))
        return sentences

    def cautions(self, label: str, beacon: str, say: Wording) -> Iterator[str]:
        """Yields a caution for each reason to doubt a round's beacon.

        Either the game master could have chosen it, or its signature cannot be checked here.
        """
        if pulse := drand.logged_pulse(beacon):
            if not drand.can_be_checked():
                facts = {"signature": pulse.signature, "address": drand.address_of(pulse.round)}
                yield say("audit.caution.drand_unchecked", round=label, **facts)
            if label in self._moved_late:
                yield say("audit.caution.drand_moved", round=label)
        elif self._uses_drand(label):
            yield say("audit.caution.drand_typed", round=label, beacon=beacon)
        elif not leaves_no_choice(beacon):
            yield say("audit.caution.beacon", round=label, beacon=beacon)


def _has_passed(deadline: str, time: datetime) -> bool:
    """Tells whether `time` is after the deadline. Without a zone, a deadline cannot be judged."""
    return bool(deadline) and has_zone(deadline) and is_late(deadline, time)
