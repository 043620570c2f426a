"""`late`: a report that was forgotten goes into its car's last turn, and all dice since stand."""

from itertools import chain

from events.common import Announcement, RoundOpened
from events.errors import IllegalActionError
from events.formula_de import actions as act
from events.formula_de.race import TurnBegan
from events.tabletop import Action, MatchOpened
from ledger.audit.amend import Amendment
from ledger.core.amendable import AmendableGame
from ledger.core.history import History, PlayRef
from ledger.core.play import play_round
from ledger.core.writer import Writer
from ledger.tabletop.grammar import Grammar
from ledger.tabletop.rules import require
from projections.core.corrections import inputs_without_notes
from projections.formula_de.state.model import State
from projections.tabletop.commentary import Told, told

_OF_A_TURN = (
    *(act.Redline, act.UseSoftTyres, act.Skid, act.Slipstream, act.Brake, act.BeBlocked),
    *(act.Overshoot, act.Touch, act.CrossDebris, act.EnterLane, act.RejoinTrack, act.ReachPit),
    *(act.Buy, act.LeavePit, act.CrossLine),
)


def add_report(
    game: AmendableGame[State], grammar: Grammar[State], writer: Writer[State], late: act.LateReport
) -> Told:
    history, say = writer.history, writer.history.wording()
    require((state := history.state()).playing, "FD7", "no_race")
    ref = _end_of_last_turn(history, late.car)
    faces = f" = {' '.join(map(str, late.faces))}" * bool(late.faces)
    action = grammar.read(late.report + faces, state)
    require(isinstance(action, _OF_A_TURN), "", "not_of_a_turn")
    old = history.play(ref)
    # An amendment would only say that some action is illegal, and would let any dice pass.
    trial = history.state_after(ref)
    opening = RoundOpened(trial.open_round, history.rules_version(ref), "00")
    play_round(game, trial, [opening, action], lambda _: "")

    amendment = Amendment(game, history, say("view.late", text=late.text), say)
    kept = [
        own for own in inputs_without_notes(old.events)[1:] if not isinstance(own, Announcement)
    ]
    amendment.play({ref.round: lambda _: [*kept, action]}, None)
    amendment.commit(writer)
    events = history.play(history.ref(ref.round)).events
    had = len(told("", old.events, say).lines)
    story = told(ref.round, events, say)
    return Told(
        ref.round, [action.text], [*story.lines[had:], ("", say("view.late_done", round=ref.round))]
    )


def _end_of_last_turn(history: History[State], car: str) -> PlayRef:
    """The last action of it, since the race began."""
    end = None
    for ref in chain([history.last], history.last.lineage()):
        play = history.play(ref)
        if play.first(MatchOpened):
            break
        if end is None and play.first(Action) and not play.first(act.EndRound):
            end = ref
        if began := play.all(TurnBegan):
            if began[-1].car == car and end:
                return end
            end = None
    raise IllegalActionError("FD8", "no_turn_yet", car=car)
