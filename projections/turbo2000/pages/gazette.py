"""The gazette as a small racing paper, from the same data as the text."""

from events.common import START
from events.turbo2000.deals import AnswerOutbid, PartsDelivered, Trade
from events.turbo2000.drivers import BidLost
from events.turbo2000.money import MoneyPaid, account_holder
from events.turbo2000.terms import Race
from projections.core.plays import Play
from projections.core.proof_blocks import proof_section
from projections.core.sentences import setting
from projections.core.wording import Wording
from projections.render.document import (
    Block,
    Page,
    Prose,
    Section,
    Span,
    columns,
    facts,
    items,
    joined,
    present,
    section,
    table,
    text,
)
from projections.turbo2000.pages import parts, race
from projections.turbo2000.pages.names import Names, event_anchor, round_path
from projections.turbo2000.reports.gazette import issue_of
from projections.turbo2000.reports.issue import Issue, LineNote
from projections.turbo2000.reports.race_report import notation_key
from projections.turbo2000.state import State


def paper(before: State, play: Play, after: State, say: Wording) -> Page:
    """Makes the gazette's page. Its links are for the edition in force, and show only on a site."""
    issue = issue_of(before, play, after, say)
    names = Names(after, say)
    why = round_path("why", play.round)
    dateline = [
        say("paper.opening")
        if issue.round == START
        else say("gazette.race.title", round=issue.round, name=issue.race and issue.race.name),
        Span(say("gazette.edition", edition=issue.edition), style="loss")
        if issue.edition > 1
        else None,
        text(
            say("paper.deadline", deadline=issue.next.deadline),
            Span(f" {say('paper.for_round', round=issue.next.round)}", added=True),
        )
        if issue.next.deadline
        else None,
    ]
    cards = (
        section(
            text(
                names.team(team.name),
                f" {say('gazette.teams.new')}" * (team.name in issue.new_teams),
            ),
            parts.team_facts(team, issue, names),
        )
        for team in issue.teams
    )
    blocks = present(
        Prose(text(issue.correction.text), "notice") if issue.correction else None,
        race_report(issue, play, before.race, names, why) if issue.race else None,
        section(
            say("gazette.editorial"), Prose(text(issue.editorial)) if issue.editorial else None
        ),
        parts.championships(issue.standings, names),
        section(say("gazette.standings.eternal"), parts.eternal_list(issue.standings, names)),
        _market(issue, names, why),
        _press(issue, names),
        _drivers(issue, play, names, why),
        section(
            say("gazette.teams.title"),
            columns(*cards, style="cards") or Prose(text(say("gazette.teams.none"))),
        ),
        section(say("gazette.money.title"), _money(issue, play, names, why)),
        _race_office(issue, names),
        parts.next_race(issue.next, names),
        proof_section(issue.proof, say),
    )
    title = say("paper.gazette", round=None if issue.round == START else issue.round)
    return Page(
        title,
        text(f"Turbo 2000 · {issue.campaign}"),
        blocks,
        joined(filter(None, dateline), "  ·  "),
    )


def race_report(issue: Issue, play: Play, track: Race, names: Names, why: str) -> Section | None:
    say, cars = names.say, race.cars_of(issue)
    lead = Prose(text(race.story(issue, play, say)), "lead")
    grid = section(say("paper.grid"), race.starting_grid(issue, names))
    return section(
        race.headline(issue, say),
        columns(
            section(None, lead, race.track_features(track, say), grid),
            race.position_chart(issue, names),
        ),
        section(
            say("paper.result"),
            race.result_table(issue, names, why),
            Prose(text(notation_key(cars, say)), "note") if cars else None,
        ),
        section(say("gazette.next.training"), items(news.text for news in issue.training)),
    )


def _market(issue: Issue, names: Names, why: str) -> Section | None:
    say, rows = names.say, []
    for news in issue.deals_done:
        if isinstance(deal := news.event, Trade):
            href = f"{why}#{event_anchor(deal.buyer, news.seq)}"
            if isinstance(deal, PartsDelivered):
                note, price = (
                    say("paper.instead_of", part=deal.instead_of),
                    names.amount(deal.price, href),
                )
            else:
                note, price = (
                    say("paper.not_delivered"),
                    Span(say("paper.penalty"), href, style="loss"),
                )
            goods = text(
                f"{deal.quantity}\xa0{deal.part}", Span(note, style="line") if note else None
            )
            rows.append((names.team(deal.seller), names.team(deal.buyer), goods, price))
    outbid = (
        Span(news.text, f"{why}#{event_anchor(news.event.team, news.seq)}")
        for news in issue.deals_missed
        if isinstance(news.event, AnswerOutbid)
    )
    contacts = (
        text(names.team(contact.team), f": {contact.message}") for contact in issue.contacts
    )
    return section(
        say("paper.market"),
        columns(
            section(
                None,
                parts.open_deals(issue, names),
                section(say("gazette.contacts"), items(contacts)),
            ),
            section(
                None,
                section(
                    say("gazette.deals.done"),
                    table("lllr", names.header("seller", "buyer", "deal", "price"), rows),
                ),
                section(
                    say("gazette.deals.missed"),
                    items(outbid),
                    folded=True,
                ),
            ),
        ),
    )


def _press(issue: Issue, names: Names) -> Section | None:
    articles = (
        section(names.team(own.team), *(Prose(text(part)) for part in own.message.split("\n")))
        for own in issue.press
    )
    return section(names.say("gazette.press"), columns(*articles))


def _drivers(issue: Issue, play: Play, names: Names, why: str) -> Section | None:
    say = names.say

    def title(key: str, **fields: object) -> str:
        return say(f"gazette.drivers.{key}", **fields).rstrip(":")

    ratings = joined(
        text(names.driver(r.driver), f"\xa0{r.before}\xa0→\xa0{r.rating}")
        for r in issue.new_ratings
    )
    free = (
        (
            title("free", year=year),
            joined(names.driver(d.driver, rating=d.rating) for d in own) or say("term.none"),
        )
        for year, own in issue.free_drivers.items()
    )
    lost = [
        f"{why}#{event_anchor(bid.team, seq)}"
        for seq, bid in play.numbered()
        if isinstance(bid, BidLost)
    ]
    signings = section(
        None,
        section(title("signed"), parts.contract_table(issue.contracts, names)),
        section(
            title("bids", round=issue.next.round), parts.contract_table(issue.published_bids, names)
        ),
        section(title("lost"), parts.contract_table(issue.lost_bids, names, lost), folded=True),
    )
    news = items(item.text for item in issue.driver_news)
    return section(
        say("paper.drivers_market"),
        columns(signings, section(None, facts(*free, (title("ratings"), ratings)), news)),
    )


def _money(issue: Issue, play: Play, names: Names, why: str) -> Block | None:
    first_payment: dict[tuple[str | None, str], int] = {}
    for seq, event in play.numbered():
        if type(event) is MoneyPaid:
            for account in (event.payer, event.payee):
                first_payment.setdefault((account_holder(account), event.reason), seq)
    rows = []
    for team, totals in issue.money.items():
        postings = (
            text(
                Span(names.say(f"term.payment.{reason}") + "\xa0", style="faint"),
                names.amount(
                    amount, f"{why}#{event_anchor(team, first_payment[team, reason])}", signed=True
                ),
            )
            for reason, amount in totals.items()
        )
        rows.append(
            (names.team(team), joined(postings), names.amount(sum(totals.values()), signed=True))
        )
    return table("llr", names.header("team", "items", "total"), rows)


def _race_office(issue: Issue, names: Names) -> Section | None:
    say = names.say

    def notes(remarks: list[LineNote]) -> Block | None:
        return items(
            text(
                names.team(note.team) or say("gazette.sheets.master"),
                f": {note.message} ({note.rule})",
                Span(say("paper.line", line=note.line, text=note.text), style="line"),
            )
            for note in remarks
        )

    rules = (
        f"{name} = {setting(value)} ({say(f'rule.{name}')})"
        for name, value in issue.house_rules.items()
    )
    absent = facts(
        (say("gazette.sheets.missing"), joined(map(names.team, issue.missing_sheets))),
        (say("gazette.sheets.late"), joined(names.team(s.team) for s in issue.sheets if s.late)),
    )
    hashes = ((names.team(sheet.team), Span(sheet.hash, style="code")) for sheet in issue.sheets)
    return section(
        say("paper.race_office"),
        section(say("gazette.master"), items(news.text for news in issue.master_acts)),
        section(say("gazette.house_rules"), items(rules)),
        section(say("gazette.sheets.rejected"), notes(issue.rejections)),
        section(say("gazette.sheets.notices"), notes(issue.notices)),
        absent if absent.rows else None,
        items(news.text for news in issue.repeated_entries),
        section(
            say("gazette.sheets.title"),
            table("ll", names.header("team", "hash"), hashes),
            folded=True,
        ),
    )
