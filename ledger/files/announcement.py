"""The keys that the file for `announce` has in every game."""

from ledger.files.toml_file import TomlTable


class AnnouncementKeys(TomlTable):
    topic = "announcement"

    rules_version: int | None = None
