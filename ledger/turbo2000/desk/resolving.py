"""Playing the open round: gather its inputs, decide it, and append it to the log."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from events.base import Event
from events.codec import encode
from events.errors import FileFault, SheetsMissingError
from events.names import name_key, near_miss
from events.turbo2000.master import DeadlineSet, PartsCorrection
from events.turbo2000.terms import split_part
from ledger.core import drand
from ledger.core.beacon import as_logged, leaves_no_choice
from ledger.core.game import RoundInputs
from ledger.core.history import History
from ledger.core.journaling import preparation
from ledger.core.mail_game import Upcoming, as_mail_game
from ledger.core.play import play_round, require_sums
from ledger.core.round_in_play import RoundInPlay
from ledger.core.seeding import committer, first_events, master_seed_from, promised_master_seed
from ledger.core.writer import Writer
from ledger.files.dice_file import DiceFile, read_dice_file
from ledger.files.faults import FaultyFileError, fault_in_words
from ledger.files.given import GivenFile
from ledger.turbo2000.desk.attendance import awaited_teams, extensions_in_words, require_most_sheets
from ledger.turbo2000.desk.desk import Desk
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.core.wording.errors import error_for
from projections.hosting.messages import message
from projections.turbo2000.state import State

# Our example commands have these words in the place of a beacon. If one were pasted and taken,
# it would decide the round's dice.
_PLACEHOLDERS = ("VALUE", "WERT")


@dataclass(frozen=True)
class RoundRequest:
    """The round that the game master wants played, and what he adds to the players' sheets."""

    round: str
    master: GivenFile | None = None
    dice: GivenFile | None = None
    beacon: str = ""
    # The server that a drand beacon is fetched from.
    relay: str | None = None
    upcoming: Upcoming | None = None


class Resolved(NamedTuple):
    """A round, between the states before and after it. The play of a dry run has no seal."""

    before: State
    play: Play
    after: State
    warnings: list[str]


class _Chance(NamedTuple):
    """All that a round's dice come from."""

    master_seed: bytes
    beacon: str
    rolled_by_hand: DiceFile


class _Decided(NamedTuple):
    """A round whose events are known, and not yet stored."""

    inputs: RoundInputs
    played: RoundInPlay[State]
    dice_faults: list[FileFault]


def resolve_round(
    writer: Writer[Any], request: RoundRequest, *, require_sheets: bool = True, lang: str = "en"
) -> Resolved:
    """Plays the open round with its real dice, and commits it.

    `lang` is the language of the refusals and warnings that `post` may have to mail.
    """
    game = writer.history.game
    say = writer.history.wording(lang)
    label = request.round
    dice = _read_dice(request)
    desk = _desk_for(writer, label)
    if require_sheets:
        if awaited_teams(desk, desk.now):
            raise say.refusal_worded_by(
                lambda wording: " ".join(extensions_in_words(desk, desk.now, wording)),
                SheetsMissingError,
            )
        require_most_sheets(desk, say)
    beacon = _beacon_to_log(desk, request, say)
    chance = _Chance(promised_master_seed(writer, label), beacon, dice)
    inputs, played, dice_faults = _decide(desk, request, chance, say)
    if dice_faults:
        raise FaultyFileError(dice_faults, say, "post.round.not_played")
    require_sums(game, desk.state, played.events, played.state)
    warnings = [*inputs.warnings, *_warnings(desk, beacon, say)]
    prepare = preparation(game, writer, inputs)
    ref = writer.append(game, {label: encode(played.events)}, played.state, prepare=prepare)
    play = Play(label, 1, ref.commit.number, ref.commit.seal, ref.first_seq, played.events)
    return Resolved(desk.state, play, played.state, warnings)


def try_round(writer: Writer[Any], request: RoundRequest, *, lang: str = "en") -> Resolved:
    """Plays the open round with throwaway dice, and stores nothing."""
    say = writer.history.wording(lang)
    dice = _read_dice(request)
    desk = _desk_for(writer, request.round)
    beacon = as_logged(request.beacon)
    throwaway_seed = master_seed_from(None).secret
    inputs, played, dice_faults = _decide(desk, request, _Chance(throwaway_seed, beacon, dice), say)
    warnings = [fault_in_words(fault, say) for fault in dice_faults]
    warnings += [*inputs.warnings, *_warnings(desk, beacon, say)]
    source = desk.state.beacon_source
    if source and not beacon:
        key = "will_fetch_beacon" if drand.is_named(source) else "will_need_beacon"
        warnings.append(message(f"post.round.{key}", source=source).as_warning(say))
    play = Play(request.round, 1, len(writer.history.log.commits), "", 0, played.events)
    return Resolved(desk.state, play, played.state, warnings)


def try_master_sheet(desk: Desk, request: RoundRequest) -> list[str]:
    """Raises if the game master's sheet would stop the round, and else returns its warnings."""
    throwaway_seed = master_seed_from(None).secret
    try:
        decided = _decide(desk, request, _Chance(throwaway_seed, "", DiceFile()), desk.say)
    except FaultyFileError as refusal:
        # Raise the faults without the closing "the round was not played": this was only a check.
        raise FaultyFileError(refusal.faults, desk.say) from refusal
    return list(decided.inputs.warnings)


def waiting_orders(desk: Desk) -> list[Event]:
    """Returns the sheets that wait for the open round, as its input events."""
    label = desk.state.open_round
    return [event for sheets in desk.waiting().values() for event in sheets.inputs(label)]


def require_open(history: History[Any], label: str) -> None:
    """Raises unless `label` is the open round."""
    open_round = history.state().open_round
    if label in history.in_force:
        raise error_for("round.played", round=label, open=open_round).remedied_by(
            "gazette", round=label
        )
    if label != open_round:
        raise error_for("round.not_open", round=label, open=open_round)


def _desk_for(writer: Writer[Any], label: str) -> Desk:
    """Opens the desk. Raises unless `label` is the open round."""
    require_open(writer.history, label)
    return Desk(writer.history, writer.private, writer.now)


def _read_dice(request: RoundRequest) -> DiceFile:
    """Returns the dice that were rolled by hand, which are none if there is no dice file."""
    return read_dice_file(request.dice) if request.dice else DiceFile()


def _decide(desk: Desk, request: RoundRequest, chance: _Chance, say: Wording) -> _Decided:
    """Runs the rules on the waiting sheets, the game master's sheet and any dice rolled by hand."""
    master_seed, beacon, dice = chance
    inputs = _round_inputs(desk, request, say)
    opening = first_events(desk.history, request.round, master_seed, beacon)
    events = [*opening, *inputs.events, *dice.events]
    played = play_round(desk.history.game, desk.state, events, committer(master_seed))
    if request.master:
        game = as_mail_game(desk.history.game, "resolve")
        game.require_master_accepted(played.events, request.master, say)
    return _Decided(inputs, played, dice.mismatches(played.events))


def _round_inputs(desk: Desk, request: RoundRequest, say: Wording) -> RoundInputs:
    """Returns the waiting sheets and the game master's sheet, as the inputs of the open round."""
    team_orders = waiting_orders(desk)
    if request.master is None and request.upcoming is None:
        return RoundInputs(team_orders)
    from ledger.turbo2000.setup.master_sheet import read_master_sheet

    master = read_master_sheet(request.master, desk.state, request.upcoming, say)
    warnings = [*master.warnings, *_likely_typos(master.events, desk.state, desk.now, say)]
    return RoundInputs([*team_orders, *master.events], master.players, warnings)


def _likely_typos(
    orders: Iterable[Event], state: State, now: datetime, say: Wording
) -> Iterator[str]:
    """Yields a warning for each order that is allowed, but that was probably mistyped."""
    from ledger.turbo2000.setup.doubts import about_next_deadline

    for order in orders:
        if isinstance(order, DeadlineSet):
            yield from about_next_deadline(order.deadline, state.deadline, now, say)
        elif isinstance(order, PartsCorrection) and order.quantity > 0:
            maker = split_part(order.part).maker
            meant = near_miss(maker, state.makers.values())
            if meant and name_key(maker) not in state.makers:
                yield say("master.new_maker", part=order.part, maker=maker, meant=meant)


def _warnings(desk: Desk, beacon: str, say: Wording) -> Iterator[str]:
    """Yields a warning for each team's extension that playing the round now would cut short.

    It also warns of a typed beacon that could have been written another way, to give other dice.
    """
    for team, deadline in awaited_teams(desk, desk.now).items():
        yield say("post.round.cut_short", team=team, deadline=deadline)
    is_typed_by_hand = bool(beacon) and not drand.is_named(desk.state.beacon_source)
    if is_typed_by_hand and not leaves_no_choice(beacon):
        yield say("post.round.doubtful_beacon")


def _beacon_to_log(desk: Desk, request: RoundRequest, say: Wording) -> str:
    """Returns the beacon, fetched or as typed. Raises unless it fits what was announced."""
    source = desk.state.beacon_source
    typed = request.beacon.strip()
    if drand_round := drand.round_due(source, desk.state.deadline):
        from ledger.core.drand_relay import pulse_for

        return str(pulse_for(drand_round, typed, request.relay, desk.now, say))
    beacon = as_logged(typed)
    if drand.is_named(source) and (not beacon or drand.logged_pulse(beacon)):
        raise say.refusal("server.drand.no_zone")
    if typed in _PLACEHOLDERS:
        raise error_for("round.placeholder", typed=typed, source=source)
    if source and not beacon:
        raise error_for("round.beacon_needed", source=source).remedied_by("beacon")
    if beacon and not source:
        raise error_for("round.no_beacon")
    return beacon
