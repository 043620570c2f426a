"""T47: what of a press release is printed. The people and their mails are made up."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from events.turbo2000.orders import PressOrder, UnreadableOrder
from ledger.files.given import GivenFile
from ledger.mail.submission import Submission
from ledger.turbo2000.desk.incoming import read_incoming
from tests.club import entry, orders
from tests.mails import as_html, flowed, mail

WIN = "We will win this year."
SIGNATURES = [
    "Nora",
    "nora",
    "Nora B.",
    "Nora Beispiel",
    "Deine Nora",
    "your Nora",
    "- Nora",
    "Nora von Beispiel\nChefin",
    "Nora Beispiel, team principal of Otter since the year dot",
    "Nora Beispiel\nnora0815@example.org",
    "Nora Beispiel\nThis message is confidential.",
    "Hauptstr. 5\n12345 Musterstadt",
    "221B Example Street, Exampletown EX1 0AA",
    "Tel. 0171 550815",
    "+47 55 08 15 00",
    "mobile: (555) 555-0815",
    "Kontakt: nora0815@example.org",
    "Nora\nKontakt: 0171 550815",
    "Adresse: Hauptstr. 5",
    "www.example.org/0815",
    "Kennwort: my secret0815",
    "Passwort geheim0815",
    "pw: geheim",
    "Viele Grüße!\nNora",
    "Gruß, Nora.",
    "Cheers, Nora",
    "--\nNora",
    "___\nNora",
    "Sent from my Example 0815 Handset",
    "Get Examplemail for Android",
    "Gesendet mit der Beispiel Mail App",
    "Von meinem Beispiel Stern Smartphone gesendet.",
    "Mit Beispiel Mail versendet.",
    "Diese Nachricht wurde von meinem Telefon gesendet.",
    "This email and any attachments are confidential,\nand intended for the addressee.",
    "Diese E-Mail kann vertrauliche Informationen enthalten. Bitte löschen Sie sie.",
    "Der Inhalt dieser E-Mail ist vertraulich.",
    "NOTICE: The contents of this email are meant for the addressee alone.",
    "Please think of the trees and of your ink before you print\nthis e-mail.",
    "P.S. Bitte ruf mich an, ich steige vielleicht aus.",
    "KENWORT: geheim0815",
    "Passwd: geheim0815",
]
ENVELOPES = {
    "mail": lambda text: mail(text).as_bytes(),
    "flowed": lambda text: mail(flowed(text), params={"format": "flowed"}).as_bytes(),
    "Word's HTML": lambda text: mail(as_html(text), subtype="html").as_bytes(),
    "HTML lines": lambda text: mail(text.replace("\n", "<br>"), subtype="html").as_bytes(),
    "file": str.encode,
}


def read(data):
    [incoming] = read_incoming([Submission(GivenFile("move", data))])
    return incoming


def logged(data):
    """Returns the words of every order that would be logged."""
    return [order.text for sheet in read(data).sheets for order in sheet.orders]


def printed(data):
    """Returns each press release that would be printed."""
    all_orders = [order for sheet in read(data).sheets for order in sheet.orders]
    return [order.message for order in all_orders if isinstance(order, PressOrder)]


@pytest.mark.parametrize("envelope", ENVELOPES)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("signature", SIGNATURES)
def test_t47_a_signature_is_never_printed(signature, gap, envelope):
    data = ENVELOPES[envelope](orders("Otter", f"PRESSE: {WIN}{gap}{signature}"))
    assert [text for text in logged(data) if text] == [f"PRESSE: {WIN}"]


@pytest.mark.parametrize(
    "text",
    [
        "Sensation in Monza\nOtter baut einen neuen Wagen\nund alle zittern",
        "Otter stellt heute in Monza vor der versammelten Presse den neuen\nWagen.",
        "\nOtter Wins Again\nThe team says that it is not surprised.",
        "Unsere Ziele:\n1. Monza\n2. Spa\nMehr nicht.",
        f"{WIN}\nForza Otter!",
        f"{WIN}\nDanke, liebe Fans!",
        "SIEG!\nWIR GEWINNEN DIESES JAHR ALLES.",
        "Am 01/02/2027 kamen 12000 Zuschauer, das brachte 1 000 000 000 Mark.",
        "Unser Passwort: Vollgas.",
        "\nSensation in Monza\nQuast Weltmeister\nDer Rennstall feiert die ganze Nacht.",
        "Wir sind auf\nPlatz 3\nund wollen mehr.",
        "Sieg in Monza\n-----\nDer Rennstall feiert die ganze Nacht.",
        "Interview mit Quast\nFrage: Wie war es?\nQuast: Gut.\nTeam: Wir sind stolz.",
        "Gedicht:\nRosen sind rot\nder Gegner in Not\nOtter ist schnell",
        f"{WIN}\nThis message goes to all our rivals.",
        "Wir holten den 3. Großen Preis",
        f"{WIN}\nAus Monza wird live gesendet.",
        "Das Rennen wurde\nvon allen Anstalten gesendet.",
    ],
)
@pytest.mark.parametrize("envelope", ["mail", "file"])
def test_t47_a_text_over_several_lines_is_printed_whole(text, envelope):
    data = ENVELOPES[envelope](orders("Otter", f"PRESSE: {text}"))
    assert printed(data) == [" ".join(text.split())]


@pytest.mark.parametrize(
    ("typed", "public"),
    [
        ("Write to nora@example.org for engines.", "Write to [...] for engines."),
        ("Ring 0171/550815 today.", "Ring [...] today."),
        ("Come to Hauptstr. 5, 12345 Musterstadt now!", "Come to [...] now!"),
        (f"{WIN} Kennwort: my secret.", f"{WIN} Kennwort: [...]"),
        (f"{WIN}\nMein Kennwort ist geheim.", f"{WIN} Mein Kennwort ist [...]"),
        (f"{WIN} Viele Grüße, Nora", WIN),
        (f"{WIN} Nora Beispiel Hauptstr. 5 12345 Musterstadt", WIN),
        (f"{WIN} The contents of this email are confidential.", WIN),
        ("Otter greift an\nDer Inhalt dieser E-Mail ist vertraulich.", "Otter greift an"),
        ("Otter greift an\nDeine Nora Beispiel aus Köln", "Otter greift an"),
        ("Ich wohne in der Hauptstraße 5 in 12345 Musterstadt.", "Ich wohne in der [...]."),
        (f"{WIN} Nora Beispiel, Tel. 0171 550815", WIN),
    ],
)
def test_t47_what_is_private_within_a_line_is_taken_out(typed, public):
    assert logged(mail(orders("Otter", f"PRESSE: {typed}")).as_bytes()) == [f"PRESSE: {public}"]


def test_t47_a_signature_is_left_out_where_the_line_breaks_are_lost():
    text = orders("Otter", f"PRESSE: {WIN}", "Nora Beispiel").replace("\n", " ")
    assert printed(mail(text).as_bytes()) == [WIN]


@pytest.mark.parametrize("envelope", [*list(ENVELOPES)[:-1], "HTML paragraphs"])
def test_t47_in_a_mail_it_ends_at_the_first_empty_line(envelope):
    text = orders("Otter", f"PRESSE: {WIN}", "", "So no BAU: W 600.000, please.", "PRESSE: Truly.")
    if envelope in ENVELOPES:
        data = ENVELOPES[envelope](text)
    else:
        paragraphs = "".join(f"<p>{line}</p>" for line in text.split("\n") if line)
        data = mail(paragraphs, subtype="html").as_bytes()
    assert logged(data) == [f"PRESSE: {WIN}\nTruly."]


def test_t47_in_a_file_it_runs_over_paragraphs():
    text = orders("Otter", f"PRESSE: {WIN}", "", "Next Year", "We will win then, too.")
    assert printed(text.encode()) == [f"{WIN}\nNext Year We will win then, too."]


def test_t47_what_follows_it_is_read_as_usual():
    text = orders("Otter", f"PRESSE: {WIN}", "Nora", "", "Bau: W 600.000", "BAUU: M 1") + entry(
        "Otter"
    )
    order_sheet, entry_sheet = read(mail(text).as_bytes()).sheets
    assert [order.text for order in order_sheet.orders] == [f"PRESSE: {WIN}", "Bau: W 600.000", ""]
    assert len(entry_sheet.entries) == 1


@pytest.mark.parametrize(
    "line",
    [
        "ENTWIKLUNG: R 1.000.000",
        "BAU W 600.000",
        "BAU: W 1.200.00",
        "GESHAEFT: Otter an alle: Suche 3 R10 bis 40.000",
        "DAUERAUFTRAG ja",
    ],
)
@pytest.mark.parametrize("press", [WIN, ""])
def test_t47_a_mistyped_order_below_it_is_rejected_and_not_printed(press, line):
    [sheet] = read(mail(orders("Otter", f"PRESSE: {press}", line)).as_bytes()).sheets
    *others, last = sheet.orders
    assert (type(last), last.line) == (UnreadableOrder, 4)
    assert [order.message for order in others] == ([press] if press else [])


@given(st.lists(st.sampled_from([*SIGNATURES, "", WIN, "Ring 0171 550815."]), max_size=6))
def test_t47_no_marked_secret_is_logged_in_any_mix(lines):
    lines = [line for line in lines if not line.startswith(("www.", "Sent", "Kontakt"))]
    text = orders("Otter", f"PRESSE: {WIN}", *lines)
    assert "0815" not in "".join(logged(mail(text).as_bytes()) + logged(text.encode()))
