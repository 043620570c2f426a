"""The TOML files that a game master of Turbo 2000 writes."""

from ledger.files.toml_file import TomlTable
from ledger.turbo2000.setup.keys import Setup
from ledger.turbo2000.setup.master_keys import MasterSheet
from ledger.turbo2000.setup.notice import NoticeKeys


def toml_files() -> dict[str, type[TomlTable]]:
    """Returns the keys of each file, by the name that `Campaign.keys` has for it."""
    return {"setup": Setup, "master": MasterSheet, "notice": NoticeKeys}
