"""The announcement of a race (T7), as the gazette and the forms print it."""

from events.turbo2000.terms import Feature, Race
from projections.core.wording import Wording
from projections.render import layout

# A label, and the pieces of its text. A line may break between two pieces.
Row = tuple[str, list[str]]


def race_rows(race: Race, say: Wording, *, space_after_place: str = " ") -> list[Row]:
    """Returns a labelled row for each fact of a race: its track, its prizes and its training.

    `space_after_place` stands between a place and its prize, as in "1. 500,000".
    """

    def prizes(money: tuple[int, ...]) -> list[str]:
        by_place = [
            f"{place}.{space_after_place}{say.number(amount)}"
            for place, amount in enumerate(money, 1)
        ]
        return layout.commas(by_place)

    rows = [
        (say("gazette.next.sections"), [str(race.sections)]),
        (say("gazette.next.grid"), [str(race.grid)]),
        (say("gazette.next.overtaking"), _overtaking_costs(race.overtaking, say).split()),
        (say("gazette.next.place_money"), prizes(race.place_money) or [say("term.none")]),
    ]
    for bonus in race.bonuses:
        paid_for = say("gazette.next.bonus_for", kind=bonus.kind, section=bonus.section)
        rows.append((say("gazette.next.bonus", kind=bonus.kind), [paid_for, *prizes(bonus.money)]))
    for feature in race.features:
        rows.append((say("gazette.next.feature"), feature_in_words(feature, say).split()))
    if race.training_places:
        places = say("gazette.next.places", places=race.training_places)
        rows.append((say("gazette.next.training"), [places]))
    return rows


def address_rows(contact: str, site: str, say: Wording) -> list[Row]:
    """Returns a row for the address that takes sheets, and one for the site, if they are known."""
    rows = []
    if contact:
        rows.append((say("gazette.next.contact"), contact.split()))
    if site:
        rows.append((say("gazette.next.site"), site.split()))
    return rows


def race_in_words(race: Race, say: Wording) -> str:
    """Describes a race in one line."""
    rows = "; ".join(f"{label}: {' '.join(pieces)}" for label, pieces in race_rows(race, say))
    return f"{race.name} ({rows})" if race.name else rows


def _overtaking_costs(costs: tuple[int, ...], say: Wording) -> str:
    if not costs:
        return say("gazette.next.no_overtaking")
    return ", ".join(str(cost) for cost in costs)


def feature_in_words(feature: Feature, say: Wording) -> str:
    """Describes a feature of the track: the game master's note, its section, and its effects."""
    heading = []
    if feature.note:
        heading.append(feature.note)
    if feature.section:
        heading.append(say("gazette.next.section", section=feature.section))

    effects = []
    # None means that the race's usual costs hold. An empty tuple means that nobody can overtake.
    if feature.overtaking:
        effects.append(say("gazette.next.own_costs", costs=feature.overtaking))
    elif feature.overtaking is not None:
        effects.append(say("gazette.next.no_overtaking"))
    if feature.risk:
        effects.append(say("gazette.next.added_risk", risk=feature.risk))

    colon = ": " if heading and effects else ""
    return ", ".join(heading) + colon + "; ".join(effects)


def feature_in_one_line(feature: Feature, say: Wording) -> str:
    """Describes a feature without the line breaks and the full stop that its note may have."""
    return " ".join(feature_in_words(feature, say).split()).rstrip(".")


def rows_lines(rows: list[Row], indent: str = "  ") -> list[str]:
    """Lays out labelled rows as lines of text, with the labels in a column of their own."""
    width = max(len(label) for label, _ in rows) + 1
    lines = []
    for label, pieces in rows:
        lines += layout.labelled(label, pieces, width, indent)
    return lines
