"""What a campaign amounts to, so that two copies can be compared."""

from ledger import Campaign, PitbookError


def observe(folder):
    """Its history, waiting sheets and players; None where there is no campaign. It must verify."""
    try:
        campaign = Campaign(folder)
    except PitbookError as error:
        assert "There is no campaign" in str(error)
        return None
    audit = campaign.verify()
    assert audit.ok, audit.text
    assert audit.warnings == ()
    lines = [
        path.read_bytes().split(b"\n")[1:-2] for path in sorted((folder / "log").glob("*.jsonl"))
    ]
    # What it says of `post` has the last pass in it, and so differs after a fault.
    status = {key: own for key, own in campaign.status().data.items() if key != "post"}
    return lines, campaign.state(), status, campaign.players().data
