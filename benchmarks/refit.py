"""Counts how many later race entries an amendment loses, with `refit` and without."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.measuring import SEED, Result
from ledger import Campaign

AMENDMENTS = 20
# An entry is lost if this rule rejects it: the team must have its car's parts and its driver.
_RULE_OF_ENTRIES = "T8"

# The event `order.entry`, as `Campaign.events` gives it.
_Entry = dict[str, Any]


def results(scratch: Path) -> Iterator[Result]:
    """Measures what share of later race entries is lost by amending an earlier one.

    For a sample of entries, it tries changing the boost, and striking the team's sheets. No
    amendment is stored.
    """
    campaign = Campaign.simulate(scratch / "amended", teams=12, years=2, seed=SEED)
    last_round = campaign.rounds[-1]
    entries = campaign.events(type="order.entry")
    candidates = [entry for entry in entries if entry["round"] != last_round]
    sample = Random(1).sample(candidates, AMENDMENTS)
    later_entries = _count_later_entries(campaign, sample)

    for work, limit, is_struck in (("a mistyped boost", 0.5, False), ("a struck sheet", 4, True)):
        lost_without_refit = 0
        lost_with_refit = 0
        for entry in sample:
            sheet = None if is_struck else _write_with_other_boost(entry, scratch)
            lost_without_refit += _count_lost_entries(campaign, entry, sheet, refit=False)
            lost_with_refit += _count_lost_entries(campaign, entry, sheet, refit=True)
        percent = 100 * lost_with_refit / later_entries
        detail = f"{lost_with_refit} of {later_entries}; {lost_without_refit} without refit"
        yield Result(f"% of entries lost after {work}", percent, limit, detail)


def _count_later_entries(campaign: Campaign, sample: list[_Entry]) -> int:
    """Counts the entries accepted in rounds after each entry of the sample, and adds them up."""
    rounds = campaign.rounds
    accepted_in = [entry["round"] for entry in campaign.events(type="entry.accepted")]
    total = 0
    for entry in sample:
        for later_round in rounds[rounds.index(entry["round"]) + 1 :]:
            total += accepted_in.count(later_round)
    return total


def _count_lost_entries(
    campaign: Campaign, entry: _Entry, corrected_sheet: Path | None, *, refit: bool
) -> int:
    """Tries an amendment, and returns how many entries of later rounds it would lose.

    Without a corrected sheet, the amendment strikes all that the entry's team sent for that round.
    """
    if corrected_sheet:
        report = campaign.amend(entry["round"], corrected_sheet, refit=refit)
    else:
        report = campaign.amend(entry["round"], without=entry["team"], refit=refit)
    lost = 0
    for label, rejections in report.data["newly_rejected"].items():
        if label != entry["round"]:
            rules = [rejection["rule"] for rejection in rejections]
            lost += rules.count(_RULE_OF_ENTRIES)
    return lost


def _write_with_other_boost(entry: _Entry, scratch: Path) -> Path:
    """Writes the entry as a sheet with another boost from 1 to 9, and returns the file."""
    other_boost = (entry["boost"] + 2) % 9 + 1
    text = re.sub(r"\+d \d", f"+d {other_boost}", entry["text"])
    sheet = f"RENNMELDEBLATT\nRENNSTALL: {entry['team']}\nRENNEN: {entry['round']}\n{text}\n"
    path = scratch / "corrected.txt"
    path.write_text(sheet, encoding="utf-8")
    return path
