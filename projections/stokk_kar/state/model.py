"""The teams, and the match that is on the table."""

from collections.abc import Collection

from msgspec import Struct, field, msgpack

from events.stokk_kar.actions import Deed
from events.stokk_kar.outcomes import Ability, Bar, Luck, RollCounted, TeamBuilt
from events.stokk_kar.terms import CAR, SEATS, Facing, Ground, HouseRules, MadeUp, Mission, Phase
from projections.tabletop.state import TableState


class Model(Struct):
    """A car or a person. `health` is structure points or wounds."""

    role: str
    health: int
    ground: Ground = "open"
    riding: bool = False
    # The round in which a swamp holds it.
    stuck_in: int = 0
    # In this phase: the inches that it may move and has moved, and whether it has turned.
    allowance: float = 0.0
    gone: float = 0.0
    turned: bool = False
    # In this round. `moved` is the movement phase's distance. It is an int only in the action
    # in which a car swerves, as the released JSON gazettes print it.
    moved: int | float = 0.0
    barred: Bar | None = None
    fired: bool = False
    tested: list[Ground] = []


class Round(Struct):
    """What a team has done in the current round."""

    # The phases in which the co-driver took the wheel.
    codriver_drove: list[Phase] = []
    swerved: bool = False
    # The unwelcome cheerleader has come, but the car could not move.
    stayed: bool = False
    charge: float | None = None
    charged: str = ""
    # By car that it touches, the facing that it would hit. It attacks the first.
    contacts: dict[str, Facing] = {}
    # How many apprentices were named for its repair. It is None if no repair was begun.
    apprentices: int | None = None


class Team(Struct):
    name: str
    side: str
    full_sp: int
    models: dict[str, Model]
    # The inches that hits on its fuel tank take off its move.
    penalty: int = 0
    points: int = 0
    used: list[Ability] = []
    out: bool = False
    # The team that last put it out, if any did.
    out_by: str = ""
    now: Round = field(default_factory=Round)

    @property
    def car(self) -> Model:
        return self.models[CAR]

    def alive(self, who: str) -> bool:
        return who in self.models and self.models[who].health > 0

    @property
    def occupants(self) -> list[str]:
        """The seats in which somebody is alive."""
        return [seat for seat in SEATS if self.alive(seat)]

    @property
    def pit_crew(self) -> list[str]:
        """The members of the crew who are alive and on foot."""
        afoot = [who for who, model in self.models.items() if not model.riding]
        return [who for who in afoot if who not in (CAR, *SEATS) and self.alive(who)]


class Arena(Struct):
    """The part of a match that an action can change. A reroll puts it back as it was before."""

    mission: Mission | MadeUp = "free-for-all"
    # What the players call a mission that they have made up.
    title: str = ""
    rounds: int | None = None
    teams: dict[str, Team] = {}
    round: int = 0
    phase: Phase = "setup"
    order: list[str] = []
    # By spy's team, the car that it has taken. Highest roll first.
    spies: dict[str, str] = {}
    spy_rolls: dict[str, tuple[int, ...]] = {}
    # How far this phase has got, as an index of `queue`. It is -1 before the first car acts.
    position: int = -1
    fought: bool = False
    # The teams that are out, in the order in which they went.
    fallen: list[str] = []

    @property
    def running(self) -> list[Team]:
        """The teams that are not out, in the order of play once that has been rolled."""
        names = self.order if self.order else list(self.teams)
        return [self.teams[name] for name in names if not self.teams[name].out]

    @property
    def taken(self) -> list[str]:
        """The cars that spies have taken in this round."""
        return list(dict.fromkeys(self.spies.values()))

    @property
    def queue(self) -> list[str]:
        """The cars in the order in which they act in a phase. `position` is an index of it."""
        return self.taken + self.order

    @property
    def sides_left(self) -> int:
        return len({team.side for team in self.running})

    def copy(self) -> "Arena":
        """Returns a copy that shares nothing with this arena."""
        # Each action needs one, and this is many times as quick as `deepcopy`.
        return msgpack.decode(msgpack.encode(self), type=Arena)

    def driver_of(self, car: str) -> str:
        """Returns the team that controls a car: one whose spy has taken it, or else its owner."""
        for team, taken_car in self.spies.items():
            if taken_car == car:
                return team
        return car


class Rerolls(Struct):
    """What a team has left, or has used, of its three kinds of reroll."""

    quality: int = 0
    chief_used_in: int | None = None
    mascot_used: bool = False


class Attempt(Struct):
    """The last action, with the arena before it and every die that was rolled for it."""

    deed: Deed
    before: Arena
    dice: dict[str, RollCounted] = {}
    # The keys of the dice that counted when the action was last played.
    shown: list[str] = []


class State(TableState):
    rules: HouseRules = HouseRules()
    garage: dict[str, TeamBuilt] = {}
    sides: list[tuple[str, ...]] = []
    arena: Arena = field(default_factory=Arena)
    rerolls: dict[str, Rerolls] = {}
    attempt: Attempt | None = None

    def participants(self) -> Collection[str]:
        return self.garage

    def luck_of(self, name: str, die: RollCounted) -> list[Luck]:
        """Returns the kinds of reroll that the team `name` could use on a die of the last action.

        A chief or a mascot who was alive before that action can still be used.
        """
        arena_before = self.attempt.before if self.attempt else self.arena
        team = arena_before.teams[name]
        if team.out and self.arena.teams[name].out:
            return []
        rerolls = self.rerolls[name]
        is_its_die = die.team == name
        is_an_enemys_die = arena_before.teams[die.team].side != team.side
        chief_is_ready = team.alive("chief") and rerolls.chief_used_in != self.arena.round
        luck: list[Luck] = []
        if is_its_die and die.sides == 6 and chief_is_ready:
            luck.append("chief")
        if is_its_die and rerolls.quality:
            luck.append("quality")
        if is_an_enemys_die and team.alive("mascot") and not rerolls.mascot_used:
            luck.append("mascot")
        return luck

    @property
    def rerollable(self) -> dict[int, RollCounted]:
        """The last action's dice that somebody could reroll, by their numbers."""
        dice = [self.attempt.dice[key] for key in self.attempt.shown] if self.attempt else []
        return {
            number: die
            for number, die in enumerate(dice, 1)
            if not die.rerolled and any(self.luck_of(name, die) for name in self.rerolls)
        }
