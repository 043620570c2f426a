"""A table game on disk, played line by line."""

from unittest.mock import patch

import pytest
from msgspec import inspect

from events.base import tag_of
from ledger import Campaign, PitbookError
from ledger.games import game_named
from ledger.tabletop.grammar import clean
from ledger.tabletop.help import possible_verbs
from tests.histories import history_of
from tests.paths import EXAMPLES, SEED


def up_to_version(game, version):
    """Returns a context in which Pitbook knows no later rules of a game. None hides nothing."""
    versions = game_named(game).versions
    newest = max(versions) if version is None else version
    known = {number: rules for number, rules in versions.items() if number <= newest}
    return patch.dict(versions, known, clear=True)


class GameTable:
    """A new campaign of a table game. `book` is its `Campaign`."""

    def __init__(self, folder, game, setup="", version=None):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder / "club"
        (folder / "setup.toml").write_text(setup, encoding="utf-8")
        with up_to_version(game, version):
            self.book = Campaign.create(
                self.folder, game=game, setup=folder / "setup.toml", seed=SEED
            )
        self._history = history_of(self.folder)

    def __call__(self, script):
        """Plays lines that are separated by semicolons, and returns their outcomes in words."""
        sentences = []
        for line in script.split(";"):
            if not line.strip():
                continue
            for action in self.book.act(line).data["actions"]:
                sentences += [outcome["words"] for outcome in action["outcomes"]]
        return " ".join(sentences)

    def refuses(self, line):
        """Plays a line that must be refused and change nothing, and returns the message."""
        before = self.book.open_round
        with pytest.raises(PitbookError) as refusal:
            self.book.act(line)
        assert self.book.open_round == before
        return " ".join(str(refusal.value).split())

    @property
    def state(self):
        return self._history.refresh().state()

    def last(self, tag):
        """Returns the last action's events that have this tag."""
        events = self._history.refresh().play(self._history.last).events
        return [event for event in events if tag_of(event) == tag]

    def file(self, name, content):
        """Writes text or bytes to a file beside the campaign's folder, and returns its path."""
        path = self.folder.parent / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path


def lines_of_example(game):
    """Returns the actions of a game's example match, without comments."""
    lines = (EXAMPLES / game / "play.txt").read_text(encoding="utf-8").splitlines()
    return [clean(line) for line in lines if clean(line)]


def play_example(pitbook, game):
    """Starts a game from its folder in examples/, and plays the match that is there."""
    setup = EXAMPLES / game / "setup.toml"
    pitbook("init", pitbook.folder, "--game", game, "--setup", setup, "--seed", SEED)
    pitbook("act", "--file", EXAMPLES / game / "play.txt")
    return pitbook


def random_line(dice, table, state):
    """Returns a line that could be typed in a state, by the rules version `table`."""
    grammar = table.grammar
    verbs = possible_verbs(table, state) if dice.random() < 0.9 else grammar.game_verbs
    verb = dice.choice([verb for verb in verbs if verb.word != "abandon" or dice.random() < 0.02])
    words = [verb.word]
    names = grammar.names(state)
    for clause in (part for part in verb.clauses if not part.optional or dice.random() < 0.4):
        words.append(clause.keyword)
        for slot in clause.slots:
            numbers = "1112223344567" if type(slot.sort) is not inspect.StrType else "XYZ"
            choices = list(slot.choices or names.get(slot.field) or numbers)
            words += dice.sample(
                choices, min(len(choices), dice.choice([1, 2, 3]) if slot.many else 1)
            )
    return " ".join(words)
