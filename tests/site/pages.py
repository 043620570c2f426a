"""Ways to read published pages, and a campaign whose players type markup."""

from html.parser import HTMLParser

from tests.club import KIT, driver, entry, joining, orders, race, table, team

MARKUP = '</script><img src=x onerror=alert(1)> {{7*7}} #panic("x") $a$ *b* &amp;'
NAME = "<b>&$x$"
# What scrolls within a box, leaves its cell or the screen, or is a cell that is not shown.
CLIPPED = """() => {
    document.querySelectorAll("details").forEach((folded) => (folded.open = true));
    const clipped = (node) => {
        const box = node.getBoundingClientRect();
        if (node.matches("td") && !node.checkVisibility()) return true;
        if (box.left < 0 || box.right > innerWidth) return true;
        return node.scrollWidth > node.clientWidth + 1 && node instanceof HTMLElement;
    };
    const boxes = "h1, p, li, dd, pre, label, .table, td, th:not(.below), svg text";
    return [...document.querySelectorAll(boxes)]
        .filter((node) => node.textContent.trim() && clipped(node))
        .map((node) => node.outerHTML.slice(0, 200));
}"""


def follow(tab, link):
    """Clicks a link, and waits until the new page has loaded. A click alone does not wait."""
    with tab.expect_navigation():
        tab.click(link)


class Html(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    @classmethod
    def at(cls, path):
        return cls(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def count(self, wanted):
        return sum(tag == wanted for tag, _ in self.tags)

    def values(self, *names):
        return [own[name] for _, own in self.tags for name in names if name in own]


def pages_in(site):
    return {path: Html.at(path) for path in site.rglob("*.html")}


def play_awkward_campaign(pitbook):
    """Round 1/1 has two editions. Wherever someone can type, there is markup or one long word."""
    pitbook.init(
        table("", name=MARKUP[:40])
        + race(2, name=MARKUP[:40])
        + race(2)
        + team("Müller", stock=KIT * 2)
        + driver(NAME, 10, "Müller")
        + driver("Z" * 30)
    )
    contact = f"KONTAKTE: {MARKUP}"
    pitbook.play(
        orders("Müller", contact, f"BAU: {MARKUP}"),
        entry("Müller", [1, 2, 3], driver=NAME),
        joining("Ford", "KENNWORT: swordfish", "GESCHAEFT: Ford an alle: Suche 1 R10 bis 5.000"),
        master=f"editorial = '{MARKUP} {'W' * 90}'",
    )
    corrected = pitbook.file("right.txt", entry("Müller", [2, 2, 3], driver=NAME))
    pitbook("amend", "1/1", corrected, "--reason", MARKUP, "--yes")
    return pitbook
