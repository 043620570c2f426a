"""What a sponsor gives and costs, in words."""

from events.formula_de.league import Sponsor
from projections.core.wording import Wording


def prices_in_words(sponsor: Sponsor, say: Wording) -> list[str]:
    return [say("term.Price", races=price.races, xp=price.xp) for price in sponsor.prices]


def effects_in_words(sponsor: Sponsor, say: Wording) -> list[str]:
    """Returns what Pitbook itself gives a car that has this sponsor."""
    effects = [
        say("sponsors.extra", part=part, points=points) for part, points in sponsor.extra.items()
    ]
    if sponsor.pit_bonus:
        effects.append(say("sponsors.pit_bonus", points=sponsor.pit_bonus))
    return effects


def terms_in_words(sponsor: Sponsor, say: Wording) -> str:
    """Returns a sentence with all of a sponsor's terms."""
    return say(
        "sponsors.new_terms",
        sponsor=sponsor.sponsor,
        category=sponsor.category,
        prices=prices_in_words(sponsor, say),
        effects=effects_in_words(sponsor, say),
        benefit=sponsor.benefit,
    )
