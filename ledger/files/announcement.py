"""The keys of the file that `announce` takes."""

from ledger.files.toml_file import Table


class AnnouncementKeys(Table):
    rules_version: int | None = None
