"""The sites of frozen campaigns: every game, with rejected lines, corrections and a league."""

import pytest

from ledger import Campaign
from tests.freeze import thaw
from tests.needs import scaled

# German has the longer words.
LANGUAGES = {
    "turbo2000-1": "de",
    "turbo2000-1-faults": "en",
    "formula-de-1": "de",
    "stokk-kar-1": "de",
    "autoscooter-1": "en",
    "wide-turns-1": "en",
}
TOOLS = ("audit.html", "sql.html")


@pytest.fixture(scope="module", params=scaled(list(LANGUAGES)[1:4], LANGUAGES))
def frozen_site(request, tmp_path_factory):
    root = tmp_path_factory.mktemp(request.param)
    campaign = Campaign(thaw(request.param, root / "club"))
    return campaign.publish(root / "site", lang=LANGUAGES[request.param]).parent


def reading_pages(site):
    paths = sorted(site.rglob("*.html"))
    return [path for path in paths if path.parent.name != "forms" and path.name not in TOOLS]
