"""The table of sponsors, with the drivers' deals and each change to the table."""

from typing import Any

from events.codec import plain
from events.formula_de.league import Sponsor
from events.formula_de.terms import PARTS, SPONSORS
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.formula_de.sponsor_terms import effects_in_words, prices_in_words
from projections.formula_de.state.model import State
from projections.render.document import Block, Prose, items, present, section, text
from projections.tabletop.view import View


def sponsors(state: State, say: Wording) -> View:
    """Shows today's sponsors, those who have left with a deal still running, and the changes."""
    listed = [state.sponsors[name] for name in state.sponsor_table]
    former = [
        sponsor
        for name, sponsor in state.sponsors.items()
        if name not in state.sponsor_table and _is_in_use(name, state)
    ]
    changes = [
        {
            "after_race": change.after_race or None,
            "reason": change.announcement.reason,
            "words": in_words(change.announcement, say),
        }
        for change in reversed(state.sponsor_changes)
    ]
    data = {
        "sponsors": [_as_data(sponsor, state) for sponsor in listed],
        "former_sponsors": [_as_data(sponsor, state) for sponsor in former],
        "changes": changes,
        "can_change": not state.playing,
        "table_size": SPONSORS,
        "parts": list(PARTS),
    }
    told_changes = [f"{when(change['after_race'], say)}: {change['words']}" for change in changes]
    blocks = present(
        section(say("sponsors.table"), _list(listed, state, say)),
        None if listed else Prose(text(say("sponsors.none"))),
        section(say("sponsors.former"), _list(former, state, say)),
        section(say("sponsors.changes"), items(told_changes)),
    )
    return View(data, blocks)


def when(after_race: str | None, say: Wording) -> str:
    """Says when something was done between two races, given the race before it."""
    return say("sponsors.after", race=after_race) if after_race else say("sponsors.at_the_start")


def _is_in_use(name: str, state: State) -> bool:
    offered = [offer.sponsor for driver in state.drivers.values() for offer in driver.offers]
    return name in offered or bool(_deals(name, state))


def _deals(sponsor: str, state: State) -> dict[str, int]:
    """Returns, by driver, how many races his deal with the sponsor has left."""
    return {
        name: driver.deals[sponsor]
        for name, driver in state.drivers.items()
        if sponsor in driver.deals
    }


def _as_data(sponsor: Sponsor, state: State) -> dict[str, Any]:
    """Returns a sponsor under the keys of a notice, with its number on the d20 and its deals."""
    table = state.sponsor_table
    return {
        "number": table.index(sponsor.sponsor) + 1 if sponsor.sponsor in table else None,
        "name": sponsor.sponsor,
        "category": sponsor.category,
        "prices": plain(sponsor.prices),
        "benefit": sponsor.benefit,
        "extra": dict(sponsor.extra),
        "pit_bonus": sponsor.pit_bonus,
        "deals": _deals(sponsor.sponsor, state),
    }


def _list(listed: list[Sponsor], state: State, say: Wording) -> Block | None:
    entries = []
    for sponsor in listed:
        data = _as_data(sponsor, state)
        entries.append(
            say(
                "sponsors.entry",
                number=data["number"],
                sponsor=sponsor.sponsor,
                category=sponsor.category,
                prices=prices_in_words(sponsor, say),
                effects=effects_in_words(sponsor, say),
                benefit=sponsor.benefit,
                deals=[f"{driver} ({races})" for driver, races in data["deals"].items()],
            )
        )
    return items(entries)
