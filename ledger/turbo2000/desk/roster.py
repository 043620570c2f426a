"""Who plays, who is joining, and whose mail address is whose."""

from events.names import name_key
from ledger.journal.players import Player, Players
from ledger.mail.addresses import mail_addresses
from projections.turbo2000.state import State


class Roster:
    """The players of the teams that play or are joining. Any other team has none."""

    def __init__(self, state: State, players: Players) -> None:
        self._state = state
        self._players = players

    def spelling(self, team: str) -> str:
        """Returns a team's name as the log spells it, or as it was given if the log lacks it."""
        return self._state.makers.get(name_key(team), team)

    def plays(self, team: str) -> bool:
        return self.spelling(team) in self._state.teams

    def has_left(self, team: str) -> bool:
        """Tells whether a team has ever played, and so is in the eternal table, but has left."""
        return self.spelling(team) in self._state.eternal and not self.plays(team)

    def has(self, team: str) -> bool:
        """Tells whether a team plays, or is joining."""
        return self.plays(team) or self._players.is_joining(team)

    def joining(self) -> list[str]:
        """Returns the teams whose first sheet is waiting."""
        return sorted((tenure.team for tenure in self._players.joining()), key=name_key)

    def teams(self) -> list[str]:
        """Returns the teams that play, and then those that are joining."""
        return [*sorted(self._state.teams, key=name_key), *self.joining()]

    def player(self, team: str) -> Player:
        """Returns a team's player. If the team neither plays nor joins, his details are empty."""
        return self._players.player(team) if self.has(team) else Player(team)

    def team_at(self, address: str) -> str:
        """Returns the first team whose player has that mail address, or "" if none has."""
        for team in self.teams():
            if address in mail_addresses(self._players.player(team).address):
                return team
        return ""

    def playing_team_at(self, address: str) -> str:
        """Returns the playing team whose player has that mail address, or else "".

        A team that is only joining does not count.
        """
        team = self.team_at(address)
        return team if self.plays(team) else ""

    def is_former(self, address: str) -> bool:
        """Tells whether the player at that address has handed over his team, and has no other."""
        players = map(self.player, self._state.teams)
        has_handed_over = any(
            address in mail_addresses(player.former_address) for player in players
        )
        return has_handed_over and not self.team_at(address)
