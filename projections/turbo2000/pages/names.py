"""Teams, drivers and rounds as they appear on a page: with their colours, and their addresses."""

from projections.core.slugs import slug
from projections.core.wording import Wording
from projections.render.charts import colour_of
from projections.render.document import Span
from projections.turbo2000.state import State


def team_path(team: str) -> str:
    return f"teams/team-{slug(team)}.html"


def form_path(team: str | None) -> str:
    return f"forms/form-{slug(team)}.html" if team else "forms/join.html"


def driver_path(driver: str) -> str:
    return f"drivers/driver-{slug(driver)}.html"


def year_path(year: int) -> str:
    return f"years/{year}.html"


def round_path(folder: str, label: str, superseded_edition: int | None = None) -> str:
    """The edition in force keeps its address when a round is amended."""
    edition = f"-edition-{superseded_edition}" if superseded_edition else ""
    return f"{folder}/{label.replace('/', '-')}{edition}.html"


def event_anchor(team: str, seq: int) -> str:
    return f"{slug(team)}-{seq}"


def car_anchor(driver: str) -> str:
    return f"car_{slug(driver)}"


class Names:
    """A superseded edition links no names, since they may not be in today's history."""

    def __init__(self, state: State, say: Wording, *, linked: bool = True) -> None:
        self.say, self._linked = say, linked
        # One who retired before a takeover has no page.
        self._drivers = set(state.driver_names.values()) if linked else set()
        # By the order of joining, so that a newcomer changes nobody's colour.
        self.colours = {team: colour_of(number) for number, team in enumerate(state.eternal)}

    def team(self, name: str | None) -> Span | None:
        if name not in self.colours:
            return Span(name) if name else None
        return Span(name, team_path(name) if self._linked else "", self.colours[name])

    def driver(self, name: str, team: str | None = None, rating: int | None = None) -> Span:
        label = name if rating is None else f"{name}-F{rating}"
        return Span(
            label,
            driver_path(name) if name in self._drivers else "",
            self.colours.get(team or "", ""),
        )

    def round(self, label: str) -> Span:
        return Span(
            label if "/" in label else self.say("paper.start"), round_path("gazettes", label)
        )

    def amount(self, amount: int, href: str = "", *, signed: bool = False) -> Span:
        digits = self.say.number(amount, signed=signed).replace("-", "\u2212")
        return Span(digits, href, style="loss" if amount < 0 else "")

    def header(self, *columns: str) -> list[str]:
        return [self.say(f"paper.column.{column}") for column in columns]
