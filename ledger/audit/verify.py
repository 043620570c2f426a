"""The audit of a whole log. It reads no cache and no private data, and writes nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from events.base import Event, Input
from events.codec import encode, plain
from events.common import (
    START,
    Amended,
    Announcement,
    Retracted,
    RoundOpened,
    TableDiceGiven,
)
from events.errors import LogError, PitbookError
from ledger.audit.kept_gazettes import compare_gazette
from ledger.audit.replay import Auditor
from ledger.core.game import Discrepancy, Progress
from ledger.core.history import Entry, History
from ledger.core.mail_game import as_mail_game
from ledger.store import commits
from ledger.store.private import Private
from projections.core.corrections import changed_inputs
from projections.core.fold import S
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.render import layout


@dataclass
class Fault:
    """`text` says it all. The rest is None where a commit is unreadable."""

    text: str
    commit: int | None = None
    seq: int | None = None
    expected: object = None
    found: object = None


@dataclass
class Discretion:
    round: str
    commit: int
    seq: int
    superseded: bool
    text: str


@dataclass
class Findings:
    faults: list[Fault] = field(default_factory=list)
    discretion: list[Discretion] = field(default_factory=list)
    events: int = 0
    dice: int = 0
    by_hand: int = 0
    complete: bool = True


def verify(
    history: History[S],
    against: Sequence[Path],
    sheets: Sequence[Path],
    lang: str | None,
    progress: Progress | None,
) -> Report:
    """`history` has no cache, and has read nothing yet."""
    damage = _read_chain(history)
    say, findings = Wording(lang or "en"), Findings()
    with suppress(PitbookError, IndexError):
        newest = history.game.version(history.game.newest_version)
        say = newest.wording(lang or history.state(START).lang)
    if history.entries:
        _audit(history, findings, say, progress)
    if damage:
        # A broken seal is the plainer proof, unless the fault lies in an earlier commit.
        earlier = [f for f in findings.faults if f.commit is not None and f.commit < damage.commit]
        located = [fault for fault in findings.faults if fault.seq is not None]
        findings.faults = earlier or [Fault(damage.text, damage.commit), *located]
        findings.complete = False
    comparisons = []
    if not findings.faults:
        comparisons = [compare_gazette(history, kept, say) for kept in against]
        if sheets:
            desk = as_mail_game(history.game, "verify --sheet").desk
            comparisons.append(desk(history, Private(history.folder.private)).compare(sheets, say))
    return _report(history, findings, comparisons, say)


@dataclass
class _Damage:
    commit: int
    text: str


def _read_chain(history: History[S]) -> _Damage | None:
    """Lists the sound commits and, if it can be read at all, the first with a broken seal."""
    log = history.log
    history.require_campaign()
    try:
        log.refresh()
        history.list_plays()
    except LogError as error:
        number = len(log.commits)
        with suppress(LogError, OSError):
            log.commits.append(commits.inspect(number, log.path(number).read_bytes(), sealed=False))
        with suppress(LogError, IndexError):
            history.list_plays()
        return _Damage(number, str(error))
    return None


def _audit(
    history: History[S], findings: Findings, say: Wording, progress: Progress | None
) -> None:
    entry = history.entries[0]
    try:
        auditor = Auditor(history)
        for done, entry in enumerate(history.entries, 1):
            play = history.play(entry)
            findings.events += len(play.events)
            findings.by_hand += history.game.faces_typed(play)
            findings.discretion += _discretion(history, entry, play, say)
            if not findings.faults and (wrong := auditor.check(entry, play)):
                findings.faults.append(_fault(play, wrong, say))
            findings.dice = auditor.dice
            if progress:
                progress(done, len(history.entries))
    except PitbookError as error:
        findings.faults = findings.faults or [Fault(str(error), entry.commit.number)]


def _shown(value: object, say: Wording) -> str:
    if isinstance(value, Event):
        return encode([value]).decode().strip()
    return say("audit.nothing") if value is None else str(value)


def _fault(play: Play, wrong: Discrepancy, say: Wording) -> Fault:
    seq, key = play.first_seq + wrong.at, f"audit.what.{wrong.what}"
    what = say(key) if say.entry(key) else say("audit.what.sum", what=wrong.what)
    lines = layout.wrap(
        say("audit.fault", commit=play.commit, seq=seq, round=play.round, what=what)
    )
    for side, value in (("expected", wrong.expected), ("found", wrong.found)):
        label = f"  {say(f'audit.{side}'):<10}"
        if isinstance(value, Event):
            with suppress(PitbookError, ValueError):
                lines, label = [*lines, *layout.wrap(in_words(value, say), label)], " " * len(label)
        lines.append(label + _shown(value, say))
    return Fault("\n".join(lines), play.commit, seq, plain(wrong.expected), plain(wrong.found))


def _discretion(
    history: History[S], entry: Entry, play: Play, say: Wording
) -> Iterator[Discretion]:
    def item(seq: int, text: str) -> Discretion:
        return Discretion(play.round, play.commit, seq, history.is_superseded(entry), text)

    streams = [given.stream for given in play.all(TableDiceGiven)]
    listed = history.game.discretion + (Retracted,) * (entry.edition == 1)
    for seq, event in play.numbered():
        if not isinstance(event, Input):
            break
        if isinstance(event, RoundOpened) and event.beacon:
            yield item(seq, say("audit.beacon", beacon=event.beacon))
        elif isinstance(event, TableDiceGiven) and event.stream == streams[0]:
            yield item(seq, say("audit.table_dice", streams=streams))
        elif isinstance(event, Amended) and event.first_round == play.round and entry.edition > 1:
            old = history.play(history.entry(entry.round, entry.edition - 1))
            yield item(
                seq, " ".join([in_words(event, say), *changed_inputs(old.events, play.events, say)])
            )
        elif isinstance(event, listed) or (isinstance(event, Announcement) and not play.round):
            yield item(seq, in_words(event, say))


def _report(
    history: History[S], findings: Findings, comparisons: list[Report], say: Wording
) -> Report:
    ok = not findings.faults and all(comparison.ok for comparison in comparisons)
    counts = {
        "commits": len(history.log.commits),
        "rounds": max(0, sum(bool(entry.round) for entry in history.entries) - 1),
        "events": findings.events,
        "dice": findings.dice,
    }
    seal = None if findings.faults else history.log.commits[-1].seal
    if findings.faults:
        body = [fault.text.split("\n") for fault in findings.faults]
    else:
        keys = (f"audit.checked.{name}" for name in ("seals", "dice", "rounds", "sums"))
        checks = (say(key, **counts) for key in keys if say.entry(key))
        body = [layout.sentences(checks), [say("audit.last_seal"), f"  {seal}"]]
    acts = [
        say(
            "audit.act",
            round=act.round,
            commit=act.commit,
            seq=act.seq,
            text=act.text,
            superseded=act.superseded and say("audit.superseded"),
        )
        for act in findings.discretion
    ]
    acts += [say("audit.faces", count=findings.by_hand)] if findings.by_hand else []
    acts += [] if findings.complete else [say("audit.unread")]
    text = layout.page(
        [say("audit.passed" if ok else "audit.failed")],
        *(comparison.text.split("\n") for comparison in comparisons),
        *body,
        layout.wrap(say("audit.advice")) if ok and not comparisons else [],
        layout.section(say("audit.discretion"), layout.sentences(acts or [say("term.none")])),
    )
    data = {"ok": ok, **counts, "seal": seal} | {
        "faults": [asdict(fault) for fault in findings.faults],
        "comparisons": [comparison.data for comparison in comparisons],
        "discretion": [asdict(act) for act in findings.discretion],
    }
    strays = [say("audit.stray", name=name) for name in history.log.strays()]
    return Report(text, data, ok, tuple(strays))
