"""Mail as different programs and people write it."""

import html
import re
import textwrap
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime

MONDAY = datetime(2026, 12, 7, 20, tzinfo=UTC)


def mail(body="", sender="erika@example.org", hours=0, **content):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, "gm@example.org", "Mein Zug"
    message["Date"] = format_datetime(MONDAY + timedelta(hours=hours))
    message.set_content(body, **content)
    return message


def mbox(messages):
    return b"".join(
        b"From player Mon Dec  7 20:00:00 2026\n" + m.as_bytes() + b"\n" for m in messages
    )


def as_html(text):
    lines = (
        f"<p class=MsoNormal><span>{html.escape(line)}</span><o:p></o:p></p>\n"
        for line in text.split("\n")
    )
    return "<html><head><style>p {margin: 0}</style></head><body>" + "".join(lines).replace(
        ": ", ":&nbsp;"
    )


def flowed(text):
    wrapped = (
        " \n".join(textwrap.wrap(line, 30, break_on_hyphens=False)) for line in text.split("\n")
    )
    return "\n".join(wrapped)


def with_attachment(text, encoding, **facts):
    message = mail("Hallo,\n\nanbei mein Zug.\n", **facts)
    message.add_attachment(
        text.encode(encoding), maintype="application", subtype="octet-stream", filename="Zug.txt"
    )
    message.add_attachment(b"\x89PNG", maintype="image", subtype="png", filename="logo.png")
    return message


def with_html_twin(text, plain=None, **facts):
    message = mail(text if plain is None else plain, **facts)
    message.add_alternative(as_html(text), subtype="html")
    return message


def pasted_and_attached(text, **facts):
    message = mail(text, **facts)
    message.add_attachment(text, filename="zug.txt")
    return message


OLD = "ZUGABGABEBLATT\nRENNSTALL: Ford\nBAU: W 1.800.000\n"
ENVELOPES = {
    "plain": mail,
    "base64": lambda text, **facts: mail(text, cte="base64", **facts),
    "quoted-printable": lambda text, **facts: mail(
        text.replace("\u2013", "-"), cte="quoted-printable", charset="cp1252", **facts
    ),
    "flowed": lambda text, **facts: mail(
        flowed(text), params={"format": "flowed"}, cte="8bit", **facts
    ),
    "html only": lambda text, **facts: mail(as_html(text), subtype="html", **facts),
    "html twin": with_html_twin,
    "html with an empty twin": lambda text, **facts: with_html_twin(
        text, "Please use HTML.", **facts
    ),
    "html quote": lambda text, **facts: mail(
        f"<pre>{text}</pre><blockquote type=cite>{as_html(OLD)}</blockquote>",
        subtype="html",
        **facts,
    ),
    "attached": lambda text, **facts: with_attachment(text, "utf-8", **facts),
    "attached utf-16": lambda text, **facts: with_attachment(
        text.replace("\n", "\r\n"), "utf-16", **facts
    ),
    "pasted and attached": pasted_and_attached,
    "signature": lambda text, **facts: mail(
        f"Hallo Max,\n\n{text}\n\nViele Grüße\nErika\n-- \nKontakt: 089 123456\n", **facts
    ),
    "quote above": lambda text, **facts: mail(
        "Am 1.12. schrieb Max:\n" + textwrap.indent(OLD, "> ") + f"\n{text}", **facts
    ),
    "outlook": lambda text, **facts: mail(
        f"{text}\n\n________________\nVon: Max\nGesendet: Montag\n\n{OLD}", **facts
    ),
    "original message": lambda text, **facts: mail(
        f"{text}\n-----Original Message-----\n{OLD}", **facts
    ),
}


def _amounts(write):
    return lambda text: re.sub(
        r"\d{1,3}(?:\.\d{3})+", lambda m: write(int(m[0].replace(".", ""))), text
    )


def _english(text):
    words = {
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
    terms = {
        " an ": " to ",
        " alle:": " all:",
        "Biete": "Offer",
        "Suche": "Want",
        "Verkaufe": "Sell",
        "Kaufe": "Buy",
    }
    terms |= {" ab ": " from ", " bis ": " up to ", " zu ": " at "}
    lines = []
    for line in text.split("\n"):
        for german, english in (words | (terms if line.startswith("GESCHAEFT") else {})).items():
            line = line.replace(german, english)
        lines.append(line)
    return "\n".join(lines)


def _except_free_text(change):
    def edit(text):
        free = ("KONTAKTE", "SPIELER", "ADRESSE", "RENNSTALL")
        return "\n".join(
            line if line.startswith(free) else change(line) for line in text.split("\n")
        )

    return edit


HANDWRITINGS = {
    "clean": lambda text: text,
    "lower case": _except_free_text(str.lower),
    "english": _english,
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
    "commas": _amounts("{:,}".format),
    "apostrophes": _amounts(lambda amount: f"{amount:,}".replace(",", "'")),
    "thousands": _amounts(lambda amount: f"{amount // 1000}k"),
    "no pfennigs": _amounts(lambda amount: f"{amount},-"),
}
