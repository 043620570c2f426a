"""Times passes of `post`. The mail servers are stand-ins in memory, so only our work counts."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.hosted import HostedCampaign
from benchmarks.measuring import Result, best_of, least_of, ratio, seconds


def results(scratch: Path, old: HostedCampaign, young: HostedCampaign) -> Iterator[Result]:
    """Times `post` with a flood of mails, and with no mail in an old and a young campaign."""
    new_folders = (scratch / f"flooded-{number}" for number in count())
    many_time, few_time = least_of(
        lambda: _time_flood(next(new_folders), mails=800),
        lambda: _time_flood(next(new_folders), mails=100),
        repeats=3,
    )
    yield ratio("post: 800 mails of one team / 100", many_time, few_time, limit=10)

    old_time, young_time = best_of(old.make_pass, young.make_pass, repeats=25)
    yield ratio("idle post: after 20 years / after 2", old_time, young_time, limit=1.5)


def _time_flood(folder: Path, mails: int) -> float:
    """Returns the seconds that `post` takes after one team has mailed its sheets `mails` times."""
    campaign = HostedCampaign(folder)
    campaign.play(1)
    team, text = next(iter(campaign.sheets().items()))
    for _ in range(mails):
        campaign.deliver(team, text)
    return seconds(campaign.make_pass)
