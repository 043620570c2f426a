"""Mail as different programs and people write it."""

import html
import re
import textwrap
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime

MONDAY = datetime(2026, 12, 7, 20, tzinfo=UTC)


def mail(body="", sender="erika@example.org", hours=0, **content):
    """Returns a mail to the game master, dated `hours` after MONDAY.

    `content` goes to `EmailMessage.set_content`.
    """
    message = EmailMessage()
    message["From"] = sender
    message["To"] = "gm@example.org"
    message["Subject"] = "Mein Zug"
    message["Date"] = format_datetime(MONDAY + timedelta(hours=hours))
    message.set_content(body, **content)
    return message


def mbox(messages):
    """Returns the bytes of an mbox file with these mails."""
    separator = b"From player Mon Dec  7 20:00:00 2026\n"
    return b"".join(separator + message.as_bytes() + b"\n" for message in messages)


def as_html(text):
    """Returns text as Outlook writes it in HTML: a paragraph a line, with some hard spaces."""
    paragraphs = [
        f"<p class=MsoNormal><span>{html.escape(line)}</span><o:p></o:p></p>\n"
        for line in text.split("\n")
    ]
    body = "".join(paragraphs).replace(": ", ":&nbsp;")
    return "<html><head><style>p {margin: 0}</style></head><body>" + body


def flowed(text):
    """Wraps text as format=flowed does, where a line that goes on ends in a space."""
    wrapped = (
        " \n".join(textwrap.wrap(line, 30, break_on_hyphens=False)) for line in text.split("\n")
    )
    return "\n".join(wrapped)


def with_attachment(text, encoding, **options):
    """Returns a mail with a short greeting, the text as an attached file, and a logo."""
    message = mail("Hallo,\n\nanbei mein Zug.\n", **options)
    message.add_attachment(
        text.encode(encoding), maintype="application", subtype="octet-stream", filename="Zug.txt"
    )
    message.add_attachment(b"\x89PNG", maintype="image", subtype="png", filename="logo.png")
    return message


def with_html_twin(text, plain=None, **options):
    """Returns a mail with the text as HTML, and as plain text too unless `plain` replaces it."""
    message = mail(text if plain is None else plain, **options)
    message.add_alternative(as_html(text), subtype="html")
    return message


def pasted_and_attached(text, **options):
    message = mail(text, **options)
    message.add_attachment(text, filename="zug.txt")
    return message


# An earlier sheet, which a mail quotes and which must not count.
_QUOTED_SHEET = "ZUGABGABEBLATT\nRENNSTALL: Ford\nBAU: W 1.800.000\n"
# Each puts the text of a sheet into a mail as some program would. `options` are those of `mail`.
ENVELOPES = {
    "plain": mail,
    "base64": lambda text, **options: mail(text, cte="base64", **options),
    "quoted-printable": lambda text, **options: mail(
        text.replace("\u2013", "-"), cte="quoted-printable", charset="cp1252", **options
    ),
    "flowed": lambda text, **options: mail(
        flowed(text), params={"format": "flowed"}, cte="8bit", **options
    ),
    "html only": lambda text, **options: mail(as_html(text), subtype="html", **options),
    "html twin": with_html_twin,
    "html with an empty twin": lambda text, **options: with_html_twin(
        text, "Please use HTML.", **options
    ),
    "html quote": lambda text, **options: mail(
        f"<pre>{text}</pre><blockquote type=cite>{as_html(_QUOTED_SHEET)}</blockquote>",
        subtype="html",
        **options,
    ),
    "attached": lambda text, **options: with_attachment(text, "utf-8", **options),
    "attached utf-16": lambda text, **options: with_attachment(
        text.replace("\n", "\r\n"), "utf-16", **options
    ),
    "pasted and attached": pasted_and_attached,
    "signature": lambda text, **options: mail(
        f"Hallo Max,\n\n{text}\n\nViele Grüße\nErika\n-- \nKontakt: 089 123456\n", **options
    ),
    "quote above": lambda text, **options: mail(
        "Am 1.12. schrieb Max:\n" + textwrap.indent(_QUOTED_SHEET, "> ") + f"\n{text}", **options
    ),
    "outlook": lambda text, **options: mail(
        f"{text}\n\n________________\nVon: Max\nGesendet: Montag\n\n{_QUOTED_SHEET}", **options
    ),
    "original message": lambda text, **options: mail(
        f"{text}\n-----Original Message-----\n{_QUOTED_SHEET}", **options
    ),
}


def _amounts_as(write_amount):
    """Returns a handwriting in which `write_amount` spells each amount, such as 1.200.000."""

    def respell(match):
        return write_amount(int(match[0].replace(".", "")))

    return lambda text: re.sub(r"\d{1,3}(?:\.\d{3})+", respell, text)


_ENGLISH_KEYWORDS = {
    "ZUGABGABEBLATT": "ORDER SHEET",
    "RENNMELDEBLATT": "ENTRY SHEET",
    "SPIELER:": "PLAYER:",
    "ADRESSE:": "ADDRESS:",
    "RENNSTALL:": "TEAM:",
    "RENNEN:": "RACE:",
    "ELIMINATION:": "SCRAP:",
    "BAU:": "BUILD:",
    "ENTWICKLUNG:": "DEVELOP:",
    "GESCHAEFT:": "DEAL:",
    "KONTAKTE:": "CONTACT:",
    "VERTRAG:": "CONTRACT:",
    "JAHR:": "YEAR:",
    "QUALIFIKATION": "QUALIFYING",
    "RENNABSCHNITT": "SECTION",
}
_ENGLISH_IN_DEALS = {
    " an ": " to ",
    " alle:": " all:",
    "Biete": "Offer",
    "Suche": "Want",
    "Verkaufe": "Sell",
    "Kaufe": "Buy",
    " ab ": " from ",
    " bis ": " up to ",
    " zu ": " at ",
}


def _in_english(text):
    lines = []
    for line in text.split("\n"):
        translations = _ENGLISH_KEYWORDS
        if line.startswith("GESCHAEFT"):
            translations = _ENGLISH_KEYWORDS | _ENGLISH_IN_DEALS
        for german, english in translations.items():
            line = line.replace(german, english)
        lines.append(line)
    return "\n".join(lines)


def _except_free_text(change_line):
    """Returns a handwriting that changes each line, except those whose every letter counts."""
    free_text = ("KONTAKTE", "SPIELER", "ADRESSE", "RENNSTALL")

    def rewrite(text):
        lines = text.split("\n")
        return "\n".join(
            line if line.startswith(free_text) else change_line(line) for line in lines
        )

    return rewrite


# Each rewrites the text of a sheet as some player would type it. The meaning stays the same.
HANDWRITINGS = {
    "clean": lambda text: text,
    "lower case": _except_free_text(str.lower),
    "english": _in_english,
    "umlaut": lambda text: text.replace("GESCHAEFT", "Geschäft"),
    "spacing": _except_free_text(
        lambda line: "  " + line.replace(": ", " :\t").replace(" +", "+").replace("-", " - ")
    ),
    "word processor": _except_free_text(
        lambda line: line.replace("-", "\u2013").replace(".000", "\xa0000").replace(".", "\xa0")
    ),
    "asterisks": lambda text: re.sub(r"(?m)^([A-Z 0-9]+:) (.*)$", r"\1   *\2*", text),
    "deals over two lines": lambda text: re.sub(r"(GESCHAEFT: \S+ an \S+): ", r"\1\n      ", text),
    "line breaks lost": lambda text: " ".join(text.split()),
    "wrapped anew": lambda text: textwrap.fill(" ".join(text.split()), 64, break_on_hyphens=False),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "commas": _amounts_as("{:,}".format),
    "apostrophes": _amounts_as(lambda amount: f"{amount:,}".replace(",", "'")),
    "thousands": _amounts_as(lambda amount: f"{amount // 1000}k"),
    "no pfennigs": _amounts_as(lambda amount: f"{amount},-"),
}
