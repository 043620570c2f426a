"""The rules in words, from `wording/rulebook.toml`. Every text is Markdown."""

import re
from dataclasses import dataclass

from projections.core.wording import Wording, catalogue

_CHAPTER_TITLE = re.compile(r"(rulebook\.chapter\.\w+)\.title")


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
        """What a link in a rule's text calls this chapter, after the `#`."""
        return re.sub(r"[^\w-]", "", self.title.lower().replace(" ", "-"))


def chapters(say: Wording) -> list[Chapter]:
    """In the source's order. Above them go `rulebook.title` and `rulebook.intro`."""
    keys = list(catalogue(say.folders, "rulebook"))
    titles = filter(None, map(_CHAPTER_TITLE.fullmatch, keys))
    return [_chapter(title[1], keys, say) for title in titles]


def _chapter(chapter: str, keys: list[str], say: Wording) -> Chapter:
    prefix = f"{chapter}."
    texts = {key.removeprefix(prefix): say(key) for key in keys if key.startswith(prefix)}
    title, intro = texts.pop("title"), texts.pop("intro", "")
    return Chapter(title, intro, tuple(Rule(number, text) for number, text in texts.items()))


def markdown(say: Wording) -> str:
    """The whole page, as it stands in docs/."""
    blocks = [
        f"# {say('rulebook.title')}",
        say("rulebook.page.other_language"),
        say("rulebook.page.source"),
        say("rulebook.intro"),
    ]
    for chapter in chapters(say):
        blocks += [f"## {chapter.title}", chapter.intro]
        blocks += [f"**{rule.number}** {rule.text}" for rule in chapter.rules]
    return "\n\n".join(filter(None, blocks)) + "\n"
