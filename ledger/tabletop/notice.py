"""The file that `announce` takes in a table game."""

from collections.abc import Callable
from typing import Any

from events.tabletop import RulesAnnounced
from ledger.core.game import Notice, RoundInputs
from ledger.files.announcement import AnnouncementKeys
from ledger.files.given import GivenFile
from ledger.files.house_rules import settings_in, with_rules_table
from ledger.files.toml_file import TomlFile, TomlTable
from projections.tabletop.state import TableState


class NoticeKeys(AnnouncementKeys):
    # `read_notice` gives it the game's own keys.
    rules: TomlTable = TomlTable()


Changes = dict[str, Any]


def read_notice(
    state: TableState,
    given: GivenFile,
    reason: str,
    objection: str | None,
    model: type[NoticeKeys] = NoticeKeys,
    completed: Callable[[Changes, TomlFile], Changes] = lambda changes, _: changes,
) -> Notice:
    """`objection` says why the house rules cannot change now. Keys that are left out stay."""
    file = TomlFile(given)
    keys = file.load(with_rules_table(model, type(state.rules)))
    if not (changes := settings_in(keys.rules)):
        return Notice(file, keys, RoundInputs())
    if objection:
        file.fault(("rules",), objection)
    event = RulesAnnounced(state.open_round, completed(changes, file), reason)
    return Notice(file, keys, RoundInputs([event]))
