"""The rules in words, from `wording/rulebook.toml`. Every text is Markdown."""

import re
from dataclasses import dataclass

from projections.core.wording import Wording, catalogue

_CHAPTER_TITLE = re.compile(r"rulebook\.chapter\.\w+\.title")


@dataclass(frozen=True)
class Rule:
    number: str
    text: str


@dataclass(frozen=True)
class Chapter:
    title: str
    intro: str
    rules: tuple[Rule, ...]

    @property
    def anchor(self) -> str:
        """Returns the name by which a link in a rule's text finds this chapter, after the `#`."""
        return re.sub(r"[^\w-]", "", self.title.lower().replace(" ", "-"))


def chapters(say: Wording) -> list[Chapter]:
    """Returns the rulebook's chapters, in the order of its file.

    The book's own `rulebook.title` and `rulebook.intro` are in no chapter.
    """
    keys = list(catalogue(say.folders, "rulebook"))
    title_keys = [key for key in keys if _CHAPTER_TITLE.fullmatch(key)]
    return [_chapter(title_key.removesuffix("title"), keys, say) for title_key in title_keys]


def _chapter(prefix: str, keys: list[str], say: Wording) -> Chapter:
    """Builds a chapter from the wording keys that start with `prefix`.

    Apart from `title` and `intro`, each such key ends in the number of a rule.
    """
    texts = {key.removeprefix(prefix): say(key) for key in keys if key.startswith(prefix)}
    title = texts.pop("title")
    intro = texts.pop("intro", "")
    rules = tuple(Rule(number, text) for number, text in texts.items())
    return Chapter(title, intro, rules)


def markdown(say: Wording) -> str:
    """Returns the whole rulebook as the Markdown page that stands in docs/."""
    blocks = [
        f"# {say('rulebook.title')}",
        say("rulebook.page.other_language"),
        say("rulebook.page.source"),
        say("rulebook.intro"),
    ]
    for chapter in chapters(say):
        blocks += [f"## {chapter.title}", chapter.intro]
        blocks += [f"**{rule.number}** {rule.text}" for rule in chapter.rules]
    return "\n\n".join(block for block in blocks if block) + "\n"
