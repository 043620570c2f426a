"""Playing the open round of a game by mail: load, decide, append."""

from datetime import datetime
from typing import Generic, NamedTuple

from events.codec import encode
from events.errors import PitbookError, SheetsMissingError
from ledger.core import drand
from ledger.core.beacon import as_logged, leaves_no_choice
from ledger.core.history import History
from ledger.core.journaling import preparation
from ledger.core.mail_game import Desk, MailGame, Upcoming
from ledger.core.play import require_sums
from ledger.core.seeding import master_seed_from, play_seeded, promised_master_seed
from ledger.core.writer import Writer
from ledger.files.dice_file import DiceFile, read_dice_file
from ledger.files.given import GivenFile
from projections.core.fold import CampaignState, S
from projections.core.plays import Play
from projections.core.wording import Wording

# What the advice has in the place of a beacon. Pasted as it is, it would fix the dice for good.
_PLACEHOLDERS = ("VALUE", "WERT")


class Resolved(NamedTuple, Generic[S]):
    """The play of a dry run has no seal."""

    before: S
    play: Play
    after: S
    warnings: list[str]


def resolve_round(
    game: MailGame[S],
    writer: Writer[S],
    label: str,
    *,
    master: GivenFile | None = None,
    beacon: str = "",
    dice: GivenFile | None = None,
    dry_run: bool = False,
    require_sheets: bool = True,
    upcoming: Upcoming | None = None,
    relay: str | None = None,
    lang: str = "en",
) -> Resolved[S]:
    """`lang` is that of the refusals and warnings that `post` may have to mail."""
    history = writer.history
    say = history.wording(lang)
    table = read_dice_file(dice) if dice else DiceFile()
    before, desk = history.open_state(), game.desk(history, writer.private, writer.now)
    _require_open(history, label, before.open_round)
    if dry_run:
        master_seed, beacon = master_seed_from(None).secret, as_logged(beacon)
    else:
        if require_sheets:
            _require_extensions_over(desk, say)
            require_most_sheets(desk, say)
        beacon = _beacon(beacon.strip(), before, relay, writer.now, say)
        master_seed = promised_master_seed(writer, label)
    given = desk.round_inputs(master, upcoming, say)
    inputs = [*given.events, *table.events]
    played = play_seeded(history, before, label, master_seed, inputs, beacon)
    if master:
        game.require_master_accepted(played.events, master, say)
    mismatches, warnings = table.mismatches(played.events), [*given.warnings]
    for team, deadline in desk.awaited_teams(writer.now).items():
        warnings.append(say("post.round.cut_short", team=team, deadline=deadline))
    if dry_run and not beacon and (source := before.beacon_source):
        needs = "fetch its beacon" if drand.is_named(source) else "need --beacon"
        warnings.append(f"The real round will {needs}: {source}.")
    if beacon and not (leaves_no_choice(beacon) or drand.is_named(before.beacon_source)):
        warnings.append(
            "Every audit will caution that the spelling of this beacon could have steered the "
            "dice. A draw's numbers alone, like 4 8 15 16 23 42, leave no such doubt."
        )
    if dry_run:
        play = Play(label, 1, len(history.log.commits), "", 0, played.events)
        return Resolved(before, play, played.state, [*mismatches, *warnings])
    if mismatches:
        raise PitbookError("\n".join([*mismatches, "The round was not played."]))
    require_sums(game, before, played)
    prepare = preparation(game, writer, given)
    ref = writer.append(game, {label: encode(played.events)}, played.state, prepare=prepare)
    play = Play(label, 1, ref.commit.number, ref.commit.seal, ref.first_seq, played.events)
    return Resolved(before, play, played.state, warnings)


def _require_open(history: History[S], label: str, open_round: str) -> None:
    if label in history.in_force:
        raise PitbookError(
            f"Round {label} has been played already; the open round is {open_round}."
        ).remedied_by("gazette", round=label)
    if label != open_round:
        raise PitbookError(f"Round {label} is not open. The open round is {open_round}.")


def extensions_in_words(desk: Desk, now: datetime, say: Wording) -> list[str]:
    """A sentence for each team whose extension the round waits for (T49)."""
    label = desk.state.open_round
    return [
        say("post.round.extended", round=label, team=team, deadline=deadline)
        for team, deadline in desk.awaited_teams(now).items()
    ]


def _require_extensions_over(desk: Desk, say: Wording) -> None:
    if sentences := extensions_in_words(desk, desk.now, say):
        raise SheetsMissingError(" ".join(sentences))


def require_most_sheets(desk: Desk, say: Wording, *, with_newcomers: bool = True) -> None:
    """Many missing sheets usually mean that the mail was not handed in yet."""
    missing, senders = desk.missing_senders(with_newcomers=with_newcomers)
    if 2 * len(missing) > len(senders):
        raise SheetsMissingError(
            say("post.round.most_missing", count=len(missing), senders=len(senders), teams=missing)
        )


def _beacon(
    typed: str, state: CampaignState, relay: str | None, now: datetime, say: Wording
) -> str:
    source, beacon = state.beacon_source, as_logged(typed)
    if number := drand.round_due(source, state.deadline):
        from ledger.core.drand_relay import pulse_for

        return str(pulse_for(number, typed, relay, now, say))
    if drand.is_named(source) and (not beacon or drand.logged_pulse(beacon)):
        raise PitbookError(say("server.drand.no_zone"))
    if typed in _PLACEHOLDERS:
        raise PitbookError(f"{typed} only stands for the beacon. Give its real value: {source}.")
    if source and not beacon:
        raise PitbookError(f"The last gazette announced a beacon: {source}.").remedied_by("beacon")
    if beacon and not source:
        raise PitbookError(
            "The last gazette announced no beacon, so this round cannot have one. To use one "
            "next round, set beacon_source on the game master's sheet."
        )
    return beacon
