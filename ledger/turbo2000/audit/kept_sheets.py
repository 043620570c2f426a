"""Compares the log with the sheets that a player has sent, once it has found the round of each."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from events.errors import PitbookError
from events.names import name_key
from events.turbo2000.terms import split_round
from ledger.core.history import History
from ledger.core.sheet_findings import Answers, SheetFinding
from ledger.mail.submission import Submissions
from ledger.turbo2000.audit.gists import gists_of, orders_on
from ledger.turbo2000.audit.played_rounds import PlayedRounds
from ledger.turbo2000.audit.readings import BestReading, best_reading
from ledger.turbo2000.audit.sheet_comparison import TeamComparison
from ledger.turbo2000.audit.sheet_parts import ORDER_SHEET, SentSheets
from ledger.turbo2000.desk.incoming import Incoming
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.core.wording import Wording
from projections.turbo2000.reports.sheet_text import order_lines
from projections.turbo2000.state import State
from projections.turbo2000.wording import remark_in_words


class _Move(NamedTuple):
    """All that one team has sent for one round."""

    round: str
    team_key: str


def compare_sheets(
    history: History[State], submissions: Submissions, answers: Answers, say: Wording
) -> list[SheetFinding]:
    """Compares a player's sheets with the log. The order of his files makes no difference."""
    rounds = PlayedRounds(history, say)
    findings: list[SheetFinding] = []
    groups: list[Incoming] = []
    for submission in submissions:
        reading = best_reading(submission, rounds.plays_of)
        if reading.missed:
            findings.append(_caution_on_missed_orders(reading, say))
        if finding := _why_not_compared(reading.incoming, say):
            findings.append(finding)
        else:
            groups += _by_team_and_round(reading.incoming, answers)
    if not groups:
        return findings
    return [*_MoveFinder(rounds, answers, say).findings(groups), *findings]


def _caution_on_missed_orders(reading: BestReading, say: Wording) -> SheetFinding:
    """Returns a caution that quotes the orders which an earlier release overlooked in a file."""
    file = reading.incoming.source
    lines = " | ".join(line for order in reading.missed for line in order_lines(order))
    return SheetFinding("caution", say("audit.sheet.read_formerly", file=file, lines=lines), file)


def _why_not_compared(incoming: Incoming, say: Wording) -> SheetFinding | None:
    """Returns the finding on a file that has no sheets to compare, and None for any other."""
    file = incoming.source
    refusal = incoming.refusal
    if refusal and refusal.reason in ("only_quoted", "below_quote"):
        return SheetFinding("refused", say("audit.sheet.quoted", file=file), file)
    if refusal and refusal.reason != "no_sheet":
        return SheetFinding("refused", refusal.message(say), file)
    if incoming.sheets:
        return None
    text = refusal.message(say) if refusal else say("audit.sheet.no_players", file=file)
    return SheetFinding("no_sheet", text, file)


def _by_team_and_round(incoming: Incoming, answers: Answers) -> list[Incoming]:
    """Splits a file into groups of sheets, one for each team and each round that they name."""
    groups: dict[tuple[str, str], list[FilledSheet]] = {}
    answered_round = answers.rounds.get(incoming.source)
    for sheet in incoming.sheets:
        if answered_round and not sheet.written_for:
            sheet.round = split_round(answered_round)
        groups.setdefault((name_key(sheet.team), sheet.written_for), []).append(sheet)
    return [Incoming(incoming.source, sheets) for sheets in groups.values()]


class _Candidates(NamedTuple):
    """A group of sheets that names no round, and the moves in which it was played."""

    group: Incoming
    moves: list[_Move]


class _MoveFinder:
    """Finds the move that each group of sheets belongs to, and has each move compared.

    A group is one team's sheets from one file. It is "dated" if its sheets name their round.
    """

    def __init__(self, rounds: PlayedRounds, answers: Answers, say: Wording) -> None:
        self._rounds = rounds
        self._answers = answers
        self._say = say
        self._sent: dict[_Move, list[SentSheets]] = {}

    def findings(self, groups: list[Incoming]) -> Iterator[SheetFinding]:
        """Yields the findings on each move, and then those on groups that belong to no move."""
        dated_groups = [group for group in groups if group.sheets[0].written_for]
        undated_groups = [group for group in groups if not group.sheets[0].written_for]
        findings_on_unplaced = []
        for group in dated_groups:
            if caution := self._caution_if_sent_again(group, dated_groups):
                findings_on_unplaced.append(caution)
            elif obstacle := self._add_to_named_round(group):
                findings_on_unplaced.append(obstacle)
        moves = list(self._sent)
        all_candidates = self._add_to_fitting_rounds(undated_groups)
        # Groups that fit the fewest moves go first. A group that fits a move which is already
        # chosen is taken to belong there, and adds no other move.
        for candidates in sorted(all_candidates, key=lambda candidates: len(candidates.moves)):
            if not candidates.moves:
                findings_on_unplaced.append(self._question_about(candidates.group))
            elif set(candidates.moves).isdisjoint(moves):
                moves.append(self._likeliest(candidates.moves))
        for move in moves:
            is_complete = self._answers.is_complete(move.round)
            # Two files can give the same finding, which is told once.
            yield from dict.fromkeys(self._comparison(move).findings(is_complete=is_complete))
            yield from self._cautions_on_refits(move)
        yield from findings_on_unplaced

    def _cautions_on_refits(self, move: _Move) -> Iterator[SheetFinding]:
        """Yields a caution for each of the team's lines that an amendment has refitted."""
        for refit in self._rounds.refits(move.round):
            if refit.team and name_key(refit.team) == move.team_key:
                change = remark_in_words(refit, self._say)
                text = self._say("audit.sheet.refitted", round=move.round, change=change)
                yield SheetFinding("caution", text, self._sent[move][0].file, move.round)

    def _caution_if_sent_again(
        self, group: Incoming, dated_groups: list[Incoming]
    ) -> SheetFinding | None:
        """Returns a caution if a group seems to have named a past round by mistake, or else None.

        It seems so if that round has not played it, and the player has sent the same orders again
        for a later round.
        """
        named_round = group.sheets[0].round
        if named_round is None or str(named_round) not in self._rounds.editions:
            return None
        label = str(named_round)
        for copy in dated_groups:
            copy_round = copy.sheets[0].round
            is_later = copy_round is not None and copy_round > named_round
            if is_later and _is_copy(copy, group) and not self._rounds.accounts_for(group, label):
                facts = {"file": group.source, "round": label, "other": copy.source}
                text = self._say("audit.sheet.sent_again", later=str(copy_round), **facts)
                return SheetFinding("caution", text, group.source)
        return None

    def _add_to_named_round(self, group: Incoming) -> SheetFinding | None:
        """Adds a group to the round that it names. Returns None, or a finding on why it cannot.

        If the log says that the game master took such sheets for another round, the group may be
        added to that round instead.
        """
        labels = self._rounds.labels_for(group.sheets[0])
        if not labels:
            return self._finding_on_unplayed_round(group)
        fitting = (label for label in labels[:-1] if self._rounds.accounts_for(group, label))
        label = next(fitting, labels[-1])
        versions = _versions_in(group)
        if len(versions) > 1 and self._rounds.accounts_for(group, label):
            # The text looks like several mails, but the round has played it as a single one.
            versions = [group]
        try:
            for version in versions:
                self._add(version, label)
        except PitbookError as error:
            return SheetFinding("refused", error.message_in(self._say.lang), group.source)
        return None

    def _finding_on_unplayed_round(self, group: Incoming) -> SheetFinding:
        """Returns the finding on a group whose round is still to come, or does not exist."""
        sheet = group.sheets[0]
        if sheet.round and sheet.round >= split_round(self._rounds.open_round()):
            text = self._say("audit.sheet.not_played", file=group.source, round=str(sheet.round))
            return SheetFinding("caution", text, group.source)
        text = self._say("audit.sheet.no_such_round", file=group.source, round=sheet.written_for)
        return SheetFinding("refused", text, group.source)

    def _add_to_fitting_rounds(self, groups: list[Incoming]) -> list[_Candidates]:
        """Adds each group to every move that has played it, and returns each group's moves.

        All groups are first added wherever they might fit, since one may explain why a part of
        another was not played. Then each is taken out of the moves that it does not fit.
        """
        trials = [self._add_on_trial(group) for group in groups]
        tried_moves = {move for trial in trials for move in trial}
        comparisons = {move: self._comparison(move) for move in tried_moves}
        all_candidates = []
        for group, trial in zip(groups, trials, strict=True):
            fitting = [move for move in trial if comparisons[move].accounts_for(trial[move])]
            exact = [move for move in fitting if comparisons[move].has_played_all_of(trial[move])]
            moves = exact if exact else fitting
            for move in trial.keys() - moves:
                self._sent[move] = [sent for sent in self._sent[move] if sent is not trial[move]]
            all_candidates.append(_Candidates(group, moves))
        return all_candidates

    def _add_on_trial(self, group: Incoming) -> dict[_Move, SentSheets]:
        """Adds a group to each round that has a line of it. Returns what it has added where."""
        trial = {}
        for label in self._rounds.with_a_line_of(group):
            # The desk would have refused the sheets in some rounds.
            with suppress(PitbookError):
                move, sent = self._add(group, label)
                trial[move] = sent
        return trial

    def _likeliest(self, moves: list[_Move]) -> _Move:
        """Returns the latest move whose findings are all fine, or else the latest of all."""
        for move in reversed(moves):
            findings = self._comparison(move).findings(is_complete=False)
            if all(finding.sort == "fine" for finding in findings):
                return move
        return moves[-1]

    def _question_about(self, group: Incoming) -> SheetFinding:
        """Returns a finding that asks the player which round a group of sheets was for.

        It also says how the sheets differ from the likeliest round.
        """
        rounds = self._rounds
        team = group.sheets[0].team
        sentences = [self._say("audit.sheet.which_round", file=group.source, team=team)]
        labels = rounds.with_a_line_of(group)
        if not labels:
            labels = list(rounds.editions)
        if labels:
            label = labels[-1]
            with suppress(PitbookError):
                comparison = rounds.compare(label, [rounds.as_taken(group, label)])
                if differences := comparison.differences():
                    sentences += [self._say("audit.sheet.if_for", round=label), *differences]
        return SheetFinding("refused", " ".join(sentences), group.source, asks="round")

    def _add(self, group: Incoming, label: str) -> tuple[_Move, SentSheets]:
        """Adds a group to its team's move in the round `label`, as the desk would have read it."""
        sent = self._rounds.as_taken(group, label)
        move = _Move(label, name_key(sent.sheets.team))
        self._sent.setdefault(move, []).append(sent)
        return move, sent

    def _comparison(self, move: _Move) -> TeamComparison:
        return self._rounds.compare(move.round, self._sent[move])


def _is_copy(group: Incoming, original: Incoming) -> bool:
    """Tells whether two groups have the same orders of the same team."""
    if name_key(group.sheets[0].team) != name_key(original.sheets[0].team):
        return False
    return gists_of(orders_on(group.sheets)) == gists_of(orders_on(original.sheets))


def _versions_in(group: Incoming) -> list[Incoming]:
    """Splits a group of sheets into the mails that were probably pasted together to make it.

    A new mail begins where the order sheet, or the same driver's entry, comes a second time.
    """
    versions: list[Incoming] = []
    parts_of_version: set[str] = set()
    for sheet in group.sheets:
        drivers = (getattr(order, "driver", "") for order in sheet.entries)
        parts = {name_key(driver) for driver in drivers if driver}
        if sheet.replaces_order_sheet:
            parts.add(ORDER_SHEET)
        if not versions or parts & parts_of_version:
            versions.append(Incoming(group.source))
            parts_of_version = set()
        versions[-1].sheets.append(sheet)
        parts_of_version |= parts
    return versions
