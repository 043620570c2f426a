"""What a team had after each round, as steps of the stepper."""

from projections.core.ranking import Ranked
from projections.render.document import Block, Facts, Prose, Span, Text, facts, joined, text
from projections.stepper.changes import Changes, gain
from projections.stepper.widget import Step
from projections.turbo2000.pages import common_blocks
from projections.turbo2000.pages.chronicle import Chronicle, RoundSummary
from projections.turbo2000.pages.names import Names
from projections.turbo2000.pages.standings_steps import eternal_ranking, round_step
from projections.turbo2000.reports.listing import stock_items


class TeamSteps:
    """Makes the steps of all teams' pages."""

    def __init__(self, chronicle: Chronicle, names: Names) -> None:
        self._rounds = chronicle.rounds
        self._names = names
        self._say = names.say
        # Both have an entry for each round. All teams share them, so each list is read only once.
        self._ranks: list[dict[str, Ranked]] = []
        self._changes: list[Changes] = []
        ranking_before: list[Ranked] = []
        for summary in chronicle.rounds:
            ranking = eternal_ranking(summary.standings)
            self._ranks.append({row.name: row for row in ranking})
            self._changes.append(Changes(ranking_before, names.say))
            ranking_before = ranking

    def of(self, team: str) -> list[Step]:
        """Returns a step for each round since the team joined, up to the one in which it left."""
        steps = []
        for summary in self._rounds:
            if team in summary.teams:
                steps.append(self._playing_step(team, summary))
            elif team in self._ranks[summary.number]:
                steps.append(self._leaving_step(team, summary))
                break
        return steps

    def _playing_step(self, team: str, summary: RoundSummary) -> Step:
        """Shows a team as the round's gazette lists it, and what that round changed."""
        say = self._say
        listing = summary.teams[team]
        belongings = common_blocks.belongings(listing, summary.terms, self._names)
        if gained := gain(self._cash_gained(team, summary), say):
            _, cash = belongings.rows[0]
            # The gain follows the two spans "DM" and the amount, before any remark on credit.
            cash.insert(2, gained)
        belongings.rows += self._round_facts(team, summary).rows
        blocks: list[Block] = [belongings]
        rank = self._ranks[summary.number][team].rank
        spoken = say("steps.team", team=team, cash=listing.cash, rank=rank)
        if team in summary.handed_over:
            news = say("event.team.handed_over", team=team)
            blocks.append(Prose(text(news), "notice"))
            spoken = f"{news} {spoken}"
        return round_step(summary, spoken, blocks, self._names)

    def _leaving_step(self, team: str, summary: RoundSummary) -> Step:
        news = self._say("event.team.withdrew", team=team)
        blocks = [Prose(text(news)), self._round_facts(team, summary)]
        return round_step(summary, news, blocks, self._names)

    def _cash_gained(self, team: str, summary: RoundSummary) -> int:
        """Returns how much a team's cash has grown in a round, or 0 if it has only just joined."""
        if summary.number == 0:
            return 0
        cash_before = self._rounds[summary.number - 1].cash
        if team not in cash_before:
            return 0
        return summary.cash[team] - cash_before[team]

    def _round_facts(self, team: str, summary: RoundSummary) -> Facts:
        """Shows the parts that a team built in a round, and its place in the eternal list."""
        built = [Span(part, style="whole") for part in stock_items(summary.built.get(team, {}))]
        return facts(
            (self._say("steps.built"), joined(built)),
            (self._say("gazette.standings.eternal"), self._eternal_place(team, summary)),
        )

    def _eternal_place(self, team: str, summary: RoundSummary) -> Text:
        row = self._ranks[summary.number][team]
        changes = self._changes[summary.number]
        rank = Span(self._say("steps.rank", rank=row.rank), f"eternal.html#round={summary.label}")
        points = self._say("steps.points", points=row.score)
        return text(rank, changes.places(row), f" · {points}", changes.score(row))
