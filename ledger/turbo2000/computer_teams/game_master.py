"""What the computer game master writes: the setup, and a master sheet for each round."""

import tomllib
from math import ceil

from events.turbo2000.terms import split_round
from ledger.turbo2000.setup.opening import DEFAULTS
from projections.core.sentences import as_toml
from projections.turbo2000.state import State
from projections.turbo2000.wording import TurboWording

_TEAMS_OF_DEFAULT_CALENDAR = 14
_RACE_WITH_TRAINING_CAMP = 3


def setup_text(teams: int, lang: str) -> str:
    """Returns a setup file with enough grid places, prizes and free drivers for that many teams.

    Its calendar is the default one, with a training camp added.
    """
    say = TurboWording(lang)
    lines = [
        *_toml_lines(name=say("computer.campaign"), lang=lang),
        "[rules]",
        *_toml_lines(free_drivers=max(6, teams // 2)),
    ]
    scale = ceil(teams / _TEAMS_OF_DEFAULT_CALENDAR)
    calendar = tomllib.loads(DEFAULTS.read_text(encoding="utf-8"))["race"]
    for number, race in enumerate(calendar, start=1):
        race["grid"] *= scale
        race["place_money"] = _each_repeated(race["place_money"], scale)
        race["training_places"] = scale if number == _RACE_WITH_TRAINING_CAMP else 0
        lines += ["[[race]]", *_toml_lines(**race)]
    return "\n".join(lines)


def master_sheet_text(state: State, next_deadline: str = "") -> str:
    """Returns the master sheet for the open round.

    The first time that a team's debt is over the credit limit, its limit is doubled. After that,
    the team is withdrawn if its debt is over the ordinary limit at the last race of a year.
    """
    say = TurboWording(state.lang)
    year, race_number = split_round(state.open_round)
    is_last_race = race_number == state.rules.rounds_per_year
    limit = state.rules.credit_limit
    lines = []
    if next_deadline:
        lines += _toml_lines(deadline=next_deadline)
    if race_number == 1:
        lines += _toml_lines(editorial=say("computer.new_year", year=year))
    for team in state.teams.values():
        if team.cash >= -limit:
            continue
        if team.own_credit_limit is None:
            lines.append("[[credit]]")
            lines += _toml_lines(
                team=team.name,
                limit=2 * limit,
                conditions=say("computer.conditions"),
                reason=say("computer.last_chance"),
            )
        elif is_last_race:
            lines.append("[[withdrawal]]")
            lines += _toml_lines(team=team.name, reason=say("computer.bankrupt"))
    return "\n".join(lines)


def _toml_lines(**values: object) -> list[str]:
    return [f"{key} = {as_toml(value)}" for key, value in values.items()]


def _each_repeated(amounts: list[int], times: int) -> list[int]:
    """Repeats each amount in its place, so that [9, 6] twice gives [9, 9, 6, 6]."""
    repeated = []
    for amount in amounts:
        repeated += [amount] * times
    return repeated
