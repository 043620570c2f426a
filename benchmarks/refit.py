"""How many later entries an amendment loses, with `refit` and without."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.measuring import Result
from ledger import Campaign

AMENDMENTS = 20


def results(scratch: Path) -> Iterator[Result]:
    campaign = Campaign.simulate(scratch / "amended", teams=12, years=2, seed="1" * 64)
    entries, rounds = list(campaign.events(type="order.entry")), campaign.rounds
    accepted = [entry["round"] for entry in campaign.events(type="entry.accepted")]
    sample = Random(1).sample([e for e in entries if e["round"] != rounds[-1]], AMENDMENTS)
    later = sum(rounds.index(own) > rounds.index(e["round"]) for e in sample for own in accepted)

    def lost(entry: dict[str, Any], *sheets: Path, refit: bool) -> int:
        without = () if sheets else entry["team"]
        outcome = campaign.amend(entry["round"], *sheets, without=without, refit=refit).data
        return sum(
            note["rule"] == "T8"
            for label, notes in outcome["newly_rejected"].items()
            for note in notes
            if label != entry["round"]
        )

    for work, limit, mistyped in (("a mistyped boost", 0.5, True), ("a struck sheet", 4, False)):
        counts = [0, 0]
        for entry in sample:
            sheets = [_with_other_boost(entry, scratch)] if mistyped else []
            counts = [n + lost(entry, *sheets, refit=bool(on)) for on, n in enumerate(counts)]
        detail = f"{counts[1]} of {later}; {counts[0]} without refit"
        yield Result(f"% of entries lost after {work}", 100 * counts[1] / later, limit, detail)


def _with_other_boost(entry: dict[str, Any], scratch: Path) -> Path:
    text = re.sub(r"\+d \d", f"+d {(entry['boost'] + 2) % 9 + 1}", entry["text"])
    sheet = f"RENNMELDEBLATT\nRENNSTALL: {entry['team']}\nRENNEN: {entry['round']}\n{text}\n"
    (path := scratch / "corrected.txt").write_text(sheet, encoding="utf-8")
    return path
