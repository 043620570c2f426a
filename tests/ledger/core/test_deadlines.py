import time
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from ledger.core.deadlines import later_of, next_deadline


@pytest.fixture
def in_berlin(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("this system's time zone cannot be set for a test")
    with monkeypatch.context() as moved:
        moved.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("deadline", "zone", "now", "coming"),
    [
        ("2027-10-23T20:00+02:00", None, "2027-10-23T20:01+02:00", "2027-11-06T20:00:00+01:00"),
        ("2027-03-20", None, "2027-03-21T00:01+01:00", "2027-04-03T23:59:59+02:00"),
        ("2027-03-20T20:00", None, "2027-03-27T12:00+01:00", "2027-04-03T20:00:00+02:00"),
        ("2027-03-20T20:00", None, "2027-03-29T12:00+02:00", "2027-04-17T20:00:00+02:00"),
        ("2027-03-20T20:00", None, "2027-03-15T12:00+01:00", "2027-04-03T20:00:00+02:00"),
        ("2027-03-06T20:00-05:00", None, "2027-03-07T12:00Z", "2027-03-20T20:00:00-05:00"),
        ("2027-03-07T01:00Z", "America/Toronto", "2027-03-07T12:00Z", "2027-03-20T20:00:00-04:00"),
        ("", None, "2027-01-01T12:00Z", "2027-01-15T23:59:59+01:00"),
    ],
)
def test_the_next_deadline_keeps_its_hour(in_berlin, deadline, zone, now, coming):
    assert (
        next_deadline(deadline, 14, zone and ZoneInfo(zone), datetime.fromisoformat(now)) == coming
    )


def test_the_first_and_the_last_year_can_be_compared():
    assert later_of("2027-01-05", "0001-01-01") == "2027-01-05"
    assert later_of("2027-01-05", "9999-12-31") == "9999-12-31"
