"""Compares a log with those that the same browser has verified before."""

from collections.abc import Mapping
from typing import Any

import msgspec

from events.common import START
from ledger.browser.findings import Finding, Sort, finding
from ledger.core.history import History
from projections.core.fold import S
from projections.core.wording import Wording

# Enough of a seal that nobody can make two commits share it.
_DIGITS = 24


class Seen(msgspec.Struct):
    """A log as a browser remembers it. Earlier releases kept neither its name nor its `chain`."""

    seal: str
    commit: int
    day: str
    name: str = ""
    # The first digits of every seal, one after the other.
    chain: str = ""


def compare_with_seen(
    history: History[S],
    remembered: Mapping[str, Any],
    today: str,
    say: Wording,
    *,
    is_site_settled: bool,
) -> dict[str, Any]:
    """Compares the log with those that the browser remembers, to see if it was rewritten.

    Returns the findings, a sentence if an earlier seal is still there, and what to remember now.
    `remembered` has up to two logs: under "site" the one last seen on this site, and under "log"
    the last copy of this campaign's log. `is_site_settled` says that the site's front page and its
    log are of the same upload.
    """
    commits = history.log.commits
    chain = "".join(commit.seal[:_DIGITS] for commit in commits)
    now = Seen(commits[-1].seal, commits[-1].number, today, history.state(START).name, chain)
    findings: dict[str, Finding] = {}
    confirmed = ""
    for place, record in remembered.items():
        if not record:
            continue
        seen = msgspec.convert(record, Seen)
        facts = {"day": seen.day, "commit": seen.commit, "seal": seen.seal, "name": seen.name}
        if history.commit_sealed(seen.seal):
            confirmed = say("tools.audit.seen.unchanged", **facts)
            continue
        must_be_latest = place == "site" and is_site_settled
        key, sort = _why_seal_is_missing(seen, now, must_be_latest=must_be_latest)
        text = say(f"tools.audit.seen.{key}", **facts)
        # Both records often hold the same seal. Then only the first finding is kept, which is the
        # site's and says more.
        findings.setdefault(seen.seal, finding(sort, text, asks="forget"))
    return {
        "findings": list(findings.values()),
        "confirmed": confirmed,
        "now": msgspec.to_builtins(now),
    }


def _why_seal_is_missing(seen: Seen, now: Seen, *, must_be_latest: bool) -> tuple[str, Sort]:
    """Says why the log `now` lacks the last seal of the log that was `seen` before.

    Returns the key of a sentence, and the sort of the finding. A log that is only shorter may be an
    old copy, so that is a fault only if it `must_be_latest`.
    """
    if seen.name not in ("", now.name):
        return "other_campaign", "caution"
    is_shorter = now.commit < seen.commit
    has_other_seals = bool(seen.chain) and not seen.chain.startswith(now.chain)
    if not is_shorter or has_other_seals:
        return "rewritten", "fault"
    if must_be_latest:
        return "cut_short", "fault"
    if seen.chain:
        return "shorter", "caution"
    return "shorter_unchecked", "caution"
