"""The words of Stokk Kar."""

from typing import Annotated, Literal

from msgspec import Meta

from events.base import Term

Weight = Literal["light", "medium", "heavy"]
Facing = Literal["front", "side", "rear"]
Weapon = Literal["storm-bolter", "bolter", "plasma", "missile", "heavy-bolter"]
Role = Literal[
    "spare-driver", "spare-codriver", "mechanic", "apprentice", "chief", "spy",
    "gunner-storm", "gunner-bolter", "gunner-plasma",
]  # fmt: skip
Advantage = Literal[
    "cheerleader", "plates", "quality", "mascot", "ram", "marksman", "explosive", "off-road",
    "coffee", "drilled", "second-weapon", "spikes", "turbo", "oil", "wrecking-ball",
]  # fmt: skip
Drawback = Literal[
    "sluggish", "badly-built", "loud", "unwelcome", "drunk", "empty-tank", "overheating"
]
Ground = Literal["open", "pit", "difficult", "sand", "swamp", "ice", "oil"]
Mission = Literal["free-for-all", "flags", "markers", "kills"]
# The mission of a match whose players have made up their own.
MadeUp = Literal["made-up"]
Phase = Literal["setup", "movement", "shooting", "attack"]

DRIVER = "driver"
CODRIVER = "codriver"
SEATS = (DRIVER, CODRIVER)
# In the place of a person's name.
CAR = ""


class HouseRules(Term, frozen=True, omit_defaults=False):
    fixed_sp: bool = False
    # From rules version 3 on. 0 is never.
    unwelcome_round: Annotated[int, Meta(ge=0, le=99)] = 3


class Build(Term, frozen=True):
    weight: Weight
    weapon: Weapon
    crew: tuple[Role, ...]
    advantages: tuple[Advantage, ...] = ()
    drawbacks: tuple[Drawback, ...] = ()
    second: Weapon | None = None

    def has(self, trait: Advantage | Drawback) -> bool:
        return trait in self.advantages or trait in self.drawbacks


def role_of(member: str) -> str:
    """Returns a crew member's role: `apprentice2` is the second apprentice."""
    return member.rstrip("0123456789")
