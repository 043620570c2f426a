"""A campaign whose inbox has every kind of mail."""

from ledger import Campaign
from tests.club import entry, joining, orders
from tests.mails import with_html_twin

PASSWORD = "swordfish"
TEAMS = ("Ford", "Lotus", "March", "Brabham", "Müller")


def with_word_file(body, **options):
    message = with_html_twin(body, **options)
    message.add_attachment(b"PK\3\4", maintype="application", subtype="msword", filename="Zug.docx")
    return message


def fill_inbox(host):
    """Starts a campaign with a mailbox, lets it fetch its mail, and returns its folder."""
    host.start(TEAMS)
    host.send(
        "stranger@example.net", orders("Ford", "ENTWICKLUNG: W 1.000.000"), Subject="For Ford"
    )
    host.send("Lotus", orders("Lotus", "RENNEN: first"), Subject="I bid 77.000 for Jones")
    host.send("March", "Here it is.", envelope=with_word_file)
    typos = orders("Brabham", "ENTWIKLUNG: R 1.000.000", "BAU: W 1.000.00", f"KENWORT: {PASSWORD}")
    host.send("Brabham", f"Hello!\n\nCould you call me about the rules?\n\n{typos}")
    host.send("new@example.net", joining("Tyrrell"), Subject="<b>Joining</b>")
    host.send("o'neil&co@example.net", "May I join your game?", Subject="Join? A&B=C")
    host.send("shop@example.net", "Cheap shoes", Subject="Sale")
    host.post()
    Campaign(host.pitbook.folder).submit(("müller.txt", entry("Müller", [50, 50]).encode()))
    return host.pitbook.folder
