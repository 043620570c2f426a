from tests.needs import slow
from tests.soak import soak


@slow
def test_a_short_soak_reaches_every_writer(tmp_path):
    assert soak(range(20), 3, tmp_path).keys() >= {"submit", "resolve", "amend", "announce", "post"}
