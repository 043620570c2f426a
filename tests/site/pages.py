"""Ways to read published pages, and a campaign whose players type markup."""

from html.parser import HTMLParser

from tests.club import KIT, driver, entry, joining, orders, race, table, team

MARKUP = '</script><img src=x onerror=alert(1)> {{7*7}} #panic("x") $a$ *b* &amp;'
NAME = "<b>&$x$"
# This script lists what scrolls within a box, leaves its cell or the screen, or is a hidden cell.
CLIPPED = """() => {
    // Of the folds that share a name, only one could be open.
    document.querySelectorAll("details[name]").forEach((folded) => folded.removeAttribute("name"));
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
    """A parsed page. `tags` has each opening tag with its attributes, and `text` all its text."""

    def __init__(self, text):
        super().__init__()
        self.tags = []
        self.text = ""
        self.feed(text)

    @classmethod
    def at(cls, path):
        return cls(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def count(self, wanted):
        """Returns how many elements have this tag."""
        return sum(tag == wanted for tag, _ in self.tags)

    def values(self, *names):
        """Returns the values of all attributes that have any of these names."""
        values = []
        for _, attributes in self.tags:
            values += [attributes[name] for name in names if name in attributes]
        return values


def pages_in(site):
    return {path: Html.at(path) for path in site.rglob("*.html")}


def play_awkward_campaign(pitbook):
    """Plays a round with markup or one long word wherever someone can type, and then amends it."""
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
