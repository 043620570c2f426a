"""The screen "Players": writing to them, and what is to go out."""

import io
import zipfile
from email import message_from_bytes, policy

import pytest

from ledger import Campaign
from tests.cli.ui.browsing import address_of, flaws_of, press
from tests.cli.ui.test_players import BOUNCE, MARKUP, OTTO, send, start_club
from tests.club import joining, orders
from tests.ledger.post.host import kinds
from tests.needs import slow

LETTER = {"subject": f"Club evening {MARKUP}", "text": f"Dear all,\n\nFriday at eight. {MARKUP}"}


@pytest.fixture
def club(pitbook):
    return start_club(pitbook)


@pytest.fixture
def visitor(visit, club, pitbook):
    return visit(pitbook.folder)


def new_letters(screen):
    return screen.texts("#new li a")


def test_a_letter_is_prefilled_and_goes_to_that_team_alone(visitor):
    screen = visitor.open("/players/write?team=lotus&subject=Your+sheet")
    refused = screen.press("Post the letter")
    assert refused.fault_at("text")
    letters = refused.press("Post the letter", text=LETTER["text"])
    assert "Your letter to Lotus is ready. Without a mailbox" in letters.notice
    assert "Your letter for Ford" not in new_letters(letters)
    draft = letters.follow("Your letter for Lotus")
    assert draft.texts("#to, #subject") == ["lotus@example.org", "Your sheet"]
    assert draft.tree.css_first("#text").text() == LETTER["text"] + "\n"


def test_a_letter_for_an_unknown_team_does_not_go_to_all(visitor):
    screen = visitor.open("/players/write?team=Gone").press("Post the letter", LETTER)
    assert screen.fault_at("team")


def test_a_letter_is_never_stored_twice(visitor):
    first, second = (visitor.open("/players/write") for _ in range(2))
    form = first.form("Post the letter")
    assert form.send(LETTER).notice == form.send(LETTER).notice
    refused = second.press("Post the letter", LETTER)
    assert refused.is_refusal
    again = refused.press("Post the letter")
    assert "does not go out twice" in again.notice
    assert new_letters(again).count("Your letter for Ford") == 1
    assert not again.has("img")


def test_a_letter_to_all_is_copied_once_and_ticked_off_together(visitor):
    visitor.open("/players/write?team=Ford").press("Post the letter", subject="Psst", text="You")
    letters = visitor.open("/players/write").press("Post the letter", LETTER)
    shared = letters.follow("Send it as one mail")
    assert shared.texts("#to") == ["ford@example.org, lotus@example.org"]
    assert shared.tree.css_first("#text").text() == LETTER["text"] + "\n"
    ticked = shared.press("I have sent it")
    assert ticked.texts("#fetched li a") == ["Your letter for Ford", "Your letter for Lotus"]
    assert "Psst" in ticked.texts("#new")[0]
    assert "out of date" in shared.reload().text


def test_the_drafts_say_once_what_saving_does_and_that_a_gazettes_will_go(visitor, club):
    send(club, orders("Ford"))
    letters = visitor.open("/players/letters")
    assert letters.text.count("as fetched") == 1
    assert "Send the gazette before you play round 1/1" in letters.text
    fetched = letters.press("Save all drafts")
    assert fetched.has("#fetching-does") and "Send the gazette" not in fetched.text


def test_a_newcomer_needs_no_mail_address(visitor):
    screen = visitor.open("/players/new")
    assert "a postal address or a phone number" in screen.text
    assert not screen.press("Admit", team="March", player="Max", address="0171 2345678").is_refusal


def test_looking_marks_nothing_and_keeps_orders_sealed(visitor, club):
    visitor.secrets.append("Sesam7")
    send(club, orders("Ford", "KONTAKTE: sealed words", "KENNWORT: Sesam7", "KENWORT: Sesam7"))
    shown = club.revision()
    letters = visitor.open("/players/letters")
    assert "sealed words" not in letters.html
    receipt = letters.follow("Receipt for Ford")
    assert receipt.text.count("sealed words") == 1
    assert "sealed words" in receipt.texts("details.sealed:not([open])")[0]
    assert b"RENNSTALL: Ford" in letters.follow("Gazette for Ford").follow("Ford.txt").data
    assert club.revision() == shown


def test_all_new_drafts_come_in_one_zip_and_reminders_only_if_asked_for(visitor, club):
    send(club, orders("Ford"))
    first, second = (visitor.open("/players/letters") for _ in range(2))
    fetched = first.press("Save all drafts")
    with zipfile.ZipFile(io.BytesIO(fetched.follow("Save drafts-1-1.zip").data)) as archive:
        assert archive.namelist() == [
            "1-1-receipt-Ford.eml",
            "start-gazette-Ford.eml",
            "start-gazette-Lotus.eml",
        ]
    assert "Nothing new" in fetched.text
    assert "Drafts were fetched" in second.press("Save all drafts").notice
    reminder = fetched.press("Save", near="Reminder for").follow("Save 1-1-reminder-Lotus.eml")
    message = message_from_bytes(reminder.data, policy=policy.default)
    assert (message["To"], message["X-Unsent"]) == ("Max Muster <lotus@example.org>", "1")


def test_one_kind_of_draft_is_ticked_off_and_the_others_stay_new(visitor, club):
    send(club, orders("Ford"))
    assert "3 letters are ready" in visitor.open("/players").text
    assert new_letters(visitor.open("/players/letters").press("Only tick")) == ["Receipt for Ford"]


def test_a_copied_receipt_is_ticked_off_unless_the_sheet_has_changed_since(visitor, club):
    send(club, orders("Ford"))
    receipt = visitor.open("/players/letters").follow("Receipt for Ford")
    send(club, orders("Ford", "KONTAKTE: more"), hours=1)
    refused = receipt.press("I have sent it")
    assert refused.is_refusal
    ticked = refused.press("I have sent it")
    assert new_letters(ticked) == ["Gazette for Ford", "Gazette for Lotus"]
    assert ticked.texts("#fetched li a") == ["Receipt for Ford"]
    club.resolve("1/1")
    assert "out of date" in receipt.reload().text


def test_with_a_mailbox_the_notice_says_when_a_letter_goes_out(visit, host):
    visitor = visit(host.start().pitbook.folder)
    letters = visitor.open("/players/write").press("Post the letter", LETTER)
    assert "not checking the mail by itself" in letters.notice
    assert "3 letters are waiting" in letters.text
    form = letters.form("Send now")
    for screen in (form.send(), form.send(), letters.reload()):
        assert "No letter is waiting" in screen.text
    assert kinds(host.postman.mails) == [("letter", name) for name in ("ford", "lotus", "march")]
    assert "does not do it by itself" in visitor.open("/players/write").text
    visitor.page.passes.switch(visitor.page.open_campaign.folder, on=True)
    assert "in about a minute" in visitor.open("/players/write").text


def test_a_failed_letter_says_why_and_is_tried_again(visit, host):
    visitor = visit(host.start().pitbook.folder)
    host.postman.answers["lotus@example.org"] = "550 5.1.1 No such user"
    failed = visitor.open("/players/write").press("Post the letter", LETTER).press("Send now")
    assert "1 letter could not be sent" in failed.text
    assert "No such user" in failed.texts(".entries .loss")[0]
    assert "Lotus: mail to lotus@example.org comes back" in visitor.open("/players").text
    host.postman.answers.clear()
    assert "1 letter has gone out" in failed.press("Try again").notice
    assert "every team can be reached" in visitor.open("/players").text


def test_a_letter_is_a_new_draft_once_the_mailbox_is_given_up(visit, host):
    visitor = visit(host.start().pitbook.folder)
    host.post()
    (host.pitbook.folder / "private" / "post.toml").unlink()
    letters = visitor.open("/players/write?team=Ford").press("Post the letter", LETTER)
    assert "Your letter for Ford" in new_letters(letters)


def test_with_a_mailbox_a_new_player_and_an_admitted_friend_get_their_letters(visit, host):
    visitor = visit(host.start(["Ford"]).pitbook.folder)
    visitor.open("/players/team?team=Ford").press("Hand Ford over", OTTO, reason="no time")
    visitor.open("/players/new").press("Admit", team="March", player="Max", address="m@example.org")
    assert kinds(host.post()) == [("notice", "otto"), ("receipt", "m")]


def test_a_paused_copy_offers_no_sending(visit, host):
    host.start().post()
    Campaign(host.pitbook.folder).write(("letter.txt", b"Hello"), subject="Hello")
    letters = visit(host.copied("copy").pitbook.folder).open("/players/letters")
    assert "Take this copy into use" in letters.text
    assert not letters.has("main form")


@slow
def test_in_a_browser_the_letters_of_a_mailbox_have_no_flaw(browse, axe, host):
    host.start().postman.answers["lotus@example.org"] = "550 5.1.1 No such user"
    campaign = Campaign(host.pitbook.folder)
    campaign.write(("letter.txt", b"Hello"), subject="long" * 40)
    host.send("elsewhere@example.org", joining("Brabham"))
    host.post(ok=False)
    campaign.remind()
    tab, server = browse(host.pitbook.folder)
    for other_language in ("Deutsch", "English"):
        for path in ("", "/letters"):
            tab.goto(address_of(server, f"/players{path}"))
            assert flaws_of(tab, axe) == [], path
        press(tab, other_language)


@slow
def test_in_a_browser_no_screen_has_a_flaw_and_drafts_are_saved_and_copied(
    browse, axe, club, pitbook
):
    club.announce({"handover": [OTTO | {"team": "Ford"}]}, reason="no time")
    club.store_master_sheet("1/1", {"withdrawal": [{"team": "Ford", "reason": MARKUP}]})
    send(club, orders("Ford", "KENNWORT: Sesam7"), "otto@example.org")
    send(club, "Hello, I would like to join your game!", f"{'long' * 15}@example.org")
    club.submit(("bounce.eml", BOUNCE))
    tab, server = browse(pitbook.folder)
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    receipt = "/letters/draft?file=1-1-receipt-Ford.eml"
    for other_language in ("Deutsch", "English"):
        for path in ("", "/team?team=Ford", "/new", "/former", "/write", "/letters", receipt):
            tab.goto(address_of(server, f"/players{path}"))
            assert flaws_of(tab, axe) == [], path
        press(tab, other_language)
    tab.get_by_role("button", name="Copy the text").click()
    tab.get_by_text("Copied").wait_for()
    assert tab.evaluate("navigator.clipboard.readText()").startswith("Receipt for Ford")
    press(tab, "Letters")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Save all drafts").click()
    assert download.value.suggested_filename == "drafts-1-1.zip"
