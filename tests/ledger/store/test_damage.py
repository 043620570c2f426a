import pickle

from events.errors import LogError
from ledger.store.commits import damaged_commit


def test_the_error_about_a_damaged_file_can_be_sent_to_another_process():
    error = damaged_commit(3, "wrong_number", stated=4).remedied_by("status")
    received = pickle.loads(pickle.dumps(error))
    assert isinstance(received, LogError)
    assert (str(received), received.faults, received.remedy) == (str(error), error.faults, "status")
