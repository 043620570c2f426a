"""The announcement of a race (T7), as the gazette and the forms print it."""

from events.turbo2000.terms import Feature, Race
from projections.core.wording import Wording
from projections.render import layout

Row = tuple[str, list[str]]


def race_rows(race: Race, say: Wording) -> list[Row]:
    def by_place(money: tuple[int, ...]) -> list[str]:
        return layout.commas([f"{n}. {say.number(amount)}" for n, amount in enumerate(money, 1)])

    none = [say("term.none")]
    rows = [
        (say("gazette.next.sections"), [str(race.sections)]),
        (say("gazette.next.grid"), [str(race.grid)]),
        (say("gazette.next.overtaking"), _costs(race.overtaking, say).split()),
        (say("gazette.next.place_money"), by_place(race.place_money) or none),
    ]
    for bonus in race.bonuses:
        what = say("gazette.next.bonus_for", kind=bonus.kind, section=bonus.section)
        rows.append((say("gazette.next.bonus", kind=bonus.kind), [what, *by_place(bonus.money)]))
    rows += [(say("gazette.next.feature"), _feature(f, say).split()) for f in race.features]
    if race.training_places:
        places = say("gazette.next.places", places=race.training_places)
        rows.append((say("gazette.next.training"), [places]))
    return rows


def address_rows(contact: str, site: str, say: Wording) -> list[Row]:
    given = {"contact": contact, "site": site}
    return [(say(f"gazette.next.{key}"), own.split()) for key, own in given.items() if own]


def race_in_words(race: Race, say: Wording) -> str:
    rows = "; ".join(f"{label}: {' '.join(words)}" for label, words in race_rows(race, say))
    return f"{race.name} ({rows})" if race.name else rows


def _costs(costs: tuple[int, ...], say: Wording) -> str:
    return ", ".join(map(str, costs)) or say("gazette.next.no_overtaking")


def _feature(feature: Feature, say: Wording) -> str:
    effects = []
    if feature.overtaking:
        effects.append(say("gazette.next.own_costs", costs=feature.overtaking))
    elif feature.overtaking is not None:
        effects.append(say("gazette.next.no_overtaking"))
    if feature.risk:
        effects.append(say("gazette.next.added_risk", risk=feature.risk))
    where = say("gazette.next.section", section=feature.section) if feature.section else ""
    return ": ".join(
        filter(None, (", ".join(filter(None, (feature.note, where))), "; ".join(effects)))
    )


def rows_lines(rows: list[Row], indent: str = "  ") -> list[str]:
    width = max(len(label) for label, _ in rows) + 1
    return [
        line
        for label, items in rows
        for line in layout.fill(items, f"{indent}{label:<{width}} ", f"{indent}{'':<{width}} ")
    ]
