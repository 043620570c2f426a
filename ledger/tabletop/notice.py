"""The file that `announce` takes in a table game."""

from events.tabletop import RulesAnnounced
from ledger.core.game import Notice, RoundInputs
from ledger.files.announcement import AnnouncementKeys
from ledger.files.given import GivenFile
from ledger.files.house_rules import settings_in, with_rules_table
from ledger.files.toml_file import TomlFile, TomlTable
from projections.tabletop.state import TableState


class NoticeKeys(AnnouncementKeys):
    topic = "notice"
    tables_of_changes = ("rules",)

    # `with_rules_table` gives it the game's own keys.
    rules: TomlTable = TomlTable()


def read_notice(state: TableState, given: GivenFile, reason: str, objection: str | None) -> Notice:
    """Reads a notice, which can change house rules. Those that it leaves out stay as they are.

    `objection` is the wording's key for why the house rules cannot change now, or else None. With
    an objection, any change is noted as a fault of the notice's file.
    """
    file = TomlFile(given)
    keys = file.load(with_rules_table(NoticeKeys, type(state.rules)))
    changes = settings_in(keys.rules)
    if not changes:
        return Notice(file, keys, RoundInputs())
    if objection:
        file.refuse(("rules",), objection)
    return Notice(file, keys, RoundInputs([RulesAnnounced(state.open_round, changes, reason)]))
