"""`act`: typed lines in, and out what came of them, with the state of play."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Generic, NamedTuple

from events.base import Event, Outcome
from events.errors import IllegalActionError, PitbookError, RollNeededError
from events.tabletop import Action, Afterthought
from ledger.core.history import History
from ledger.core.writer import Writer
from ledger.files.faults import UnreadableError
from ledger.files.given import GivenFile
from ledger.files.text import read_text
from ledger.store.private import Private
from ledger.tabletop import secret_orders
from ledger.tabletop.batch import ActionBatch, DecidedRound
from ledger.tabletop.game import TableGame
from ledger.tabletop.grammar import ALWAYS, clean
from ledger.tabletop.help import help_on, possible_verbs
from ledger.tabletop.rules import ROLL_NEEDED
from projections.core.report import Report
from projections.core.sentences import refusal
from projections.render import layout
from projections.render.plain import lines_of
from projections.tabletop.commentary import Told, told, told_lines
from projections.tabletop.state import T

MAX_SCRIPT_LINES = 5000


def only_asks(line: str) -> bool:
    """Whether a line is for `ask`, which changes nothing, and not for `act`."""
    line = clean(line).lower()
    return line in ("", "show", "quit") or line.partition(" ")[0] in ("help", "?")


def ask(session: "Session[T]", line: str) -> Report:
    word, _, topic = (line := clean(line)).lower().partition(" ")
    if word not in ("help", "?"):
        return session.report(echo=False)
    with session.in_words(line):
        return help_on(topic, session.version, session.state, session.say)


def act(game: TableGame[T], writer: Writer[T], line: str) -> Report:
    session, line = Session(game, writer.history, writer.private), clean(line)
    with session.playing(writer) as batch, session.in_words(line):
        if line.lower() != "undo" and isinstance(late := session.read(line), Afterthought):
            session.told.append(game.add_afterthought(writer, late))
            session.state = writer.history.open_state()
        else:
            session.take(line, batch)
    return session.report(echo=False)


def act_script(game: TableGame[T], writer: Writer[T], file: GivenFile) -> Report:
    session, text, source = (
        Session(game, writer.history, writer.private),
        read_text(file),
        file.name,
    )
    lines = [(n, line) for n, line in enumerate(map(clean, text.split("\n")), 1) if line]
    if not 0 < len(lines) <= MAX_SCRIPT_LINES:
        raise PitbookError(
            f"{source} has {len(lines)} actions. It can have 1 to {MAX_SCRIPT_LINES}."
        )
    with session.playing(writer) as batch:
        for number, line in lines:
            if line.lower() == "quit":
                break
            try:
                with session.in_words(line):
                    if not re.fullmatch(r"show|help( \S+)?", line.lower()):
                        session.take(line, batch)
            except PitbookError as error:
                place = session.say("refusal.place", file=source, line=number)
                raise PitbookError(
                    f"{place}: {error}\n{session.say('view.script_refused')}"
                ) from error
    return session.report(echo=True)


class Prompt(NamedTuple):
    """What it takes to ask for the next action. It holds until that is played."""

    open_round: str
    welcome: str
    # The words that could follow what is typed so far.
    completions: Callable[[str], list[str]]
    # A line as it will be read: without its comment, and with plain punctuation.
    cleaned: Callable[[str], str]
    # Whether a line must not stay on the screen.
    is_secret: Callable[[str], bool]


class Session(Generic[T]):
    def __init__(self, game: TableGame[T], history: History[T], private: Private) -> None:
        self.version = game.version(history.open_version())
        self.grammar, self.secrets = self.version.grammar, self.version.rulebook.secrets
        self.say = history.wording()
        self.told: list[Told] = []
        self.state = history.open_state()
        self.waiting = secret_orders.waiting(private, game.codec, self.state.open_round)

    def completions(self, before: str) -> list[str]:
        verbs = possible_verbs(self.version, self.state)
        if before.strip().lower() == "help":
            return ["all", *self.grammar.verbs]
        words = self.grammar.completions(before, self.state, verbs)
        return list(dict.fromkeys([*words, *(() if before.strip() else ALWAYS)]))

    def prompt(self) -> Prompt:
        return Prompt(
            self.state.open_round, self.say("view.welcome"), self.completions, clean, self.is_secret
        )

    def is_secret(self, line: str) -> bool:
        """While orders are wanted, so is a line that is not understood: it may be one."""
        line = clean(line)
        if not self.secrets or line.lower().partition(" ")[0] in ("", *ALWAYS):
            return False
        try:
            return self.grammar.verb_of(line, self.state)[0].action is self.secrets.sort
        except UnreadableError:
            return bool(self._missing())

    @contextmanager
    def playing(self, writer: Writer[T]) -> Iterator[ActionBatch[T]]:
        before = {self.state.open_round: [*self.waiting]}
        yield (batch := ActionBatch(writer, self.state))
        # Whether the commit then succeeds or not, the open round has its own orders.
        secret_orders.keep(writer.private, before | {self.state.open_round: self.waiting})
        batch.store()
        secret_orders.keep(writer.private, {self.state.open_round: self.waiting})

    @contextmanager
    def in_words(self, line: str) -> Iterator[None]:
        """Refusals are read at the table, so they are in the campaign's language."""
        say = self.say
        try:
            yield
        except UnreadableError as error:
            sentences = [say(f"illegal.{error.reason}", **error.details)]
            with suppress(UnreadableError):
                verb, _ = self.grammar.verb_of(line, self.state)
                sentences.append(say("illegal.usage", usage=verb.usage, example=verb.example))
            raise PitbookError("\n".join(sentences)) from error
        except IllegalActionError as error:
            if error.reason == ROLL_NEEDED:
                question = say("view.roll", **error.details)
                raise RollNeededError(refusal(error, say), question) from error
            raise PitbookError(refusal(error, say)) from error

    def read(self, line: str) -> Action:
        return self.grammar.read(line, self.state)

    def take(self, line: str, batch: ActionBatch[T]) -> None:
        if line.lower() == "undo":
            self._undo(batch)
            return
        action, secrets = self.read(line), self.secrets
        if isinstance(action, Afterthought):
            raise IllegalActionError("", "not_in_a_file")
        if secrets and type(action) is secrets.sort:
            key = secrets.key(action)
            self._note("view.secret.kept", key, batch.decide([action]).events)
            self.waiting = [*(o for o in self.waiting if secrets.key(o) != key), action]
            if self._missing():
                return
            action = secrets.reveal
        revealed = self.waiting if secrets and type(action) is type(secrets.reveal) else []
        if (decided := batch.play([*revealed, action])).round:
            self._played(decided)
        else:
            self._note("view.hint.idle", line, decided.events)

    def _undo(self, batch: ActionBatch[T]) -> None:
        if self.secrets and self.waiting:
            self._note("view.secret.undone", self.secrets.key(self.waiting.pop()), ())
        else:
            self._played(batch.undo())

    def _note(self, key: str, name: str, events: Sequence[Event]) -> None:
        remarks = told("", [e for e in events if isinstance(e, Outcome)], self.say)
        remarks.lines.insert(0, ("", self.say(key, name=name)))
        self.told.append(remarks)

    def _played(self, decided: DecidedRound[T]) -> None:
        self.state, self.waiting = decided.after, []
        self.told.append(told(decided.round, decided.events, self.say))

    def _missing(self) -> list[str]:
        if not self.secrets:
            return []
        given = set(map(self.secrets.key, self.waiting))
        return [key for key in self.secrets.wanted(self.state) if key not in given]

    def report(self, *, echo: bool) -> Report:
        scene, missing = self.version.scene(self.state, self.say), self._missing()
        hints = [self.say("view.secret.missing", names=missing)] if missing else []
        # In a file, only the notes on orders that are still waiting are worth telling.
        played = max((n for n, story in enumerate(self.told) if story.round), default=0)
        stories = [s for n, s in enumerate(self.told) if s.round or n >= played or not echo]
        text = layout.page(
            [line for story in stories for line in told_lines(story, echo=echo)],
            lines_of(scene.blocks),
            layout.sentences([*hints, *scene.hint.splitlines()], ""),
        )
        data = {
            "actions": [story.data() for story in stories],
            "open_round": self.state.open_round,
            "state": scene.data,
            "missing_orders": missing,
        }
        return Report(text, data)
