"""docs/keys.md, which is made from `Campaign.keys`. `python -m tests.keys_page` writes it."""

from string import Template

from ledger import Campaign
from projections.core.sentences import as_toml
from tests.paths import ROOT

PAGE = ROOT / "docs" / "keys.md"
PROSE = ROOT / "tests" / "keys_page.md"
GAME_NAMES = {
    "turbo2000": "Turbo 2000",
    "formula-de": "Formula Dé",
    "stokk-kar": "Stokk Kar",
    "autoscooter": "Autoscooter",
    "wide-turns": "wide turns",
}
TYPE_NAMES = {
    "text": ("text", "texts"),
    "paragraphs": ("text of several lines", "texts of several lines"),
    "moment": ("date", "dates"),
    "integer": ("whole number", "whole numbers"),
    "number": ("number", "numbers"),
    "boolean": ("`true` or `false`", "`true` or `false`"),
}


def page():
    # For each game, where each list of keys has been printed, so that none is printed twice.
    printed = {game: {} for game in GAME_NAMES}
    setup = []
    notice = []
    for game, name in GAME_NAMES.items():
        setup += [f"### The setup of {name}\n", *file_tables("setup", game, printed[game])]
    master = file_tables("master", "turbo2000", printed["turbo2000"])
    for game, name in GAME_NAMES.items():
        notice += [f"### The notice in {name}\n", *file_tables("notice", game, printed[game])]
    post = file_tables("post", "turbo2000", {})
    return Template(PROSE.read_text(encoding="utf-8")).substitute(
        setup="\n".join(setup),
        master="\n".join(master),
        notice="\n".join(notice),
        post="\n".join(post),
    )


def file_tables(file, game, printed):
    place = {"setup": "the setup", "master": "the sheet", "notice": "the notice"}.get(file, file)
    return markdown_tables(Campaign.keys(file, game=game), "", place, printed)


def markdown_tables(keys, prefix, place, printed):
    """Returns a Markdown table of these keys, and one for each new TOML table among them."""
    rows = ["| key | meaning | value | default |", "| --- | --- | --- | --- |"]
    inner_tables = []
    for key in keys:
        dotted_name = prefix + key["name"]
        value = value_in_words(key)
        if key["keys"]:
            likeness = repr([inner | {"default": None} for inner in key["keys"]])
            if likeness in printed:
                value += f", with the keys of {printed[likeness]}"
            else:
                printed[likeness] = f"`{dotted_name}` in {place}"
                header = f"[[{dotted_name}]]" if key["repeats"] else f"[{dotted_name}]"
                inner_tables.append(f"**`{header}`** has these keys:\n")
                inner_tables += markdown_tables(key["keys"], f"{dotted_name}.", place, printed)
        meaning = f"**{key['title']}.** {key['description']}"
        rows.append(f"| `{key['name']}` | {meaning} | {value} | {default_in_words(key)} |")
    return ["\n".join(rows) + "\n", *inner_tables]


def value_in_words(key):
    if key["type"] == "table":
        words = "repeated table" if key["repeats"] else "table"
        return words + bounds(key["min_items"], key["max_items"], ", {} times")
    if key["type"] == "choice":
        *others, last = [f"`{as_toml(choice)}`" for choice in key["choices"]]
        singular = f"{', '.join(others)} or {last}"
        plural = f"entries, each {singular}"
    else:
        singular, plural = TYPE_NAMES[key["type"]]
    limits = bounds(key["minimum"], key["maximum"], ", {}")
    limits += bounds(None, key["max_length"], ", {} characters")
    if key["repeats"]:
        return f"list of{bounds(key['min_items'], key['max_items'], ' {}')} {plural}{limits}"
    if key["by_name"]:
        return f"table of names, each with a {singular}{limits}"
    return singular + limits


def bounds(least, most, template):
    """Returns the template with a range like "1 to 9" in it, or nothing without an upper bound."""
    if most is None:
        return ""
    if least is None:
        return template.format(f"up to {most:,}")
    return template.format(f"{most:,}" if least == most else f"{least:,} to {most:,}")


def default_in_words(key):
    if key["required"]:
        return "required"
    return "" if key["default"] is None else f"`{as_toml(key['default'])}`"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
