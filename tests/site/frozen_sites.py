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
_IN_A_QUICK_RUN = ("turbo2000-1-faults", "formula-de-1", "stokk-kar-1")


@pytest.fixture(scope="module", params=scaled(_IN_A_QUICK_RUN, LANGUAGES))
def frozen_site(request, tmp_path_factory):
    """Publishes each frozen campaign in turn, and gives the site's folder."""
    root = tmp_path_factory.mktemp(request.param)
    campaign = Campaign(thaw(request.param, root / "club"))
    return campaign.publish(root / "site", lang=LANGUAGES[request.param]).parent


def reading_pages(site):
    """Returns the paths of a site's pages, less the order forms and the tools."""
    paths = sorted(site.rglob("*.html"))
    return [path for path in paths if path.parent.name != "forms" and path.name not in TOOLS]
