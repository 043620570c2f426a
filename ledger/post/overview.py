"""The journal, as `status` shows it."""

from dataclasses import replace
from datetime import datetime

from events.codec import plain
from ledger.post.journal import Entries, Letter
from projections.core.report import Report
from projections.render import layout

_LATEST = 5


def _local(time: datetime | None) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}" if time else "never"


def _in_words(letter: Letter) -> str:
    when = _local(letter.sent) if letter.sent else letter.state.upper()
    return f"{when}  {letter.kind} to {letter.to}{f': {letter.fault}' * bool(letter.fault)}"


def with_journal(status: Report, entries: Entries) -> Report:
    sent = [own for own in entries.letters if own.state == "sent"]
    unsent = [own for own in entries.letters if own.state in ("waiting", "failed")]
    fetched = entries.fetched[-_LATEST:]
    data = {
        "last_fetch": entries.last_fetch,
        "held": entries.held or None,
        "faults": entries.faults,
        "fetched": len(entries.fetched),
        "sent": len(sent),
        "latest_fetched": fetched,
        "latest_sent": sent[-_LATEST:],
        "unsent": unsent,
    }
    is_held = f"Round {status.data['open_round']} " in entries.held
    notes = [f"The mailbox was last read: {_local(entries.last_fetch)}.", *entries.faults]
    mails = (f"{_local(own.arrived)}  {own.sender}: {own.outcome}" for own in fetched)
    text = layout.page(
        layout.section("Post", layout.sentences([*notes, *[entries.held] * is_held])),
        layout.section(
            f"Mail fetched ({len(entries.fetched)}), the latest", layout.sentences(mails)
        ),
        layout.section(
            f"Letters sent ({len(sent)}), the latest",
            layout.sentences(map(_in_words, sent[-_LATEST:])),
        ),
        layout.section(
            f"Letters not sent ({len(unsent)})", layout.sentences(map(_in_words, unsent))
        ),
    )
    return replace(status, text=f"{status.text}\n{text}", data=status.data | {"post": plain(data)})
