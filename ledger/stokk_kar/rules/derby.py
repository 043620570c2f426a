"""One action in the arena: whose turn it is (SK5, SK6), and dice that can be rerolled (SK19)."""

from collections import Counter
from collections.abc import Callable

from events.stokk_kar import outcomes as did
from events.stokk_kar.terms import Advantage, Drawback, Phase
from ledger.tabletop.rules import Referee, d, require
from projections.stokk_kar.state.model import Arena, State, Team


class Derby:
    def __init__(self, referee: Referee[State], rerolled: str = "") -> None:
        """`rerolled` is the key of the one die that does not keep its face."""
        self.referee, self.state, self.record = referee, referee.state, referee.record
        self._rerolled, self._seen = rerolled, Counter[str]()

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
        """A team whose turn has not gone by. Those before it that did nothing have passed."""
        self.require_phase("SK5", *phases)
        arena, team = self.arena, self.team(name, "SK6")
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
        self,
        team: str,
        purpose: str,
        rule: str,
        about: object = "",
        sides: int = 6,
        off_road_if: Callable[[int], bool] | None = None,
    ) -> int:
        """`about` tells apart the dice of one purpose, even if a reroll makes some needless."""
        stem = f"{team}/{purpose}/{about}"
        self._seen[stem] += 1
        key, attempt = f"{stem}/{self._seen[stem]}", self.state.attempt
        if (kept := attempt.dice.get(key) if attempt else None) and key != self._rerolled:
            face, rerolled = kept.face, kept.rerolled
        else:
            face, rerolled = self.referee.roll(d(sides), purpose, team, rule), kept is not None
            if off_road_if and off_road_if(face) and not rerolled:
                self.record(did.RolledAgain(team, face, rule="SK17"))
                face, rerolled = self.referee.roll(d(sides), purpose, team, "SK17"), True
        self.record(did.RollCounted(team, key, purpose, sides, face, rerolled, rule=rule))
        return face

    def use(self, team: Team, ability: did.Ability, rule: str, target: str = "") -> None:
        """What a team can do once in a game, or with oil twice."""
        has = self.has(team, ability) if ability in ("oil", "unwelcome") else team.alive(ability)
        require(has, rule, "lacks", team=team.name, what=ability)
        times = team.used.count(ability)
        require(times < 1 + (ability == "oil"), rule, "used_up", team=team.name, what=ability)
        self.record(did.AbilityUsed(team.name, ability, target, rule=rule))


def change_move(derby: Derby, team: Team, who: str, why: str, change: float, rule: str) -> None:
    """A total below 0 is kept, so that modifiers add up in any order (SK7)."""
    inches = team.models[who].allowance + change
    derby.record(did.MoveChanged(team.name, who, why, change, inches, rule=rule))
