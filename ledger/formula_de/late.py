"""The action `late`, which adds a forgotten report to a car's last turn. Later dice are kept."""

from itertools import chain

from events.common import Announcement, RoundOpened
from events.errors import IllegalActionError
from events.formula_de import actions as act
from events.formula_de.race import TurnBegan
from events.tabletop import Action, MatchOpened
from ledger.audit.amend import Amendment
from ledger.core.amendable import AmendableGame
from ledger.core.history import History
from ledger.core.play import play_round
from ledger.core.play_ref import PlayRef
from ledger.core.writer import Writer
from ledger.tabletop.grammar import Grammar
from ledger.tabletop.rules import require
from projections.core.corrections import inputs_without_notes
from projections.formula_de.state.model import State
from projections.tabletop.commentary import RoundStory, Sentence, tell

_SEED_OF_A_TRIAL = "00"
# What can happen to a car in its turn, once it has rolled its gear.
_ACTIONS_OF_A_TURN = (
    act.Redline, act.UseSoftTyres, act.Skid, act.Slipstream, act.Brake, act.BeBlocked,
    act.Overshoot, act.Touch, act.CrossDebris, act.EnterLane, act.RejoinTrack, act.ReachPit,
    act.Buy, act.LeavePit, act.CrossLine,
)  # fmt: skip


def add_report(
    game: AmendableGame[State], grammar: Grammar[State], writer: Writer[State], late: act.LateReport
) -> RoundStory:
    """Adds a forgotten report, such as `brake 2`, to the end of a car's last turn.

    It amends the last action of that turn, and returns the story of the outcomes that are new.
    """
    history = writer.history
    say = history.wording()
    state = history.state()
    require(state.playing, "FD7", "no_race")
    end_of_turn = _end_of_last_turn(history, late.car)
    action = grammar.read(_line_of(late), state)
    require(isinstance(action, _ACTIONS_OF_A_TURN), "", "not_of_a_turn")
    _require_legal_after(end_of_turn, action, game, history)

    label = end_of_turn.round
    old_events = history.play(end_of_turn).events
    # The amendment itself opens the round, and carries its announcements over.
    _opening, *old_inputs = inputs_without_notes(old_events)
    kept_inputs = [event for event in old_inputs if not isinstance(event, Announcement)]
    amendment = Amendment(game, history, say("view.late", text=late.text), say)
    amendment.play({label: lambda _: [*kept_inputs, action]})
    amendment.commit(writer)

    old_sentences = tell(label, old_events, say).sentences
    new_sentences = tell(label, history.play(history.ref(label)).events, say).sentences
    done = Sentence("", say("view.late_done", round=label))
    return RoundStory(label, [action.text], [*new_sentences[len(old_sentences) :], done])


def _line_of(late: act.LateReport) -> str:
    """Returns the line that should have been typed in the car's turn, with its dice."""
    if not late.faces:
        return late.report
    faces = " ".join(str(face) for face in late.faces)
    return f"{late.report} = {faces}"


def _require_legal_after(
    ref: PlayRef, action: Action, game: AmendableGame[State], history: History[State]
) -> None:
    """Raises if the rules would refuse the action right after the play `ref`. Nothing is stored.

    This trial gives the exact reason. An amendment would only say that some action is illegal, and
    would accept any typed dice.
    """
    state = history.state_after(ref)
    opening = RoundOpened(state.open_round, history.rules_version(ref), _SEED_OF_A_TRIAL)
    play_round(game, state, [opening, action], commitment_for=lambda _: "")


def _end_of_last_turn(history: History[State], car: str) -> PlayRef:
    """Returns the last action of the car's last turn in this race, or raises if it had none.

    It walks back through the log. So it meets the last action of each turn first, and learns whose
    turn that was when it reaches the turn's beginning.
    """
    end_of_turn = None
    for ref in chain([history.last], history.last.lineage()):
        play = history.play(ref)
        if play.first(MatchOpened):
            break
        belongs_to_a_turn = play.first(Action) and not play.first(act.EndRound)
        if end_of_turn is None and belongs_to_a_turn:
            end_of_turn = ref
        if turns_begun := play.all(TurnBegan):
            if turns_begun[-1].car == car and end_of_turn:
                return end_of_turn
            end_of_turn = None
    raise IllegalActionError("FD8", "no_turn_yet", car=car)
