"""Which rule judges which action, and which actions are worth offering."""

from events.tabletop import Action
from events.wide_turns import actions as act
from ledger.tabletop.rules import Rulebook, by_action, offered
from ledger.wide_turns.rules import manoeuvres, pieces, turning
from projections.wide_turns.state import State


def possible(state: State) -> list[type[Action]]:
    if turn := state.turn:
        smaller = set(turn.waiting) - set(turn.plan.rammed)
        return offered(
            {
                (act.Overrun, act.StepAside): smaller,
                act.BullRush: smaller and turn.swift != "spent",
                act.Ram: set(turn.waiting) - smaller,
                act.Put: len(turn.waiting) < len(turn.plan.targets),
                act.Rest: not turn.waiting,
            }
        )
    return offered(
        {
            (act.AddVehicle, act.AddCreature, act.AddObject): True,
            (act.Put, act.SetHp, act.SetMark, act.Remove): state.pieces,
            (act.AddRider, act.SetSpeed, act.Look): state.vehicles,
            act.Start: not state.playing,
            (act.Turn, act.SetCombat, act.End): state.playing,
        }
    )


RULEBOOK: Rulebook[State] = Rulebook(
    by_action(
        *(pieces.add_piece, pieces.add_rider),
        *(pieces.put, pieces.remove, pieces.set_speed, pieces.set_hp),
        *(pieces.set_mark, pieces.start, pieces.set_combat, pieces.end),
        *(turning.look, turning.turn, turning.rest),
        *(manoeuvres.overrun, manoeuvres.step_aside, manoeuvres.bull_rush, manoeuvres.ram),
    ),
    possible,
)
