"""Makes the rules pages in docs/ from the rule texts. `python -m tests.manual` writes them."""

from ledger.games import game_named
from projections.tabletop import rulebook
from projections.turbo2000.rulebook import markdown
from projections.turbo2000.wording import TurboWording
from tests.paths import ROOT

PAGES = {
    "en": ROOT / "docs" / "rules-turbo2000.md",
    "de": ROOT / "docs" / "regeln-turbo2000.md",
}
TABLE_PAGES = {
    "formula_de": ROOT / "docs" / "rules-formula-de.md",
    "stokk_kar": ROOT / "docs" / "stokk-kar.md",
    "autoscooter": ROOT / "docs" / "autoscooter.md",
    "wide_turns": ROOT / "docs" / "wide-turns.md",
}
_START_OF_COPY = "<!-- From here on"


def table_page(game):
    """Returns a table game's page as it should be: its introduction, and a copy of its rules.

    The introduction is written in the page itself, above the comment where the copy starts.
    """
    page = TABLE_PAGES[game].read_text(encoding="utf-8")
    introduction, _, _ = page.partition(_START_OF_COPY)
    source = f"projections/{game}/wording/rules.md"
    versions = game_named(game.replace("_", "-")).versions
    rules = rulebook.markdown(versions[max(versions)].wording("en"))
    comment = f"{_START_OF_COPY}, `python -m tests.manual` copies {source}. -->"
    return f"{introduction}{comment}\n\n{rules}"


if __name__ == "__main__":
    for lang, path in PAGES.items():
        path.write_text(markdown(TurboWording(lang)), encoding="utf-8", newline="\n")
    for game, path in TABLE_PAGES.items():
        path.write_text(table_page(game), encoding="utf-8", newline="\n")
