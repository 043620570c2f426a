"""What an audit has found, in words and as JSON."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from events.base import Event
from events.codec import encode, plain
from events.common import START, Amended, RoundOpened, TableDiceGiven
from events.errors import PitbookError
from ledger.audit.verify import Damage, Discretion, Findings, WrongEvent
from ledger.core.history import History
from projections.core.corrections import changed_inputs
from projections.core.fold import S
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.render import layout


@dataclass
class _Fault:
    """`text` says it all. The rest is None where a commit is unreadable."""

    text: str
    commit: int
    seq: int | None = None
    expected: object = None
    found: object = None


def wording_of(history: History[S], lang: str | None) -> Wording:
    """Even of a log that is too damaged to say which game it plays."""
    say = Wording(lang or "en")
    with suppress(PitbookError, IndexError):
        newest = history.game.version(history.game.newest_version)
        say = newest.wording(lang or history.state(START).lang)
    return say


def verdict(
    history: History[S], findings: Findings, comparisons: Sequence[Report], say: Wording
) -> Report:
    faults = [_fault(fault, say) for fault in findings.faults]
    acts = [_act(history, act, say) for act in findings.discretion]
    ok = not faults and all(comparison.ok for comparison in comparisons)
    counts = {
        "commits": len(history.log.commits),
        "rounds": max(0, sum(bool(ref.round) for ref in history.refs) - 1),
        "events": findings.events,
        "dice": findings.dice,
    }
    seal = None if faults else history.log.commits[-1].seal
    text = layout.page(
        [say("audit.passed" if ok else "audit.failed")],
        *(comparison.text.split("\n") for comparison in comparisons),
        *(fault.text.split("\n") for fault in faults),
        _checks_passed(counts, seal, say) if seal else [],
        layout.wrap(say("audit.advice")) if ok and not comparisons else [],
        _discretion_section(acts, findings, say),
    )
    data = {"ok": ok, **counts, "seal": seal} | {
        "faults": [*map(asdict, faults)],
        "comparisons": [comparison.data for comparison in comparisons],
        "discretion": acts,
    }
    strays = [say("audit.stray", name=name) for name in history.log.strays()]
    return Report(text, data, ok, tuple(strays))


def _checks_passed(counts: dict[str, int], seal: str, say: Wording) -> list[str]:
    keys = (f"audit.checked.{name}" for name in ("seals", "dice", "rounds", "sums"))
    checks = layout.sentences(say(key, **counts) for key in keys if say.templates(key))
    return layout.paragraphs(checks, [say("audit.last_seal"), f"  {seal}"])


def _discretion_section(acts: list[dict[str, Any]], findings: Findings, say: Wording) -> list[str]:
    sentences = [
        say("audit.act", **act | {"superseded": act["superseded"] and say("audit.superseded")})
        for act in acts
    ]
    if findings.by_hand:
        sentences.append(say("audit.faces", count=findings.by_hand))
    if not findings.complete:
        sentences.append(say("audit.unread"))
    return layout.section(
        say("audit.discretion"), layout.sentences(sentences or [say("term.none")])
    )


def _act(history: History[S], act: Discretion, say: Wording) -> dict[str, Any]:
    ref = act.ref
    place = {"round": ref.round, "commit": ref.commit.number, "seq": act.seq}
    try:
        text = _act_in_words(history, act, say)
    except PitbookError:
        # A forged event may have no words, and must not stop the verdict on it.
        text = _shown(act.event, say)
    return place | {"superseded": history.is_superseded(ref), "text": text}


def _act_in_words(history: History[S], act: Discretion, say: Wording) -> str:
    match act.event:
        case RoundOpened(beacon=beacon):
            return say("audit.beacon", beacon=beacon)
        case TableDiceGiven():
            streams = [given.stream for given in history.play(act.ref).all(TableDiceGiven)]
            return say("audit.table_dice", streams=streams)
        case Amended():
            replaced = history.ref(act.ref.round, act.ref.edition - 1)
            old, new = history.play(replaced).events, history.play(act.ref).events
            return " ".join([in_words(act.event, say), *changed_inputs(old, new, say)])
    return in_words(act.event, say)


def _shown(value: object, say: Wording) -> str:
    if isinstance(value, Event):
        return encode([value]).decode().strip()
    return say("audit.nothing") if value is None else str(value)


def _fault(fault: Damage | WrongEvent, say: Wording) -> _Fault:
    if isinstance(fault, Damage):
        return _Fault(fault.cause, fault.commit)
    commit, label, seq, wrong = fault
    key = f"audit.what.{wrong.what}"
    what = say(key) if say.templates(key) else say("audit.what.sum", what=wrong.what)
    lines = layout.wrap(say("audit.fault", commit=commit, seq=seq, round=label, what=what))
    for side, value in (("expected", wrong.expected), ("found", wrong.found)):
        lead = f"  {say(f'audit.{side}'):<10}"
        if isinstance(value, Event):
            with suppress(PitbookError, ValueError):
                lines, lead = [*lines, *layout.wrap(in_words(value, say), lead)], " " * len(lead)
        lines.append(lead + _shown(value, say))
    return _Fault("\n".join(lines), commit, seq, plain(wrong.expected), plain(wrong.found))
