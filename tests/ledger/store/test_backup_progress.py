import pytest

from ledger import Campaign, CancelledError, Progress


def cancel_at_last_file(progress):
    if progress.done == progress.total:
        progress.cancel()


@pytest.fixture
def campaign(tmp_path):
    return Campaign.create(tmp_path / "club")


def test_backing_up_and_restoring_count_their_files(campaign, tmp_path):
    packing = Progress()
    unpacking = Progress()
    campaign.backup(tmp_path / "club.zip", progress=packing)
    Campaign.restore(tmp_path / "club.zip", tmp_path / "copy", progress=unpacking)
    assert packing.title() == "Packing the backup"
    assert unpacking.title() == "Unpacking the backup"
    assert packing.done == packing.total > 1
    assert unpacking.done == unpacking.total > 1


def test_a_cancelled_backup_leaves_the_earlier_one(campaign, tmp_path):
    target = tmp_path / "club.zip"
    campaign.backup(target)
    earlier = target.read_bytes()
    campaign.resolve("1/1")
    with pytest.raises(CancelledError):
        campaign.backup(target, progress=Progress(cancel_at_last_file))
    assert target.read_bytes() == earlier
    assert {path.name for path in tmp_path.iterdir()} == {"club", "club.zip"}


def test_a_cancelled_restore_leaves_no_folder(campaign, tmp_path):
    backup = tmp_path / "club.zip"
    campaign.backup(backup)
    with pytest.raises(CancelledError):
        Campaign.restore(backup, tmp_path / "copy", progress=Progress(cancel_at_last_file))
    assert not (tmp_path / "copy").exists()
