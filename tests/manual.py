"""The pages of docs/ that are made from the rule texts. `python -m tests.manual` writes them."""

from projections.turbo2000.rulebook import markdown
from projections.turbo2000.wording import TurboWording
from tests.paths import ROOT

PAGES = {
    "en": ROOT / "docs" / "rules-turbo2000.md",
    "de": ROOT / "docs" / "regeln-turbo2000.md",
}

if __name__ == "__main__":
    for lang, path in PAGES.items():
        path.write_text(markdown(TurboWording(lang)), encoding="utf-8", newline="\n")
