"""The operations `dice_for` and `dice`: which dice to roll for a line, and which to roll again."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from events.errors import PitbookError
from events.tabletop import Afterthought
from ledger.core.history import History
from ledger.tabletop.controls.listing import Controls
from ledger.tabletop.game import TableGame
from ledger.tabletop.grammar import clean
from ledger.tabletop.handfuls import DieSort, Handful, HandfulFinder, Tray
from ledger.tabletop.rules import SecondChance
from ledger.tabletop.session import Session, only_asks
from ledger.tabletop.trials import Trials
from ledger.tabletop.usage import Verb
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.tabletop.commentary import tell
from projections.tabletop.state import T


def dice_for(
    session: Session[T], game: TableGame[T], history: History[T], line: str, rolled: Sequence[int]
) -> Report:
    """Returns the handfuls that a line needs, with the faces `rolled` put into them in order."""
    line = clean(line)
    tray = Tray([], [])
    if not only_asks(line) and line.lower() != "undo":
        with session.wording_refusals(line):
            action = session.grammar.read(line, session.state)
            if not isinstance(action, Afterthought):
                trials = Trials(game, session.state, history.open_version())
                tray = HandfulFinder(trials, action).tray(rolled)
    handfuls = _handfuls_as_data(tray.handfuls, session.say)
    unused = len(rolled) - len(tray.used_faces)
    data = {
        "line": _with_faces(line, tray.used_faces),
        "handfuls": handfuls,
        "missing": sum(handful.count - len(handful.faces) for handful in tray.handfuls),
        "unused": unused,
        # A typed line can leave only its last dice to the seed.
        "seed_can_go_on": session.state.dice == "seed" and not unused,
    }
    questions = [
        handful["question"] for handful in handfuls if len(handful["rolled"]) < handful["count"]
    ]
    return Report(layout.page(layout.sentences(questions, "")), data)


def dice_at_hand(session: Session[T], game: TableGame[T], history: History[T]) -> Report:
    """Returns who rolls the dice, and each die that the rules allow to be rolled again now."""
    say = session.say
    dice: dict[str, dict[str, Any]] = {}
    lines = []
    for chance, line in _allowed_rerolls(session, game, history):
        label = say("dice.die", purpose=chance.purpose, who=chance.who)
        die = dice.setdefault(chance.die, {"face": chance.face, "label": label, "rerolls": []})
        die["rerolls"].append({"line": line, "label": say("dice.reroll", **chance.price)})
        lines.append(f"{chance.face:>2} {label}: {line}")
    rolled_by = session.state.dice if session.version.rulebook.has_dice else None
    data = {"rolled_by": rolled_by, "rerollable": list(dice.values())}
    return Report(layout.page(lines), data)


def _allowed_rerolls(
    session: Session[T], game: TableGame[T], history: History[T]
) -> Iterator[tuple[SecondChance, str]]:
    """Yields each reroll that the rules allow now, with the line that plays it."""
    chances = list(session.version.rulebook.second_chances(session.state))
    # Most screens have none, and the controls take many trials to set up.
    if not chances:
        return
    controls = Controls(game, history, session)
    trials = Trials(game, session.state, history.open_version())
    for chance in chances:
        line = _line_of(chance, controls, session.grammar.game_verbs)
        if line is not None and trials.allows(chance.action):
            yield chance, line


def _line_of(chance: SecondChance, controls: Controls[T], verbs: Sequence[Verb]) -> str | None:
    """Returns the line for a reroll, with as few words as can be read in only one way."""
    verb = next(verb for verb in verbs if verb.action is type(chance.action))
    values = {slot.field: getattr(chance.action, slot.field) for slot in verb.slots}
    shortened = {field: value for field, value in values.items() if field not in chance.implied}
    for candidate in (shortened, values):
        with suppress(PitbookError):
            return controls.line_for(verb.word, candidate)
    return None


def _with_faces(line: str, faces: list[int]) -> str:
    """Returns the line with these faces added after any that it has, as in "Kari 5 = 20 3"."""
    words = [line]
    if faces and "=" not in line:
        words.append("=")
    return " ".join([*words, *map(str, faces)])


def _handfuls_as_data(handfuls: list[Handful], say: Wording) -> list[dict[str, Any]]:
    """Words each handful, and tells what has happened since the one before it."""
    rows = []
    events_told = 0
    for handful in handfuls:
        roll = handful.sort.roll
        story = tell("", handful.events_before[events_told:], say)
        events_told = len(handful.events_before)
        title = say("dice.handful", count=handful.count, **roll.details)
        needs = _needs(handful.sort, say)
        rows.append(
            {
                "before": story.data()["outcomes"],
                "title": title,
                "needs": needs,
                "question": say("dice.question", title=title, needs=needs),
                "rule": roll.rule,
                "count": handful.count,
                "faces": sorted(set(roll.die.faces)),
                "good_faces": list(handful.sort.good_faces or ()),
                "rolled": handful.faces,
            }
        )
    return rows


def _needs(sort: DieSort, say: Wording) -> str:
    """Says what a die must show to succeed, or what is added to it. Many dice have neither."""
    faces = sort.roll.die.faces
    good_faces = sort.good_faces
    if good_faces is None:
        needs = say("dice.needs.bonus", bonus=sort.bonus) if sort.bonus else ""
    elif not good_faces:
        needs = say("dice.needs.hopeless")
    elif set(good_faces) == set(faces):
        needs = say("dice.needs.anything")
    elif good_faces == (max(faces),):
        needs = say("dice.needs.exactly", face=good_faces[0])
    elif max(faces) in good_faces:
        needs = say("dice.needs.at_least", face=good_faces[0])
    else:
        needs = say("dice.needs.at_most", face=good_faces[-1])
    if sort.member:
        return say("dice.of_member", who=sort.member, needs=needs)
    return needs
