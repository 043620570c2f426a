"""The pages on which a site shows its races' replays."""

from collections.abc import Iterator, Sequence
from functools import partial

from projections.core.changes.amendments import changes_path
from projections.core.editions import Edition
from projections.render.document import Page, SiteFile, Span, joined, present, text
from projections.replay.page import replay_path, replay_widget, script_file, stylesheet_file
from projections.turbo2000.pages.chronicle import Chronicle
from projections.turbo2000.pages.names import DOT, round_path
from projections.turbo2000.pages.what_if import what_if_invitation
from projections.turbo2000.replay import TRACK, race_replay
from projections.turbo2000.state import State


def replay_files(in_force: Sequence[Edition[State]], chronicle: Chronicle) -> Iterator[SiteFile]:
    """Yields a page for each round in which a car was entered, and the files that they load."""
    editions = [in_force[summary.number] for summary in chronicle.races if summary.cars]
    if not editions:
        return
    yield script_file(TRACK)
    yield stylesheet_file(TRACK)
    labels = [None, *(edition.round for edition in editions), None]
    for edition, earlier, later in zip(editions, labels, labels[2:], strict=False):
        make_page = partial(_replay_page, edition, earlier, later)
        yield SiteFile(replay_path(edition.round), make_page, f"{edition.key} {earlier} {later}")


def _replay_page(edition: Edition[State], earlier: str | None, later: str | None) -> Page:
    """Makes a race's page, with links to the rounds of the races before and after it."""
    before, play, after = edition.load()
    say = edition.wording()
    replay = race_replay(before, play, after, say)
    if replay is None:
        raise ValueError(f"Round {edition.round} has no race to replay.")
    links: list[Span] = []
    if earlier:
        links.append(Span(f"← {earlier}", replay_path(earlier)))
    if later:
        links.append(Span(f"{later} →", replay_path(later)))
    if edition.number > 1:
        links.append(Span(say("race_replay.page.corrected"), changes_path(edition.round)))
    to_gazette = say("race_replay.page.gazette", round=edition.round)
    report = Span(to_gazette, round_path("gazettes", edition.round))
    title = say("race_replay.page.title", round=edition.round, race=before.race.name)
    player = replay_widget(replay, TRACK, report, say, pack=True)
    blocks = present(player, what_if_invitation(edition.round))
    return Page(title, text(say("race_replay.watch")), blocks, joined(links, DOT))
