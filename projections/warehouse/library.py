"""The ready-made questions: a commented .sql file each, whose first line says what it answers."""

from pathlib import Path

_QUESTIONS = Path(__file__).with_name("questions")


def questions_for(shelves: tuple[str, ...]) -> dict[str, str]:
    paths = (path for name in ("common", *shelves) for path in (_QUESTIONS / name).glob("*.sql"))
    return dict(sorted((path.stem, path.read_text(encoding="utf-8")) for path in paths))
