"""Each team's page, and the table of all teams."""

from itertools import groupby

from events.names import name_key
from events.turbo2000.terms import Kind
from projections.render.charts import Chart, Line, Point
from projections.render.document import (
    Block,
    Facts,
    Figure,
    Loose,
    Page,
    Prose,
    Span,
    TableBlock,
    Text,
    columns,
    facts,
    joined,
    present,
    section,
    table,
    text,
)
from projections.stepper.widget import replaceable, stepper
from projections.turbo2000.pages import common_blocks
from projections.turbo2000.pages.absences import Excuse
from projections.turbo2000.pages.careers import (
    TablesByYear,
    career_facts,
    figure_with_round,
    race_link,
    result_tables,
    section_by_year,
    tally,
)
from projections.turbo2000.pages.chronicle import Chronicle, Entry, round_ticks
from projections.turbo2000.pages.names import Names, form_path
from projections.turbo2000.pages.team_steps import TeamSteps
from projections.turbo2000.pages.what_if import what_if_invitation
from projections.turbo2000.reports.finances import purpose_in_words
from projections.turbo2000.reports.issue import Issue
from projections.turbo2000.round_paths import event_link

_MILLION = 1_000_000


class TeamPages:
    """Makes the pages of all teams that have ever played. `latest` is the latest gazette."""

    def __init__(self, chronicle: Chronicle, latest: Issue, names: Names) -> None:
        self._chronicle = chronicle
        self._latest = latest
        self._names = names
        self._say = names.say
        self._steps = TeamSteps(chronicle, names)
        self._playing_teams = {team.name: team for team in latest.teams}
        self._ranks = {row.team: row for row in latest.standings.eternal}
        self._entries: dict[str, list[Entry]] = {team: [] for team in self._ranks}
        for entry in chronicle.entries:
            self._entries[entry.car.team].append(entry)

    def page(self, team: str) -> Page:
        """Makes a team's page: what it had after each round, its results and its bank statement."""
        say = self._say
        names = self._names
        entries = self._entries[team]
        titles = [title for title in self._chronicle.titles if title.team == team]
        career = section(say("paper.record"), career_facts(entries, titles, names))
        cash_chart = section(say("paper.cash_over_time"), self._cash_chart(team))
        # These cover all rounds, so they stand apart from what the slider moves.
        all_rounds = section(None, career, cash_chart)
        blocks = present(
            columns(section(say("paper.today"), *self._today(team)), all_rounds),
            section_by_year(say("paper.results"), result_tables(entries, "driver", names), names),
            self._what_if(team),
            section_by_year(say("paper.no_car.title"), self._absence_tables(team), names),
            section(say("paper.levels"), self._levels_reached(team)),
            section_by_year(say("paper.statement"), self._statement_tables(team), names),
            stepper(say("steps.heading"), self._steps.of(team)),
        )
        row = self._ranks[team]
        rank = say("paper.eternal_rank", rank=row.rank, points=row.points)
        dateline = text(Span(rank, "eternal.html", names.colours[team]))
        return Page(team, text(say("paper.column.team")), blocks, dateline)

    def _today(self, team: str) -> list[Block]:
        """Shows what a team has, with a button for its order form, or that it has withdrawn."""
        if team not in self._playing_teams:
            return present(replaceable(Prose(text(self._say("event.team.withdrew", team=team)))))
        belongings = common_blocks.team_facts(self._playing_teams[team], self._latest, self._names)
        form_link = Span(self._say("paper.fill_in", round=self._latest.next.round), form_path(team))
        return present(replaceable(belongings), Prose(text(form_link), "buttons"))

    def _what_if(self, team: str) -> Block | None:
        """Returns the button to try another entry for the last race that the team ran or missed."""
        races = [entry.round for entry in self._entries[team]]
        if not races:
            races = [absence.round for absence in self._chronicle.absences[team]]
        return what_if_invitation(races[-1].label, team) if races else None

    def _cash_chart(self, team: str) -> Figure | None:
        """Draws a team's cash after each round. Returns None until there are two rounds to show."""
        say = self._say
        rounds = [summary for summary in self._chronicle.rounds if team in summary.cash]
        if len(rounds) < 2:
            return None
        points: list[Point] = [(summary.number, summary.cash[team]) for summary in rounds]
        line = Line(team, self._names.colours[team], points)
        chart = Chart([line], round_ticks(rounds), unit=_MILLION, decimal_comma=say.lang == "de")
        cash = [summary.cash[team] for summary in rounds]
        alt = say(
            "paper.chart.cash_alt",
            team=team,
            first=cash[0],
            last=cash[-1],
            low=min(cash),
            high=max(cash),
        )
        return Figure(chart, say("paper.chart.cash"), alt)

    def _absence_tables(self, team: str) -> TablesByYear:
        """Lists the races in which a team had no car, and why."""
        header = [*self._names.header("race"), self._say("paper.no_car.why")]
        tables = {}
        all_absences = self._chronicle.absences[team]
        for year, absences in groupby(all_absences, lambda absence: absence.round.year):
            rows = []
            for summary, excuses in absences:
                reasons = [_excuse_text(excuse, team, summary.label) for excuse in excuses]
                rows.append((race_link(summary, self._names), joined(reasons, " ")))
            tables[year] = table("ll", header, rows)
        return tables

    def _levels_reached(self, team: str) -> Facts | None:
        """Shows, for each kind of part, every level that a team reached and when."""
        levels_by_kind: dict[Kind, list[Text]] = {}
        for (kind, level), label in sorted(self._chronicle.levels[team].items()):
            levels_by_kind.setdefault(kind, []).append(figure_with_round(level, label, self._names))
        rows = [
            (self._say(f"gazette.standings.{kind}"), joined(levels))
            for kind, levels in levels_by_kind.items()
        ]
        return facts(*rows) if rows else None

    def _statement_tables(self, team: str) -> TablesByYear:
        """Lists a team's payments with its running balance. Each links to its explanation."""
        names = self._names
        header = names.header("round", "item", "amount", "balance")
        tables = {}
        balance = 0
        previous_label = ""
        all_postings = self._chronicle.postings[team]
        for year, postings in groupby(all_postings, lambda posting: posting.round.year):
            rows = []
            for posting in postings:
                balance += posting.amount
                label = posting.round.label
                # Only a round's first row names the round.
                round_cell = names.round(label) if label != previous_label else None
                previous_label = label
                purpose = purpose_in_words(posting.payment, posting.other_team, self._say)
                explanation = event_link(label, team, posting.seq)
                amount = names.amount(posting.amount, explanation, signed=True)
                rows.append((round_cell, purpose, amount, names.amount(balance)))
            tables[year] = table("rlrr", header, rows)
        return tables

    def overview(self) -> TableBlock | None:
        """Lists all teams with their drivers, their figures and their order forms."""
        header = self._names.header("team", "drivers", "wins", "points", "cash", "orders")
        rows = [
            [self._names.team(team), self._drivers(team), *self._figures(team), self._orders(team)]
            for team in self._teams_in_order()
        ]
        return table("lLRrrr", header, rows)

    def roster(self) -> TableBlock | None:
        """Lists all teams with their drivers and their order forms, and tells of no result."""
        rows = [
            [self._names.team(team), self._drivers(team), self._orders(team)]
            for team in self._teams_in_order()
        ]
        return table("lLr", self._names.header("team", "drivers", "orders"), rows)

    def _teams_in_order(self) -> list[str]:
        """Returns all teams by name, with those that have withdrawn at the end."""
        ranks = sorted(self._ranks.values(), key=lambda row: (row.withdrawn, name_key(row.team)))
        return [row.team for row in ranks]

    def _drivers(self, team: str) -> Loose:
        if team not in self._playing_teams:
            return None
        contracts = self._playing_teams[team].drivers
        return joined(self._names.driver(contract.driver) for contract in contracts)

    def _figures(self, team: str) -> list[Loose]:
        """Returns a team's wins, its points, and its cash unless it has withdrawn."""
        listing = self._playing_teams.get(team)
        cash = self._names.amount(listing.cash) if listing else None
        return [tally(self._entries[team]).wins, self._names.amount(self._ranks[team].points), cash]

    def _orders(self, team: str) -> Span:
        """Returns the link to a team's order form, or the note that it has withdrawn."""
        if team not in self._playing_teams:
            return Span(self._say("paper.gone"), style="faint")
        return Span(self._say("paper.form"), form_path(team))


def _excuse_text(excuse: Excuse, team: str, round_label: str) -> Text:
    """Gives the reason for having no car. A rejection has its rule, and a link to its event."""
    if excuse.seq is None:
        return text(excuse.words)
    return text(Span(excuse.words, event_link(round_label, team, excuse.seq)), f" ({excuse.rule})")
