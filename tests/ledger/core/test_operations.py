"""Beneath the API, operations take bytes and the time, as a mailbox or a browser will give them."""

from datetime import timedelta
from typing import get_args

import pytest

from cli.advice import ADVICE
from events.errors import Remedy, SheetsMissingError
from ledger import Campaign, PitbookError
from ledger.audit.verify import WrongEvent, audit
from ledger.core.history import History
from ledger.core.progress import Progress
from ledger.files.given import GivenFile
from ledger.games import game_named
from ledger.mail.submission import Submission
from ledger.store.commits import file_name
from ledger.turbo2000.desk import handing_in, trials
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.resolving import RoundRequest, resolve_round
from tests.club import entry, orders, racer
from tests.forgery import forge, read_commits
from tests.freeze import thaw
from tests.histories import NOW, writer_of
from tests.mails import mail
from tests.paths import FROZEN


class CommitsInMemory:
    place = "memory"

    def __init__(self, folder):
        self.files = {path.name: path.read_bytes() for path in (folder / "log").iterdir()}

    def file_names(self):
        return list(self.files)

    def stamp(self, number):
        return ()

    def read(self, number, start=0, length=-1):
        return self.files[file_name(number)][start : None if length < 0 else start + length]


def submit(pitbook, *submissions, now=NOW):
    with writer_of(pitbook.folder, now) as writer:
        return handing_in.submit(Desk(writer.history, writer.private, writer.now), submissions)


def text(sheet, **facts):
    return Submission(GivenFile("a sheet", sheet.encode()), **facts)


@pytest.fixture
def club(pitbook):
    ford = racer("Ford", player="Erika Muster", address="erika@example.org")
    return pitbook.init(f"deadline = {NOW.isoformat()}\n" + ford + racer("Lotus"))


def test_reading_checking_and_the_audit_need_only_the_commits():
    frozen = FROZEN / "turbo2000-1-private"
    history = History(CommitsInMemory(frozen), game_named)
    assert audit(history, Progress()).faults == []
    printed = history.gazette(history.last).text
    assert printed.encode() == (frozen / "gazettes/1-1.1.en.txt").read_bytes()
    [receipt] = trials.check(Desk(history, None, NOW), [text(entry("Ford", [1]))]).data["receipts"]
    assert receipt["cars"][0]["performance"] == 121


def test_the_audit_returns_what_it_found_as_data(tmp_path):
    seq = forge(thaw("turbo2000-1", tmp_path), 2, "money.paid", lambda _: {"amount": 1})
    [fault] = audit(History(CommitsInMemory(tmp_path), game_named), Progress()).faults
    assert isinstance(fault, WrongEvent)
    assert (fault.round, fault.seq, fault.discrepancy.found.amount) == ("1/2", seq, 1)


@pytest.mark.parametrize(("minutes", "late"), [(-1, False), (1, True)])
def test_lateness_goes_by_the_arrival_or_else_by_the_time_that_is_given(club, minutes, late):
    moment, in_december = NOW + timedelta(minutes=minutes), mail(orders("Ford")).as_bytes()
    submit(club, Submission(GivenFile("a mail", in_december), arrived=moment))
    submit(club, text(orders("Lotus")), now=moment)
    assert [sheet["late"] for sheet in club.json("status")["sheets"]] == [late, late]


def test_the_later_arrival_wins_whatever_the_mails_say(club):
    def sent(contact, hours, arrived):
        data = mail(orders("Ford", f"KONTAKTE: {contact}"), hours=hours).as_bytes()
        return Submission(GivenFile("a mail", data), arrived=NOW - timedelta(hours=arrived))

    submit(club, sent("second", hours=0, arrived=1), sent("first", hours=5, arrived=2))
    assert "Ford: second" in club.play()


def test_a_submission_with_a_sender_must_prove_itself_as_a_mail_does(club):
    own_mail = GivenFile("a mail", mail(orders("Ford")).as_bytes())
    assert "otto@example.org" in submit(club, Submission(own_mail, "Otto@example.org")).warnings[0]
    assert submit(club, text(orders("Ford", "KENNWORT: geheim"), sender="erika@example.org")).ok
    assert not submit(club, text(orders("Ford", "KONTAKTE: x"), sender="erika@example.org")).ok
    assert submit(club, text(orders("Ford", "KONTAKTE: x"))).ok


def test_a_commit_has_the_time_that_its_writer_was_given(club):
    with writer_of(club.folder) as writer:
        resolve_round(writer, RoundRequest("1/1"))
    assert read_commits(club.folder)[1][0]["time"] == "2026-12-24T18:00:00Z"


def test_the_operation_itself_refuses_a_round_whose_sheets_are_mostly_missing(club):
    club.play(orders("Ford"), orders("Lotus"))
    with writer_of(club.folder) as writer, pytest.raises(SheetsMissingError, match="Ford, Lotus"):
        resolve_round(writer, RoundRequest("1/2"))
    with pytest.raises(PitbookError, match="2 of last round's 2 senders"):
        Campaign(club.folder).resolve("1/2", require_sheets=True)
    assert Campaign(club.folder).resolve("1/2").data["missing_sheets"] == ["Ford", "Lotus"]


def test_only_the_command_line_advises_about_its_commands(club):
    club.play()
    with pytest.raises(PitbookError, match=r"the open round is 1/2\.$"):
        Campaign(club.folder).resolve("1/1")
    assert "1/2. `pitbook gazette 1/1 -C " in club.refuses("resolve", "1/1")
    assert ADVICE.keys() == set(get_args(Remedy))
