"""The keys of what `post` reports, and of its settings. These need the mail servers."""

import os
from unittest.mock import patch

import pytest

from ledger import Campaign
from tests.club import entry, orders, table
from tests.command_line import Pitbook
from tests.released.outputs import keys_in


def json_keys(scratch):
    """Yields each JSON key of what hosting by mail reports."""
    # `.ci/versions` installs only what Pitbook itself needs.
    pytest.importorskip("aiosmtpd")
    from tests.ledger.post.host import Host
    from tests.ledger.post.servers import PASSWORD, Postman, running_dovecot

    with running_dovecot() as dovecot, Postman().running(dovecot.certificate) as postman:
        host = Host(Pitbook(scratch / "club"), dovecot, postman)
        with (
            patch("ledger.campaign.clock.now", lambda: host.now),
            patch.dict(
                os.environ, PITBOOK_MAIL_PASSWORD=PASSWORD, PITBOOK_HOSTS=str(scratch / "hosts")
            ),
        ):
            for name, data in _reports(host):
                yield from keys_in(name, data)


def _reports(host):
    """Yields the name and data of each report, from a round in which much goes wrong.

    A letter is refused, a mail bounces and the master sheet has a fault, so few keys are empty.
    """
    site = table("[site]", folder="../site", tools=False, upload=[])
    host.start().set_up(site + table("[beacon]", relay=""), round_days=14, remind_days=0)
    campaign = Campaign(host.pitbook.folder)
    yield "post_settings", campaign.post_settings()
    yield "post --setup", campaign.post_setup(campaign.post_settings()).data
    host.postman.answers["lotus@example.org"] = "550 5.1.1 No such user"
    host.send("Ford", entry("Ford", [50, 50]))
    host.send("Lotus", orders("Lotus"))
    host.send("mailer-daemon@example.net", "Failed.", X_Failed_Recipients="march@example.org")
    host.private("master/1-1.toml", "misspelt = 1")
    host.wait_for_deadline()
    yield "post", campaign.post().data
    yield "status.post", campaign.status().data["post"]
    yield "status.bounces", campaign.status().data["bounces"]
    host.private("master/1-1.toml", "")
    yield "post", campaign.post(dry_run=True).data
