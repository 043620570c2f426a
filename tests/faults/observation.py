"""What a campaign amounts to, so that two copies can be compared."""

from typing import NamedTuple

from ledger import Campaign, PitbookError


class Observation(NamedTuple):
    """All that counts in a campaign. The times of its commits, and so its seals, are left out."""

    event_lines: list
    state: dict
    status: dict
    players: list


def observe(folder):
    """Verifies the campaign in a folder, and returns what it holds, or None if there is none."""
    try:
        campaign = Campaign(folder)
    except PitbookError as error:
        assert "There is no campaign" in str(error)
        return None
    audit = campaign.verify()
    assert audit.ok, audit.text
    assert audit.warnings == ()
    commits = sorted((folder / "log").glob("*.jsonl"))
    event_lines = [_event_lines(commit) for commit in commits]
    # What `status` says of `post` has the last pass in it, and so differs after a fault.
    status = {key: value for key, value in campaign.status().data.items() if key != "post"}
    return Observation(event_lines, campaign.state(), status, campaign.players().data)


def _event_lines(commit):
    _header, *event_lines, _seal = commit.read_bytes().splitlines()
    return event_lines
