"""Replies in the shapes that mail programs write. They are model-written, not collected."""

import pytest

from ledger.mail.html_text import html_to_text
from ledger.turbo2000.sheets.manner import Manner
from ledger.turbo2000.sheets.reading import read_sheets
from tests.club import entry, orders

NEW = orders("Ford", "BAU: W 600.000")
OLD = orders("Ford", "BAU: W 1.800.000")
WHO = "Nora Beispiel <nora@example.org>"
ANNOUNCEMENTS = [
    f"From: {WHO}\nSent: Monday, December 7, 2026 8:00 PM\nTo: GM\nSubject: Round 2/3",
    "From: Nora Beispiel\nSent: 07 December 2026 20:00\nTo: Max\nSubject: 2/3",
    f"*From:* {WHO}\n*Sent:* Monday, December 7, 2026 8:00 PM\n*To:* GM",
    f"Gesendet: Montag, 07. Dezember 2026 um 20:00 Uhr\nVon: {WHO}\nAn: gm@example.org",
    f"De\xa0: {WHO}\nEnvoyé\xa0: lundi 7 décembre 2026 20:00\nÀ\xa0: GM\nObjet\xa0: 2/3",
    f"Lähettäjä: {WHO}\n\nLähetetty: maanantai 7. joulukuuta 2026 20.00\n\nAihe: 2/3",
    f"Feladó: {WHO}\nElküldve: 2026. december 7., hétfő 20:00\nTárgy: 2/3",
    f"Kimden: {WHO}\nGönderildi: 7 Aral\u0131k 2026 Pazartesi 20:00\nKime: GM",
    f"\u53d1\u4ef6\u4eba\uff1a{WHO}\n\u65f6\u95f4\uff1a2026\u5e7412\u67087\u65e5 20:00",
    f"From: {WHO}\nTo: gm@example.org, anna@example.org,\n  otto@example.org\nSubject: 2/3",
    "Nadawca: nora@example.org\nAdresat: gm@example.org\nTemat: 2/3",
    f"From: {WHO} Date: 07/12/2026 20:00 (GMT+01:00) To: GM Subject: 2/3",
    f"-------- Original message --------From: {WHO} Date: 07/12/2026 20:00",
    f"---------- Forwarded message ---------\nFrom: {WHO}\nDate: Mon, 7 Dec 2026",
    "________________________________\nSaatja: Nora\nSaadetud: 7. detsember 2026",
    "-----Opprinnelig melding-----",
    "-----Message d'origine-----",
    "-----Original-Nachricht-----",
    "--- Ursprüngliche Nachricht ---",
    f"On Mon, Dec 7, 2026 at 8:00 PM {WHO} wrote:",
    "On Mon, Dec 7, 2026 at 8:00\u202fPM Nora Maria Beispiel-Muster <\nnora@example.org> wrote:",
    f"On Mon, 7 Dec 2026 at 20:00, {WHO}\nwrote:",
    "On 7 Dec 2026, at 20:00, Nora Beispiel wrote:",
    "On Monday, December 7, 2026, 08:00:00 PM GMT+1, Nora wrote:",
    "Am 07.12.26 um 20:00 schrieb Nora Beispiel:",
    "Am 07.12.26, 20:00 schrieb Nora",
    "Am 1.12. schrieb Max:",
    f"{WHO} schrieb am Mo., 7. Dez. 2026, 20:00:",
    f"{WHO} hat am 07.12.2026 20:00 CET geschrieben:",
    f"Le lun. 7 déc. 2026 à 20:00, {WHO} a écrit\xa0:",
    f"man. 7. des. 2026 kl. 20:00 skrev {WHO}:",
    "Den 7 dec. 2026 kl. 20.00 skrev Nora Beispiel:",
    f"Il giorno lun 7 dic 2026 alle ore 20:00 {WHO} ha scritto:",
    "W dniu 7.12.2026 o 20:00, Nora Beispiel pisze:",
    "W dniu 7.12.2026 o 20:00, Nora pisze:",
    "07.12.2026, 20:00, Nora Beispiel:",
    "ma 7. jouluk. 2026 klo 20.00 Nora (nora@example.org) kirjoitti:",
    f"7 Ara 2026 Pzt 20:00 tarihinde {WHO} şunu yazd\u0131:",
    f"2026-12-07 20:00 GMT+01:00 {WHO}:",
    f"2026\u5e7412\u67087\u65e5(\u6708) 20:00 {WHO}:",
    f"{WHO} writes:",
    f"Quoting {WHO}:",
    f"Zitat von {WHO}:",
    f"---- On Mon, 07 Dec 2026 20:00:00 +0100 {WHO} wrote ----",
    "---- Nora Beispiel schrieb ----",
    "Dec 7, 2026, 20:00 by nora@example.org:",
    "Nora Beispiel wrote:",
]
OWN_WORDS = [
    "As I wrote on 3 December, Quast races:",
    "Wie ich am 3.12.2026 um 20:00 schrieb:",
    "Am 3.12. schrieb Lotus, dass er doch nicht verkauft, also:",
    "Otto wrote on 3 December that he sells no tyres, so here it is:",
    "Für die Abgabe am 13.12.2026 um 20:00:",
    "Wie geschrieben:",
    "As you wrote:",
    "Bitte die Quittung an nora@example.org:",
    "----- Wagen zwei -----",
    "--------------------",
    "Name: Nora Beispiel\nMail: nora@example.org\nTelefon: 089 123456",
    "Von: Nora\nAn: Max",
    "Ziel: Platz 1\nPlan: Vollgas\nWetter: egal",
    "Orders for the deadline 15.01.2027 20:00 as follows:",
    "Termin 15.01.2027 20:00, neuer Zug:",
    "Zugabgabe 15.01.2027 20:00 Uhr, hier mein zweites Auto:",
    "Bitte die Quittung vor dem 15.01.2027 20:00 an nora@example.org:",
    "Am 3.12.2026 um 20:00 geschrieben:",
    "Datum: 15.01.2027\nUhrzeit: 20:00\nBetreff: Mein Zug",
    "Name: Nora Beispiel\nMail: nora@example.org\nDatum: 15.01.2027",
    "----------\nAbgabe: 15.01.2027 20:00\nStrecke: Monza",
    "-----Zweiter Wagen-----",
    "Nora Beispiel\nE-Mail: nora@example.org\nDatum: 07.12.2026",
]


def understood(text):
    """Returns the text of each order that is read from a mail's body."""
    sheets, _ = read_sheets(text, "mail.eml", Manner(in_mail=True, press_ends_at_gap=True))
    texts = []
    for sheet in sheets:
        texts += [order.text for order in (*sheet.orders, *sheet.entries) if order.text]
    return texts


@pytest.mark.parametrize("announcement", ANNOUNCEMENTS)
def test_what_follows_the_announcement_of_a_quote_is_not_read(announcement):
    assert understood(f"{NEW}\n{announcement}\n\n{OLD}") == ["BAU: W 600.000"]
    assert understood(f"Did it arrive?\n\n{announcement}\n{OLD}") == []
    assert understood(f"{announcement}\n\n{OLD}") == []


@pytest.mark.parametrize("announcement", ANNOUNCEMENTS)
def test_a_quote_with_marks_ends_where_they_do(announcement):
    marked = "".join(f"> {line}\n" for line in OLD.splitlines())
    assert understood(f"{announcement}\n{marked}\n{NEW}") == ["BAU: W 600.000"]


@pytest.mark.parametrize("words", OWN_WORDS)
def test_a_players_own_words_hide_nothing(words):
    assert len(understood(f"{NEW}\n{words}\n\n{entry('Ford')}")) == 2


def test_a_mail_saved_as_text_begins_with_its_own_header():
    assert read_sheets(f"{ANNOUNCEMENTS[0]}\n\n{NEW}", "saved.txt")[0]


@pytest.mark.parametrize(
    "wrapper",
    [
        '<div name="quote">{}</div>',
        '<div class="protonmail_quote">{}</div>',
        '<div style="border-left:2px solid #c3d9e5">{}</div>',
        '<blockquote type="cite" style="border:none">{}</blockquote>',
        '<div class="gmail_quote"><div class="gmail_attr">x</div><blockquote>{}</blockquote></div>',
    ],
)
def test_html_quotes(wrapper):
    page = f"<pre>{NEW}</pre>" + wrapper.format(OLD.replace("\n", "<br>"))
    assert understood(html_to_text(page)) == ["BAU: W 600.000"]
