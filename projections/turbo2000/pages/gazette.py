"""The gazette as a small racing paper, from the same data as the text."""

from collections.abc import Sequence

from events.common import START
from events.turbo2000.deals import AnswerOutbid, PartsDelivered, Trade
from events.turbo2000.drivers import BidLost
from events.turbo2000.money import MoneyPaid
from events.turbo2000.terms import Race
from projections.core.plays import Play
from projections.core.proof_blocks import proof_section
from projections.core.wording import Wording
from projections.render.document import (
    Block,
    Loose,
    Page,
    Prose,
    Section,
    Span,
    Text,
    columns,
    facts,
    items,
    joined,
    present,
    section,
    table,
    text,
)
from projections.turbo2000.pages import common_blocks, race
from projections.turbo2000.pages.names import DOT, Names
from projections.turbo2000.reports.gazette import issue_of
from projections.turbo2000.reports.gazette_text import house_rules_in_words
from projections.turbo2000.reports.issue import Issue, LineNote
from projections.turbo2000.reports.listing import ListedContract
from projections.turbo2000.reports.race_report import notation_key
from projections.turbo2000.round_paths import event_link
from projections.turbo2000.state import State


def paper(before: State, play: Play, after: State, say: Wording) -> Page:
    """Makes the page of a round's gazette.

    Its links lead to the pages of the edition in force. They show only if the page is on a site.
    """
    issue = issue_of(before, play, after, say)
    names = Names(after, say)
    editorial = Prose(text(issue.editorial)) if issue.editorial else None
    blocks = present(
        Prose(text(issue.correction.text), "notice") if issue.correction else None,
        _race_report(issue, play, before.race, names) if issue.race else None,
        section(say("gazette.editorial"), editorial),
        common_blocks.championships(issue.standings, names),
        section(
            say("gazette.standings.eternal"), common_blocks.eternal_list(issue.standings, names)
        ),
        _market(issue, names),
        _press(issue, names),
        _drivers_market(issue, play, names),
        _teams(issue, names),
        section(say("gazette.money.title"), _money_table(issue, play, names)),
        _race_office(issue, names),
        common_blocks.next_race(issue.next, names),
        proof_section(issue.proof, say),
    )
    title = say("paper.gazette", round=None if issue.round == START else issue.round)
    return Page(title, text(f"Turbo 2000 · {issue.campaign}"), blocks, _dateline(issue, say))


def _dateline(issue: Issue, say: Wording) -> Text:
    """Returns the line below the title: the race, a corrected edition, and the next deadline."""
    pieces: list[Loose] = []
    if issue.race:
        pieces.append(say("gazette.race.title", round=issue.round, name=issue.race.name))
    else:
        pieces.append(say("paper.opening"))
    if issue.edition > 1:
        pieces.append(Span(say("gazette.edition", edition=issue.edition), style="loss"))
    if issue.next.deadline:
        # Gazettes of the first release lack these words. `added` tells the audit so.
        for_round = Span(f" {say('paper.for_round', round=issue.next.round)}", added=True)
        pieces.append(text(say("paper.deadline", deadline=issue.next.deadline), for_round))
    return joined(pieces, DOT)


def _race_report(issue: Issue, play: Play, track: Race, names: Names) -> Section | None:
    """Reports the race: its story, the grid, a chart of positions, the result and the training."""
    say = names.say
    cars = race.cars_of(issue)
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
            race.result_table(issue, names),
            Prose(text(notation_key(cars, say)), "note") if cars else None,
        ),
        section(say("gazette.next.training"), items(news.text for news in issue.training)),
    )


def _market(issue: Issue, names: Names) -> Section | None:
    """Shows the open deals and contact lines, and beside them the deals done and missed."""
    say = names.say
    contacts = [
        text(names.team(contact.team), f": {contact.message}") for contact in issue.contacts
    ]
    outbid_answers = [
        Span(news.text, event_link(issue.round, news.event.team, news.seq))
        for news in issue.deals_missed
        if isinstance(news.event, AnswerOutbid)
    ]
    still_open = section(
        None,
        common_blocks.open_deals(issue, names),
        section(say("gazette.contacts"), items(contacts)),
    )
    settled = section(
        None,
        section(say("gazette.deals.done"), _trades_table(issue, names)),
        section(say("gazette.deals.missed"), items(outbid_answers), folded=True),
    )
    return section(say("paper.market"), columns(still_open, settled))


def _trades_table(issue: Issue, names: Names) -> Block | None:
    """Lists the deals that were delivered, or for which the seller paid a penalty."""
    say = names.say
    rows = []
    for news in issue.deals_done:
        trade = news.event
        if not isinstance(trade, Trade):
            continue
        explanation = event_link(issue.round, trade.buyer, news.seq)
        if isinstance(trade, PartsDelivered):
            # The note is empty unless a substitute was delivered.
            note = say("paper.instead_of", part=trade.instead_of)
            price = names.amount(trade.price, explanation)
        else:
            note = say("paper.not_delivered")
            price = Span(say("paper.penalty"), explanation, style="loss")
        goods = text(f"{trade.quantity}\xa0{trade.part}")
        if note:
            goods.append(Span(note, style="line"))
        rows.append((names.team(trade.seller), names.team(trade.buyer), goods, price))
    return table("lllr", names.header("seller", "buyer", "deal", "price"), rows)


def _press(issue: Issue, names: Names) -> Section | None:
    """Shows the teams' press releases, side by side."""
    articles = []
    for release in issue.press:
        paragraphs = [Prose(text(paragraph)) for paragraph in release.message.split("\n")]
        articles.append(section(names.team(release.team), *paragraphs))
    return section(names.say("gazette.press"), columns(*articles))


def _drivers_market(issue: Issue, play: Play, names: Names) -> Section | None:
    """Shows contracts and bids, and beside them who is free, new ratings and other news."""
    say = names.say
    lost_bid_links = [
        event_link(issue.round, event.team, seq)
        for seq, event in play.numbered()
        if isinstance(event, BidLost)
    ]
    signed = _contract_table(issue.contracts, names)
    published = _contract_table(issue.published_bids, names)
    lost = _contract_table(issue.lost_bids, names, lost_bid_links)
    signings = section(
        None,
        section(say("paper.drivers.signed"), signed),
        section(say("paper.drivers.bids", round=issue.next.round), published),
        section(say("paper.drivers.lost"), lost, folded=True),
    )

    rows: list[tuple[str, Loose]] = []
    for year, free_drivers in issue.free_drivers.items():
        links = joined(names.driver(free.driver, rating=free.rating) for free in free_drivers)
        rows.append((say("paper.drivers.free", year=year), links or say("term.none")))
    ratings = joined(
        text(names.driver(change.driver), f"\xa0{change.before}\xa0→\xa0{change.rating}")
        for change in issue.new_ratings
    )
    rows.append((say("paper.drivers.ratings"), ratings))
    other_news = section(None, facts(*rows), items(news.text for news in issue.driver_news))
    return section(say("paper.drivers_market"), columns(signings, other_news))


def _contract_table(
    contracts: list[ListedContract], names: Names, explanations: Sequence[str] = ()
) -> Block | None:
    """Lists contracts or bids. If given, `explanations` has a link for each one's salary."""
    rows = []
    for index, contract in enumerate(contracts):
        driver = names.driver(contract.driver, rating=contract.rating)
        salary = names.amount(contract.salary, explanations[index] if explanations else "")
        rows.append((driver, names.team(contract.team), contract.year, salary))
    return table("llrr", names.header("driver", "team", "year", "salary"), rows)


def _teams(issue: Issue, names: Names) -> Section | None:
    """Shows a card for each playing team."""
    say = names.say
    cards = []
    for team in issue.teams:
        new_mark = f" {say('gazette.teams.new')}" if team.name in issue.new_teams else None
        title = text(names.team(team.name), new_mark)
        cards.append(section(title, common_blocks.team_facts(team, issue, names)))
    content = columns(*cards, style="cards") if cards else Prose(text(say("gazette.teams.none")))
    return section(say("gazette.teams.title"), content)


def _money_table(issue: Issue, play: Play, names: Names) -> Block | None:
    """Lists what each team paid and received, by reason. Each sum links to its first payment."""
    first_seqs: dict[tuple[str | None, str], int] = {}
    for seq, event in play.numbered():
        if type(event) is MoneyPaid:
            for holder in event.account_holders:
                first_seqs.setdefault((holder, event.reason), seq)
    rows = []
    for team, totals in issue.money.items():
        postings = []
        for reason, amount in totals.items():
            label = Span(names.say(f"term.payment.{reason}") + "\xa0", style="faint")
            explanation = event_link(issue.round, team, first_seqs[team, reason])
            postings.append(text(label, names.amount(amount, explanation, signed=True)))
        total = names.amount(sum(totals.values()), signed=True)
        rows.append((names.team(team), joined(postings), total))
    return table("llr", names.header("team", "items", "total"), rows)


def _race_office(issue: Issue, names: Names) -> Section | None:
    """Shows the game master's acts, new house rules, and the notes on the teams' sheets."""
    say = names.say
    missing = [names.team(team) for team in issue.missing_sheets]
    late = [names.team(sheet.team) for sheet in issue.sheets if sheet.late]
    missing_and_late = facts(
        (say("gazette.sheets.missing"), joined(missing)),
        (say("gazette.sheets.late"), joined(late)),
    )
    hashes = [(names.team(sheet.team), Span(sheet.hash, style="code")) for sheet in issue.sheets]
    hash_table = table("ll", names.header("team", "hash"), hashes)
    return section(
        say("paper.race_office"),
        section(say("gazette.master"), items(news.text for news in issue.master_acts)),
        section(say("gazette.house_rules"), items(house_rules_in_words(issue, say))),
        section(say("gazette.sheets.rejected"), _line_notes(issue.rejections, names)),
        section(say("gazette.sheets.notices"), _line_notes(issue.notices, names)),
        missing_and_late if missing_and_late.rows else None,
        items(news.text for news in issue.repeated_entries),
        section(say("gazette.sheets.title"), hash_table, folded=True),
    )


def _line_notes(notes: list[LineNote], names: Names) -> Block | None:
    """Lists rejections or notices: whose line it was, the message, and the line itself."""
    say = names.say
    list_items = []
    for note in notes:
        sender = names.team(note.team) if note.team else say("gazette.sheets.master")
        line = Span(say("paper.line", line=note.line, text=note.text), style="line")
        list_items.append(text(sender, f": {note.message} ({note.rule})", line))
    return items(list_items)
