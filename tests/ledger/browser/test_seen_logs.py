"""A log against what the browser remembers."""

import shutil

import pytest

from tests.audit_page import AuditPage
from tests.club import racer, table
from tests.command_line import Pitbook


def recall(pitbook, is_site_settled=True, **remembered):
    return AuditPage(pitbook.folder).call("recall", remembered, "2031-05-01", is_site_settled)


def verdict(*arguments, **remembered):
    [finding] = recall(*arguments, **remembered)["findings"]
    return finding["sort"], finding["text"]


@pytest.fixture
def earlier(pitbook, tmp_path):
    """A copy from before the three rounds that `pitbook` has."""
    copy = Pitbook(shutil.copytree(pitbook.init(racer("Ford")).folder, tmp_path / "earlier"))
    for _ in range(3):
        pitbook.play()
    return copy


def test_a_log_that_has_grown_is_confirmed(pitbook, earlier):
    recalled = recall(pitbook, site=recall(earlier)["now"], log=None)
    assert recalled["findings"] == [] and "unchanged up to commit 0" in recalled["confirmed"]


def test_a_shorter_log_is_a_fault_if_it_was_rewritten(pitbook, earlier):
    seen = recall(pitbook)["now"]
    assert verdict(earlier, log=seen)[0] == "caution"
    earlier.play(master="editorial = 'Nothing happened.'")
    sort, text = verdict(earlier, log=seen)
    assert sort == "fault" and "another history" in text


def test_a_site_that_was_cut_short_is_a_fault_unless_it_is_in_mid_upload(pitbook, earlier):
    seen = recall(pitbook)["now"]
    assert verdict(earlier, site=seen, log=seen)[0] == "fault"
    assert verdict(earlier, False, site=seen, log=seen)[0] == "caution"


def test_what_an_earlier_release_remembered_is_used_and_vouches_for_no_shorter_log(
    pitbook, earlier
):
    seen = {key: recall(pitbook)["now"][key] for key in ("seal", "commit", "day")}
    assert recall(pitbook, log=seen)["findings"] == []
    assert "an older copy, or rewritten" in verdict(earlier, log=seen)[1]


def test_another_campaign_at_the_same_address_is_no_fault(pitbook, earlier, tmp_path):
    other = Pitbook(tmp_path / "other").init(table("", name="Another Cup"))
    assert verdict(other, site=recall(pitbook)["now"])[0] == "caution"
