"""Which rule judges which action, and which actions are worth offering."""

from events.formula_de import actions as act
from events.tabletop import Action
from ledger.formula_de.rules import (
    finish,
    gears,
    grid,
    members,
    moves,
    pits,
    season,
    second_chances,
    sponsors,
    turns,
    typed_result,
    weather,
)
from ledger.tabletop.rules import Rulebook, by_action, offered
from projections.formula_de.state.model import State


def possible(state: State) -> list[type[Action]]:
    if not state.playing:
        offers = [offer for driver in state.drivers.values() for offer in driver.offers]
        return offered(
            {
                (act.Join, act.Leave, act.LineUp, act.Rank, act.Cancel): True,
                (act.Rename, act.CorrectXp, act.EnterResult): state.drivers,
                (act.RollOffer, act.MakeDeal): state.sponsor_table and state.season.races,
                act.Sign: offers,
                act.Swap: any(offer.may_swap for offer in offers),
                act.CloseSeason: state.is_in_season,
            }
        )
    if not state.race.rain:
        return [act.Build, act.RollWeather]
    if not state.race.round:
        return [act.ChooseTyres, act.Drive]
    return _between_turns(state) + _in_the_turn(state)


def _between_turns(state: State) -> list[type[Action]]:
    race = state.race
    next_up = {"npc" if car.npc else car.status for car in race.to_move or race.running}
    return offered(
        {
            (act.CrossLine, act.Finish, act.Retire, act.EndRace, act.LateReport): True,
            act.EndRound: not race.to_move,
            act.Drive: "racing" in next_up,
            act.DriveNpc: "npc" in next_up,
            act.Fix: next_up & {"pit", "wrecked"},
            act.Wait: "pit" in next_up,
            act.RejoinTrack: any(car.in_pit_lane and car.status != "pit" for car in race.running),
        }
    )


def _in_the_turn(state: State) -> list[type[Action]]:
    race = state.race
    turn = state.race.turn
    if turn is None:
        return []
    car = race.cars[turn.car]
    on_track = car.status in ("racing", "wrecked") and (turn.gear or car.npc)
    moving = on_track and not (car.npc or moves.has_halted(car))
    return offered(
        {
            act.Reroll: turn.checks or not car.npc,
            act.Redo: not car.npc,
            (act.Buy, act.LeavePit): car.status == "pit",
            act.Touch: on_track,
            (act.Redline, act.Brake, act.BeBlocked, act.Overshoot, act.CrossDebris): moving,
            act.Skid: moving and race.wet,
            act.Slipstream: moving and car.gear >= moves.SLIPSTREAM_GEAR,
            act.UseSoftTyres: moving and moves.has_soft_bonus(state, car),
            (act.EnterLane, act.ReachPit): moving and car.gear <= state.rules.pit_lane_gear,
        }
    )


RULEBOOK: Rulebook[State] = Rulebook(
    by_action(
        *(members.join, members.leave, members.rank, members.rename, members.correct_xp),
        *(season.take_report, typed_result.enter_result, season.cancel, season.close_season),
        *(sponsors.sign, sponsors.swap, sponsors.roll_offer_again, sponsors.make_deal),
        *(grid.line_up, grid.build, weather.roll_first_weather, grid.choose_tyres),
        *(gears.drive, gears.drive_npc, turns.end_round),
        *(moves.redline, moves.use_soft_tyres, moves.skid, moves.slipstream, moves.brake),
        *(moves.be_blocked, moves.overshoot, moves.touch, moves.cross_debris),
        *(pits.enter_lane, pits.rejoin_track, pits.reach_pit, pits.buy, pits.leave_pit),
        *(pits.fix, pits.wait, second_chances.reroll, second_chances.redo),
        *(finish.cross_line, finish.finish, finish.retire, finish.end_race),
    ),
    possible,
    second_chances=second_chances.rerolls_on_offer,
)
