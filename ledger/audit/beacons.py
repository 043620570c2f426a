"""What an audit says of a round's beacon, beyond a fault."""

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
    """Is shown every play in the log's order, with the time of its commit."""

    def __init__(self) -> None:
        # By round.
        self._sources: dict[str, str] = {}
        self._deadlines: dict[str, str] = {}
        self._set_late: set[str] = set()
        self._moved_late: set[str] = set()

    def add(self, play: Play, time: str) -> None:
        # A round ends in the next one's announcement and commitment. A notice can move a deadline.
        for event in play.events[-2:] if play.round else play.events:
            if isinstance(event, RoundAnnounced):
                self._sources[event.round] = event.beacon_source
            label, deadline = getattr(event, "round", ""), getattr(event, "deadline", None)
            if deadline is not None and drand.is_named(self._sources.get(label, "")):
                with suppress(*UNFORESEEN):
                    self._note(label, deadline, datetime.fromisoformat(time))

    def _note(self, label: str, new: str, time: datetime) -> None:
        old, self._deadlines[label] = self._deadlines.get(label), new
        if old != new and any(own and has_zone(own) and is_late(own, time) for own in (old, new)):
            (self._set_late if old is None else self._moved_late).add(label)

    def told(self, label: str, beacon: str, say: Wording) -> list[str]:
        if not (pulse := drand.logged_pulse(beacon)):
            return [say("audit.beacon", beacon=beacon, source=self._sources.get(label))]
        late = [say("audit.drand_known")] * (label in self._set_late)
        return [
            say("audit.drand", number=pulse.round, address=drand.address_of(pulse.round)),
            *late,
        ]

    def cautions(self, label: str, beacon: str, say: Wording) -> Iterator[str]:
        if pulse := drand.logged_pulse(beacon):
            if not drand.can_be_checked():
                facts = {"signature": pulse.signature, "address": drand.address_of(pulse.round)}
                yield say("audit.caution.drand_unchecked", round=label, **facts)
            if label in self._moved_late:
                yield say("audit.caution.drand_moved", round=label)
        elif drand.is_named(self._sources.get(label, "")):
            yield say("audit.caution.drand_typed", round=label, beacon=beacon)
        elif not leaves_no_choice(beacon):
            yield say("audit.caution.beacon", round=label, beacon=beacon)
