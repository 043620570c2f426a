"""Whose turn it is in a match, and what each team could do. It finds out by asking the rules."""

from functools import cached_property
from typing import Any

from events.stokk_kar import actions as act
from events.stokk_kar.profiles import FACINGS
from events.stokk_kar.terms import CODRIVER, DRIVER
from ledger.tabletop.game import TableGame
from ledger.tabletop.trials import Trials
from projections.stokk_kar.scene import next_step, still_to_act
from projections.stokk_kar.state.model import State

# The shortest distance that can be typed.
A_NUDGE = 0.01


class Turns:
    """The turns of the phase that is being played."""

    def __init__(self, game: TableGame[State], state: State) -> None:
        self._state = state
        self._arena = state.arena
        self._allows = Trials(game, state, state.rules_version).allows
        self.step = next_step(state.arena)

    @cached_property
    def waiting(self) -> list[str]:
        """The teams that have yet to move, shoot or charge in this phase, in their order.

        A team that cannot do so is left out. So is one that has moved, though it may still go on.
        """
        can_act = {
            "movement": self._has_yet_to_move,
            "shooting": self.shooters_of,
            "attack": self._can_charge,
        }.get(self.step)
        return [name for name in still_to_act(self._arena) if can_act(name)] if can_act else []

    def _has_yet_to_move(self, name: str) -> bool:
        if self._allows(act.TakeWheel(name)):
            return True
        if not self._allows(act.Move(name, A_NUDGE)):
            return False
        # A leg that ends where other ground begins is usually followed by another.
        deed = self._state.attempt.deed if self._state.attempt else None
        is_under_way = isinstance(deed, act.Move) and deed.team == name and deed.ground is not None
        return is_under_way or not self._arena.teams[name].car.gone

    def _can_charge(self, name: str) -> bool:
        charges = (act.Charge(name, other, "front", A_NUDGE) for other in self._others(name))
        return self._allows(act.TakeWheel(name)) or any(map(self._allows, charges))

    def _others(self, name: str) -> list[str]:
        return [team.name for team in self._arena.running if team.name != name]

    def enemies_of(self, name: str) -> list[str]:
        side = self._arena.teams[name].side
        return [team.name for team in self._arena.running if team.side != side]

    def shooters_of(self, name: str) -> list[str]:
        """Returns who in a team can still fire. The co-driver comes first."""
        return self._shooters[name]

    @cached_property
    def _shooters(self) -> dict[str, list[str]]:
        return {
            name: [who for who in (CODRIVER, DRIVER, *team.pit_crew) if self._can_fire(name, who)]
            for name, team in self._arena.teams.items()
        }

    def _can_fire(self, name: str, who: str, *, explosive: bool = False) -> bool:
        enemies = self.enemies_of(name)
        if self._arena.phase != "shooting" or not enemies:
            return False
        return self._allows(act.Shoot(name, enemies[0], "front", 0, who, explosive=explosive))

    def aims_at(self, name: str) -> list[str]:
        return [*FACINGS, *self._arena.teams[name].pit_crew]

    def data(self) -> dict[str, Any]:
        """Returns the turns as data for a screen.

        `narrowing` says which choices go together: by verb, field and chosen value, it has the
        choices that are then left in other fields.
        """
        names = [team.name for team in self._arena.running]
        on_foot = {name: {"member": self._arena.teams[name].pit_crew} for name in names}
        targets = {name: {"target": self._others(name)} for name in names}
        aims = {"": {"aim": list(FACINGS)}} | {name: {"aim": self.aims_at(name)} for name in names}
        return {
            "step": self.step,
            "waiting": self.waiting,
            "can_go_on": self._allows(act.Next()),
            "narrowing": {
                "shoot": {"team": {name: self._shots_of(name) for name in names}, "target": aims},
                "walk": {"team": on_foot},
                "charge": {"team": targets},
                "touch": {"team": targets},
            },
        }

    def _shots_of(self, name: str) -> dict[str, Any]:
        shooters = self.shooters_of(name)
        has_rounds = any(self._can_fire(name, who, explosive=True) for who in shooters)
        return {"target": self.enemies_of(name), "shooter": shooters, "explosive": has_rounds}
