"""The files handed to `submit` or `check`, read as sheets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ledger.intake.faults import RefusalError
from ledger.intake.text import normalise, read_text
from ledger.intake.turbo2000.reading import FilledSheet, read_sheets
from ledger.intake.turbo2000.sheets import PassedOver

# What file managers and editors leave in folders.
_CLUTTER = ("thumbs.db", "desktop.ini")


@dataclass
class Letter:
    """One file. It is taken whole or not at all."""

    source: str
    sheets: list[FilledSheet]
    passed_over: list[PassedOver]


def read_letters(paths: Sequence[Path]) -> Iterator[Letter | RefusalError]:
    seen: set[Path] = set()
    for given in paths:
        files = _files_in(given) if given.is_dir() else [given]
        if not files:
            yield RefusalError(given, "empty_folder")
        for path in files:
            if (resolved := path.resolve()) not in seen:
                seen.add(resolved)
                try:
                    yield letter_in(read_text(path), str(path))
                except RefusalError as refusal:
                    yield refusal


def letter_in(text: str, source: str) -> Letter:
    sheets, passed_over = read_sheets(normalise(text), source)
    if not sheets:
        quotes = any(line.why == "quoted" for line in passed_over)
        raise RefusalError(source, "only_quoted" if quotes else "no_sheet")
    return Letter(source, sheets, passed_over)


def _files_in(folder: Path) -> list[Path]:
    def wanted(path: Path) -> bool:
        hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        backup = path.name.endswith("~")
        return path.is_file() and not (hidden or backup or path.name.lower() in _CLUTTER)

    return sorted(filter(wanted, folder.rglob("*")))
