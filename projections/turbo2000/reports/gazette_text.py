"""The gazette as text, at 80 columns. Once released, its bytes never change."""

from events.common import START
from events.turbo2000.terms import split_round
from projections.core.proof import proof_lines
from projections.core.sentences import as_toml
from projections.core.wording import Wording
from projections.render import layout
from projections.render.layout import commas, fill, paragraphs, section, sentences, wrap
from projections.turbo2000.reports.issue import Issue, LineNote, News
from projections.turbo2000.reports.listing import ListedContract, ListedTeam, stock_items
from projections.turbo2000.reports.race_report import race_lines
from projections.turbo2000.reports.standings import standings_lines
from projections.turbo2000.wording import money_in_words
from projections.turbo2000.wording.races import address_rows, race_rows, rows_lines

_LABEL_WIDTH = 12
# A longer name than this leaves no room for a sheet's hash on the same line.
_WIDEST_NAME_BESIDE_HASH = 13


def gazette_text(issue: Issue, say: Wording) -> str:
    """Lays out one issue of the gazette as text. A section with nothing to say is left out."""
    open_deals = sentences(deal.text for deal in issue.open_deals)
    contacts = sentences(f"{contact.team}: {contact.message}" for contact in issue.contacts)
    return layout.page(
        _masthead(issue, say),
        section(say("gazette.correction"), _news([issue.correction] if issue.correction else [])),
        section(say("gazette.editorial"), _editorial(issue)),
        _race(issue, say),
        section(say("gazette.money.title"), _money(issue, say)),
        standings_lines(issue.standings, say) if issue.standings.eternal else [],
        section(say("gazette.teams.title"), _teams(issue, say)),
        section(say("gazette.deals.done"), _news(issue.deals_done)),
        section(say("gazette.deals.missed"), _news(issue.deals_missed)),
        section(say("gazette.deals.open", round=issue.next.round), open_deals),
        section(say("gazette.contacts"), contacts),
        section(say("gazette.press"), _press(issue)),
        section(say("gazette.drivers.title"), _drivers(issue, say)),
        section(say("gazette.sheets.rejected"), line_note_lines(issue.rejections, say)),
        section(say("gazette.sheets.notices"), line_note_lines(issue.notices, say)),
        section(say("gazette.sheets.title"), _sheets(issue, say)),
        section(say("gazette.master"), _news(issue.master_acts)),
        section(say("gazette.house_rules"), sentences(house_rules_in_words(issue, say))),
        _next_race(issue, say),
        proof_lines(issue.proof, say),
    )


def _masthead(issue: Issue, say: Wording) -> list[str]:
    """Returns the lines of the gazette's title, centred between two bars."""
    title = say(
        "gazette.opening_title" if issue.round == START else "gazette.title", round=issue.round
    )
    lines = [title, *wrap(issue.campaign)]
    if issue.edition > 1:
        lines.append(say("gazette.edition", edition=issue.edition))
    is_dry_run = not issue.proof.seal
    if is_dry_run:
        lines.append(say("gazette.proof.dry_run"))
    bar = "=" * layout.WIDTH
    return [bar, *(line.center(layout.WIDTH).rstrip() for line in lines), bar]


def _editorial(issue: Issue) -> list[str]:
    """Returns the game master's editorial as wrapped lines, or no lines if he wrote none."""
    lines = []
    if issue.editorial:
        for paragraph in issue.editorial.split("\n"):
            lines += wrap(paragraph, "  ")
    return lines


def _news(all_news: list[News]) -> list[str]:
    return sentences(news.text for news in all_news)


def _race(issue: Issue, say: Wording) -> list[str]:
    """Returns the gazette's section on the race and the training. The opening has none."""
    if issue.race is None:
        return []
    title = say("gazette.race.title", round=issue.round, name=issue.race.name)
    return section(title, paragraphs(race_lines(issue.race.cars, say), _news(issue.training)))


def _press(issue: Issue) -> list[str]:
    """Returns the lines of the teams' press releases, each below its team's name."""
    articles = []
    for release in issue.press:
        body = [wrap(paragraph, "    ") for paragraph in release.message.split("\n")]
        articles.append([f"  {release.team}", *paragraphs(*body)])
    return paragraphs(*articles)


def _money(issue: Issue, say: Wording) -> list[str]:
    """Returns the lines that say what each team paid and received in the round, by reason."""
    width = max((len(team) for team in issue.money), default=0) + 1
    lines = []
    for team, totals in issue.money.items():
        postings = [
            f"{say(f'term.payment.{reason}')} {say.number(amount, signed=True)}"
            for reason, amount in totals.items()
        ]
        if len(postings) > 1:
            total = say.number(sum(totals.values()), signed=True)
            postings.append(f"{say('gazette.money.total')} {total}")
        lines += layout.labelled(team, commas(postings), width)
    return lines


def _teams(issue: Issue, say: Wording) -> list[str]:
    """Returns the lines that list every team, or a sentence that says that there is none."""
    blocks = [_team(team, issue, say) for team in issue.teams]
    return paragraphs(*blocks) or wrap(say("gazette.teams.none"), "  ")


def _team(team: ListedTeam, issue: Issue, say: Wording) -> list[str]:
    """Returns the lines that list a team: its name, then cash, parts, drivers and so on."""

    def with_salaries(contracts: list[ListedContract]) -> list[str]:
        return commas(
            [f"{contract} ({money_in_words(contract.salary, say)})" for contract in contracts]
        )

    cash = [money_in_words(team.cash, say)]
    if team.credit_limit != issue.standard_credit_limit:
        cash.append(say("gazette.teams.credit", limit=team.credit_limit))
    if team.name in issue.beyond_limit:
        cash.append(say("gazette.teams.beyond"))
    levels = [
        f"{kind}{development.level} {development.digits}"
        for kind, development in team.development.items()
    ]
    none = [say("term.none")]
    rows = {
        "cash": commas(cash),
        "parts": commas(stock_items(team.stock)) or none,
        "drivers": with_salaries(team.drivers) or none,
        "next_year": with_salaries(team.next_year),
        "development": commas(levels),
        "conditions": team.conditions.split(),
    }
    heading = f"  {team.name}"
    if team.name in issue.new_teams:
        heading += f" {say('gazette.teams.new')}"
    lines = [heading]
    for key, pieces in rows.items():
        if pieces:
            # Only the label of "next_year" uses the year.
            label = say(f"gazette.teams.{key}", year=split_round(issue.next.round).year + 1)
            lines += layout.labelled(label, pieces, _LABEL_WIDTH, "    ")
    return lines


def _titled(title: str, lines: list[str]) -> list[str]:
    """Puts a title above some lines. Without any lines, there is no title either."""
    return [*wrap(title, "  "), *lines] if lines else []


def _contract_table(contracts: list[ListedContract], say: Wording) -> list[str]:
    rows = []
    for contract in contracts:
        year = say("gazette.drivers.year", year=contract.year)
        rows.append((str(contract), contract.team, year, money_in_words(contract.salary, say)))
    return layout.table(rows, "<<<>", "    ")


def _drivers(issue: Issue, say: Wording) -> list[str]:
    """Returns the lines of the drivers' market: contracts, bids, ratings, news, who is free."""
    bids_title = say("gazette.drivers.bids", round=issue.next.round)
    ratings = commas([f"{new.driver} {new.before} > {new.rating}" for new in issue.new_ratings])
    blocks = [
        _titled(say("gazette.drivers.signed"), _contract_table(issue.contracts, say)),
        _titled(bids_title, _contract_table(issue.published_bids, say)),
        _titled(say("gazette.drivers.lost"), _contract_table(issue.lost_bids, say)),
        _titled(say("gazette.drivers.ratings"), fill(ratings, "    ") if ratings else []),
        _news(issue.driver_news),
    ]
    for year, drivers in issue.free_drivers.items():
        names = commas([str(driver) for driver in drivers]) or [say("term.none")]
        blocks.append(_titled(say("gazette.drivers.free", year=year), fill(names, "    ")))
    return paragraphs(*blocks)


def line_note_lines(notes: list[LineNote], say: Wording) -> list[str]:
    """Lays out rejections or notices, sorted by team and line number.

    Each shows the order line that it is about, and below that its message.
    """
    lines = []
    for note in sorted(notes, key=lambda note: ((note.team or "").casefold(), note.line)):
        team = note.team or say("gazette.sheets.master")
        where = say(
            "gazette.sheets.line", team=team, line=note.line, rule=note.rule, text=note.text
        )
        lines += [*wrap(where, "  ", "      "), *wrap(note.message, "    ")]
    return lines


def _sheets(issue: Issue, say: Wording) -> list[str]:
    """Returns the lines on the teams' sheets: missing, repeated or late, and their hashes."""

    def team_list(key: str, teams: list[str]) -> list[str]:
        return fill([say(key), *commas(teams)], "  ", "    ") if teams else []

    longest_name = max((len(sheet.team) for sheet in issue.sheets), default=0)
    width = min(longest_name, _WIDEST_NAME_BESIDE_HASH)
    hashes = []
    for sheet in issue.sheets:
        hashes += fill([sheet.team.ljust(width), sheet.hash], "  ", " " * (width + 3))
    return [
        *team_list("gazette.sheets.missing", issue.missing_sheets),
        *_news(issue.repeated_entries),
        *team_list("gazette.sheets.late", [sheet.team for sheet in issue.sheets if sheet.late]),
        *_titled(say("gazette.sheets.hashes"), hashes),
    ]


def house_rules_in_words(issue: Issue, say: Wording) -> list[str]:
    """Words each house rule that changed: its name, its new value, and what it means."""
    return [
        f"{name} = {as_toml(value)} ({say(f'rule.{name}')})"
        for name, value in issue.house_rules.items()
    ]


def _next_race(issue: Issue, say: Wording) -> list[str]:
    """Returns the section that announces the next race, its deadline and where sheets go."""
    next_round = issue.next
    rows = race_rows(next_round.race, say)
    if next_round.ends_year:
        note = say("gazette.next.year_end_note", year=split_round(next_round.round).year + 1)
        rows.append((say("gazette.next.year_end"), note.split()))
    deadline = (
        say.moment(next_round.deadline) if next_round.deadline else say("gazette.next.no_deadline")
    )
    rows.append((say("gazette.next.deadline"), [deadline]))
    if next_round.beacon_source:
        rows.append((say("gazette.next.beacon"), next_round.beacon_source.split()))
    rows += address_rows(next_round.contact, next_round.site, say)
    title = say("gazette.next.title", round=next_round.round, name=next_round.race.name)
    return section(title, rows_lines(rows))
