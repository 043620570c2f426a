"""The keys of the file that `announce` takes."""

from ledger.files.toml_file import TomlTable


class AnnouncementKeys(TomlTable):
    rules_version: int | None = None
