"""A table game on disk, played line by line."""

from unittest.mock import patch

import pytest

from ledger import Campaign, PitbookError
from ledger.games import game_named
from tests.histories import history_of
from tests.paths import EXAMPLES, SEED


def up_to_version(game, version):
    """As the Pitbook whose newest rules those were."""
    versions = game_named(game).versions
    known = {number: rules for number, rules in versions.items() if number <= (version or number)}
    return patch.dict(versions, known, clear=True)


class GameTable:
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
        """Plays lines, parted by semicolons. Returns what was told of them, on one line."""
        told = (self.book.act(line).data["actions"] for line in script.split(";") if line.strip())
        return " ".join(
            o["words"] for actions in told for action in actions for o in action["outcomes"]
        )

    def refuses(self, line):
        before = self.book.open_round
        with pytest.raises(PitbookError) as refusal:
            self.book.act(line)
        assert self.book.open_round == before
        return " ".join(str(refusal.value).split())

    @property
    def state(self):
        return self._history.refresh().state()

    def last(self, sort):
        """The last action's events of a type."""
        events = self._history.refresh().play(self._history.last).events
        return [event for event in events if event.__struct_config__.tag == sort]

    def file(self, name, content):
        path = self.folder.parent / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path


def play_example(pitbook, game):
    setup = EXAMPLES / game / "setup.toml"
    pitbook("init", pitbook.folder, "--game", game, "--setup", setup, "--seed", SEED)
    pitbook("act", "--file", EXAMPLES / game / "play.txt")
    return pitbook
