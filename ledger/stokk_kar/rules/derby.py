"""One action in the arena: whose turn it is (SK5, SK6), and dice that can be rerolled (SK19)."""

from collections import Counter
from collections.abc import Container
from typing import NamedTuple

from events.stokk_kar import outcomes as did
from events.stokk_kar.terms import CAR, Advantage, Drawback, Ground, Phase
from ledger.tabletop.rules import NO_AIM, Aim, Referee, d, require
from projections.stokk_kar.state.model import Arena, State, Team

# By the reason for which a move is changed, the rule that says so.
_RULE_OF_CHANGE = {
    "wheel": "SK8",
    "tank": "SK13",
    "difficult": "SK16",
    "sand": "SK16",
    "turbo": "SK17",
    "coffee": "SK17",
    "cheerleader": "SK17",
    "sluggish": "SK18",
}


class _Roll(NamedTuple):
    team: str
    purpose: str
    rule: str
    about: object
    sides: int
    aim: Aim


class Derby:
    def __init__(self, referee: Referee[State], rerolled: str = "") -> None:
        """Begins an action. `rerolled` is the key of the one die that does not keep its face."""
        self.referee = referee
        self.state = referee.state
        self.record = referee.record
        self.replacements = referee.replacements
        self._rerolled = rerolled
        self._seen = Counter[str]()

    @property
    def arena(self) -> Arena:
        return self.state.arena

    def has(self, team: Team, trait: Advantage | Drawback) -> bool:
        return self.state.garage[team.name].build.has(trait)

    def team(self, name: str, rule: str) -> Team:
        require(name in self.arena.teams, rule, "not_playing", team=name)
        require(not self.arena.teams[name].out, rule, "is_out", team=name)
        return self.arena.teams[name]

    def require_phase(self, rule: str, *phases: Phase) -> None:
        arena = self.arena
        require(arena.phase in phases, rule, "wrong_phase", now=arena.phase, phase=phases[0])
        require(not arena.fought, "SK5", "fought")

    def acting(self, name: str, *phases: Phase, car: bool = False) -> Team:
        """Returns a team, unless its turn has gone by. Those before it have then passed."""
        self.require_phase("SK5", *phases)
        arena = self.arena
        team = self.team(name, "SK6")
        taken = car and name in arena.taken
        queue = arena.queue
        position = queue.index(name, 0 if taken else len(arena.taken))
        require(
            position >= arena.position, "SK6", "turn_over", team=name, now=queue[arena.position]
        )
        if position > arena.position:
            self.record(did.TurnReached(name, position, rule="SK6"))
        return team

    def roll(
        self, team: str, purpose: str, rule: str, about: object = "", aim: Aim = NO_AIM
    ) -> int:
        """Rolls a d6. When an action is played again for a reroll, its other dice stand.

        `about` tells apart the dice of one purpose, even if a reroll makes some needless.
        """
        return self._face_of(_Roll(team, purpose, rule, about, 6, aim), again_on=())

    def roll_direction(self, team: str, rule: str) -> int:
        """Rolls a d12 for a direction: the hour on a clock whose 12 is ahead."""
        return self._face_of(_Roll(team, "direction", rule, "", 12, NO_AIM), again_on=())

    def roll_off_road(self, team: str, ground: Ground, failing_faces: range) -> int:
        """Rolls an off-road car's test of the ground, and once more if that fails (SK17)."""
        aim = Aim(lambda face: face not in failing_faces)
        return self._face_of(_Roll(team, ground, "SK16", CAR, 6, aim), again_on=failing_faces)

    def _face_of(self, roll: _Roll, again_on: Container[int]) -> int:
        team, purpose, rule, about, sides, aim = roll
        stem = f"{team}/{purpose}/{about}"
        self._seen[stem] += 1
        key = f"{stem}/{self._seen[stem]}"
        attempt = self.state.attempt
        earlier = attempt.dice.get(key) if attempt else None
        if earlier and key != self._rerolled:
            face = earlier.face
            rerolled = earlier.rerolled
        else:
            face = self.referee.roll(d(sides), purpose, team, rule, aim)
            rerolled = earlier is not None
            if face in again_on and not rerolled:
                self.record(did.RolledAgain(team, face, rule="SK17"))
                face = self.referee.roll(d(sides), purpose, team, "SK17", aim)
                rerolled = True
        self.record(did.RollCounted(team, key, purpose, sides, face, rerolled, rule=rule))
        return face

    def use(self, team: Team, ability: did.Ability, rule: str, target: str = "") -> None:
        """Uses up an ability, which a team has once in a game, or in the case of oil twice."""
        has = self.has(team, ability) if ability in ("oil", "unwelcome") else team.alive(ability)
        require(has, rule, "lacks", team=team.name, what=ability)
        times = team.used.count(ability)
        most_times = 2 if ability == "oil" else 1
        require(times < most_times, rule, "used_up", team=team.name, what=ability)
        self.record(did.AbilityUsed(team.name, ability, target, rule=rule))


def change_move(derby: Derby, team: Team, who: str, why: str, change: float) -> None:
    """Changes how far a model may move.

    A total below 0 is kept, so that modifiers add up in any order (SK7).
    """
    inches = team.models[who].allowance + change
    derby.record(did.MoveChanged(team.name, who, why, change, inches, rule=_RULE_OF_CHANGE[why]))
