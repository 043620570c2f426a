"""Where a site has the pages of a round, and the explanation of each of its events."""

from projections.core.slugs import slug


def round_path(folder: str, round_label: str, superseded_edition: int | None = None) -> str:
    """Returns the path of a round's page in a folder, like "gazettes/2-3.html".

    Only a superseded edition has its number in the path. So the edition in force keeps its
    address when a round is amended.
    """
    edition = f"-edition-{superseded_edition}" if superseded_edition else ""
    return f"{folder}/{round_label.replace('/', '-')}{edition}.html"


def event_anchor(team: str, seq: int) -> str:
    """Returns the id of an event's row in that team's part of a round's explanation."""
    return f"{slug(team)}-{seq}"


def event_link(round_label: str, team: str, seq: int) -> str:
    """Returns the address of an event's row in a team's part of the round's explanation."""
    return f"{round_path('why', round_label)}#{event_anchor(team, seq)}"
