"""The page makes passes over the mailbox, when he asks for one or by itself."""

from tests.ledger.post.servers import PASSWORD


def test_a_pass_at_once_fetches_answers_and_says_so(visit, host):
    host.start().send_all(["Ford"])
    visitor = visit(host.pitbook.folder)
    visitor.secrets.append(PASSWORD)
    screen = visitor.open("/round")
    assert "There has been no pass yet" in screen.text
    screen = screen.press("Check the mail now")
    assert screen.notice == "1 new mail has come. 1 letter has gone out."
    assert "The last pass was" in screen.text
    assert host.waiting_teams() == ["Ford"]
    assert screen.press("Check the mail now").notice == "There was no new mail."


def test_the_switch_is_remembered_and_a_second_tab_does_not_switch_back(visit, host):
    folder = host.start().pitbook.folder
    visitor = visit(folder)
    tabs = [visitor.open("/round"), visitor.open("/round")]
    for tab in tabs:
        tab.press("Check the mail every minute")
    screen = visit(folder).open("/round")
    assert "it checks the mailbox every minute" in screen.text
    assert "does not check the mailbox by itself" in screen.press("Stop checking").text
