"""Teams, drivers and rounds as they appear on a page: with their colours, and their addresses."""

from events.common import START
from projections.core.slugs import slug
from projections.core.wording import Wording
from projections.render.document import Span
from projections.replay.page import replay_path
from projections.turbo2000.colours import team_colours
from projections.turbo2000.round_paths import round_path as round_path
from projections.turbo2000.state import State

# This separates the parts of a dateline, which is the line below a page's title.
DOT = "  ·  "


def team_path(team: str) -> str:
    return f"teams/team-{slug(team)}.html"


def form_path(team: str | None) -> str:
    """Returns the path of a team's order form or, without a team, that of a newcomer's."""
    return f"forms/form-{slug(team)}.html" if team else "forms/join.html"


def driver_path(driver: str) -> str:
    return f"drivers/driver-{slug(driver)}.html"


def year_path(year: int) -> str:
    return f"years/{year}.html"


def car_anchor(driver: str) -> str:
    return f"car_{slug(driver)}"


def car_link(round_label: str, driver: str) -> str:
    """Returns the address at which a driver's race in that round is explained."""
    return f"{round_path('why', round_label)}#{car_anchor(driver)}"


def watch_link(round_label: str, say: Wording) -> Span:
    """Returns the link that offers the replay of a round's race."""
    return Span(say("race_replay.watch"), replay_path(round_label))


class Names:
    """Turns names and amounts into spans of a page, with their links and their teams' colours.

    Without `linked`, teams and drivers get no links. That is for a superseded edition, since the
    corrected history may have no page for its names.
    """

    def __init__(self, state: State, say: Wording, *, linked: bool = True) -> None:
        self.say = say
        self._linked = linked
        # Only these have a page. Ranks from before the log began may name other drivers.
        self._linked_drivers = set(state.driver_names.values()) if linked else set()
        self.colours = team_colours(state)

    def team(self, name: str | None) -> Span | None:
        """Shows a team's name with its colour and link, or returns None if there is no name.

        A team that never joined the campaign has no colour and no link.
        """
        if not name:
            return None
        if name not in self.colours:
            return Span(name)
        return Span(name, team_path(name) if self._linked else "", self.colours[name])

    def driver(self, name: str, team: str | None = None, rating: int | None = None) -> Span:
        """Shows a driver with his link, and with his team's colour and his rating if given."""
        label = name if rating is None else f"{name}-F{rating}"
        href = driver_path(name) if name in self._linked_drivers else ""
        colour = self.colours.get(team, "") if team else ""
        return Span(label, href, colour)

    def round(self, label: str) -> Span:
        """Shows a round, with a link to its gazette."""
        title = self.say("paper.start") if label == START else label
        return Span(title, round_path("gazettes", label))

    def year(self, year: int) -> Span:
        """Shows a year as "Year 2", with a link to its page."""
        return Span(self.say("paper.year", year=year), year_path(year))

    def amount(self, amount: int, href: str = "", *, signed: bool = False) -> Span:
        """Shows a number. A negative one gets a true minus sign, and is marked as a loss."""
        digits = self.say.number(amount, signed=signed).replace("-", "\N{MINUS SIGN}")
        return Span(digits, href, style="loss" if amount < 0 else "")

    def header(self, *columns: str) -> list[str]:
        """Words the titles of a table's columns."""
        return [self.say(f"paper.column.{column}") for column in columns]
