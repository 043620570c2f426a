"""The operation `act`: it plays typed lines, and tells what came of them and how things stand."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Generic, NamedTuple

from events.base import Event, Outcome
from events.errors import IllegalActionError, PitbookError, RollNeededError
from events.tabletop import Action, Afterthought
from ledger.core.history import History
from ledger.core.writer import Writer
from ledger.files.faults import UnreadableError
from ledger.files.given import GivenFile
from ledger.store.private import Private
from ledger.tabletop.batch import ActionBatch, DecidedRound
from ledger.tabletop.game import TableGame
from ledger.tabletop.grammar import PROMPT_COMMANDS, clean
from ledger.tabletop.help import help_on, possible_verbs
from ledger.tabletop.refusals import why_refused
from ledger.tabletop.rules import ROLL_NEEDED, Secrets
from ledger.tabletop.script import read_script, script_refusal
from ledger.tabletop.secret_orders import read_orders, write_orders
from projections.core.report import Report
from projections.render import layout
from projections.render.document import Drawing
from projections.render.plain import lines_of
from projections.tabletop.commentary import RoundStory, Sentence, tell
from projections.tabletop.state import T

_WORDS_FOR_HELP = ("help", "?")


def only_asks(line: str) -> bool:
    """Tells whether a line changes nothing: it is empty, `show`, `quit` or a call for help."""
    line = clean(line).lower()
    first_word, _, _ = line.partition(" ")
    return line in ("", "show", "quit") or first_word in _WORDS_FOR_HELP


def ask(session: "Session[T]", line: str) -> Report:
    """Answers a line that changes nothing: with help, or else with the state of play."""
    line = clean(line)
    first_word, _, topic = line.lower().partition(" ")
    if first_word not in _WORDS_FOR_HELP:
        return session.report(of_a_script=False)
    with session.wording_refusals(line):
        return help_on(topic, session.version, session.state, session.say)


def act(game: TableGame[T], writer: Writer[T], line: str, lang: str | None = None) -> Report:
    """Plays one typed line, and stores what came of it."""
    session = Session(game, writer.history, writer.private, lang)
    line = clean(line)
    with session.playing(writer) as batch, session.wording_refusals(line):
        if afterthought := session.afterthought_in(line):
            session.stories.append(game.add_afterthought(writer, afterthought))
            session.state = writer.history.open_state()
        else:
            session.play(line, batch)
    return session.report(of_a_script=False)


def act_script(game: TableGame[T], writer: Writer[T], file: GivenFile) -> Report:
    """Plays and stores all the lines of a file, or raises `FaultyFileError` and stores none."""
    session = Session(game, writer.history, writer.private)
    lines = read_script(file, session.say)
    with session.playing(writer) as batch:
        for index, line in enumerate(lines):
            try:
                session.play(line.text, batch)
            except (UnreadableError, PitbookError) as error:
                raise script_refusal(
                    error, lines[index:], session.grammar, session.state, session.say
                ) from error
    return session.report(of_a_script=True)


class Prompt(NamedTuple):
    """All that the prompt needs to ask for the next action. It is valid until that is played."""

    open_round: str
    welcome: str
    # The words that could follow what is typed so far.
    completions: Callable[[str], list[str]]
    # A line as it will be read: without its comment, and with plain punctuation.
    cleaned: Callable[[str], str]
    # Whether a line must not stay on the screen.
    is_secret: Callable[[str], bool]


class Session(Generic[T]):
    """One call of `act`. It holds the state after the lines so far, and the story of each line."""

    def __init__(
        self, game: TableGame[T], history: History[T], private: Private, lang: str | None = None
    ) -> None:
        self.version = game.version(history.open_version())
        self.grammar = self.version.grammar
        self.say = history.wording(lang)
        self.state = history.open_state()
        self.stories: list[RoundStory] = []
        self._rulebook = self.version.rulebook
        self.waiting_orders = read_orders(private, game.codec, self.state.open_round)

    def prompt(self) -> Prompt:
        welcome = self.say("view.welcome")
        return Prompt(self.state.open_round, welcome, self._completions, clean, self._is_secret)

    def _completions(self, typed: str) -> list[str]:
        """Returns the words that could follow what is typed, each once."""
        shown = partial(self.grammar.vocabulary.shown, lang=self.say.lang)
        if clean(typed).lower() == "help":
            return [shown("command", "all"), *(shown("verb", verb) for verb in self.grammar.verbs)]
        verbs = possible_verbs(self.version, self.state)
        words = list(self.grammar.completions(typed, self.state, verbs, self.say.lang))
        if not typed.strip():
            words += [shown("command", command) for command in PROMPT_COMMANDS]
        return list(dict.fromkeys(words))

    def _is_secret(self, line: str) -> bool:
        """Tells whether a line is a secret order, or may be a mistyped one.

        A line without a known verb counts as mistyped while secret orders are still wanted.
        """
        line = clean(line)
        first_word, _, _ = line.lower().partition(" ")
        if not first_word or first_word in PROMPT_COMMANDS:
            return False
        verb = self.grammar.verb_of(line, self.state)
        if verb is None:
            return bool(self.missing_orders())
        return self._rulebook.is_secret(verb.action)

    @contextmanager
    def playing(self, writer: Writer[T]) -> Iterator[ActionBatch[T]]:
        """Gives a batch to play lines into, and then stores it and the waiting secret orders.

        If the `with` block raises, nothing is stored.
        """
        orders_before = {self.state.open_round: list(self.waiting_orders)}
        batch = ActionBatch(writer, self.state)
        yield batch
        orders_after = {self.state.open_round: self.waiting_orders}
        # The commit may fail, so the orders of both the old and the new open round are kept until
        # it has succeeded.
        write_orders(writer.private, orders_before | orders_after)
        batch.store()
        write_orders(writer.private, orders_after)

    @contextmanager
    def wording_refusals(self, line: str) -> Iterator[None]:
        """Turns a refusal inside the `with` into an error in the campaign's language.

        If the line only lacks a roll of the table's dice, the error is a `RollNeededError`, which
        holds the question to ask.
        """
        try:
            yield
        except (UnreadableError, IllegalActionError) as error:
            verb = self.grammar.verb_of(line, self.state)
            refusal = self.say.refusal_worded_by(partial(why_refused, error, verb))
            if error.reason == ROLL_NEEDED:
                roll_needed = RollNeededError(str(refusal), self.say("view.roll", **error.details))
                raise roll_needed.translated(refusal.lang, refusal.translations) from error
            raise refusal from error

    def afterthought_in(self, line: str) -> Afterthought | None:
        """Returns the line's action if it is a late addition to an earlier round, or else None."""
        if line.lower() == "undo":
            return None
        action = self.grammar.read(line, self.state)
        return action if isinstance(action, Afterthought) else None

    def play(self, line: str, batch: ActionBatch[T]) -> None:
        """Plays a clean line into the batch: an action, a secret order or `undo`.

        A secret order waits. The last one that is wanted reveals them all, and they are played
        together as one round.
        """
        if line.lower() == "undo":
            self._undo(batch)
            return
        action = self.grammar.read(line, self.state)
        # `act` deals with an afterthought before it calls this, so this one comes from a script.
        if isinstance(action, Afterthought):
            raise IllegalActionError("", "not_in_a_file")
        secrets = self._rulebook.secrets
        if secrets and type(action) is secrets.sort:
            self._keep_order(action, secrets, batch)
            if self.missing_orders():
                return
            action = secrets.reveal
        reveals_orders = secrets and type(action) is type(secrets.reveal)
        decided = batch.play([*self._orders_to_reveal(), action] if reveals_orders else [action])
        if decided.round:
            self._move_on(decided)
        else:
            self._add_note(self.say("view.hint.idle", name=line), decided.events)

    def _orders_to_reveal(self) -> list[Action]:
        """Returns the waiting orders, sorted so that the log does not depend on who was quicker."""
        secrets = self._rulebook.secrets
        if not secrets:
            return []
        by_key = {secrets.key(order): order for order in self.waiting_orders}
        return [by_key[key] for key in secrets.wanted(self.state) if key in by_key]

    def _keep_order(self, order: Action, secrets: Secrets[T], batch: ActionBatch[T]) -> None:
        """Lets a secret order wait, in place of any earlier one with the same key.

        The order is first tried out, so that the rules can refuse it or remark on it.
        """
        key = secrets.key(order)
        trial = batch.decide([order])
        self._add_note(self.say("view.secret.kept", name=key), trial.events)
        other_orders = [waiting for waiting in self.waiting_orders if secrets.key(waiting) != key]
        self.waiting_orders = [*other_orders, order]

    def _undo(self, batch: ActionBatch[T]) -> None:
        """Takes back the last secret order or, if none is waiting, the last action."""
        secrets = self._rulebook.secrets
        if secrets and self.waiting_orders:
            order = self.waiting_orders.pop()
            self._add_note(self.say("view.secret.undone", name=secrets.key(order)), ())
        else:
            self._move_on(batch.undo())

    def _add_note(self, note: str, events: Sequence[Event]) -> None:
        """Adds the story of a line that made no round: the note, then the outcomes in `events`."""
        # The action stays among them, since an outcome's words may depend on it.
        own_events = [event for event in events if isinstance(event, Action | Outcome)]
        remarks = tell("", own_events, self.say).sentences
        self.stories.append(RoundStory("", [], [Sentence("", note), *remarks]))

    def _move_on(self, decided: DecidedRound[T]) -> None:
        """Takes over the state after a round, clears the waiting orders, and adds the story."""
        self.state = decided.after
        self.waiting_orders = []
        self.stories.append(tell(decided.round, decided.events, self.say))

    def missing_orders(self) -> list[str]:
        """Returns the keys for which a secret order is wanted and has not come."""
        secrets = self._rulebook.secrets
        if not secrets:
            return []
        keys_with_an_order = {secrets.key(order) for order in self.waiting_orders}
        return [key for key in secrets.wanted(self.state) if key not in keys_with_an_order]

    def report(self, *, of_a_script: bool) -> Report:
        """Tells what the lines did, shows the state of play, and hints at what to type next."""
        stories = _without_outdated_notes(self.stories) if of_a_script else self.stories
        story_lines = []
        for story in stories:
            story_lines += story.lines(with_typed=of_a_script)
        scene = self.version.scene(self.state, self.say)
        hints = scene.hint.splitlines()
        missing_orders = self.missing_orders()
        if missing_orders:
            hints.insert(0, self.say("view.secret.missing", names=missing_orders))
        hint_lines = layout.sentences([*hints, *scene.advice.splitlines()], "")
        text = layout.page(story_lines, lines_of(scene.blocks), hint_lines)
        data = {
            "actions": [story.data() for story in stories],
            "open_round": self.state.open_round,
            "state": scene.data,
            "missing_orders": missing_orders,
            "hints": hints,
        }
        story_blocks = [Drawing(story_lines)] if stories else []
        return Report(text, data, blocks=[*story_blocks, *scene.blocks])


def _without_outdated_notes(stories: list[RoundStory]) -> list[RoundStory]:
    """Returns the stories without the notes that came before the last round.

    A note is a story without a round. It may say that a secret order is waiting, which is out of
    date once a round has followed.
    """
    last_round = max((index for index, story in enumerate(stories) if story.round), default=0)
    return [story for index, story in enumerate(stories) if story.round or index >= last_round]
