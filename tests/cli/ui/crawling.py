"""Finds the screens and forms of the page by following its links, so that none is forgotten."""

import re
import secrets
from collections import Counter
from urllib.parse import parse_qsl, urlencode, urlsplit

from selectolax.lexbor import LexborHTMLParser

from tests.cli.ui.visitor import Form

# These name a folder. Following them would lead out of the test's own.
_FOLDER_ARGUMENTS = {"at", "place"}
_TYPED_FIELDS = "textarea, input:not([type=hidden], [type=file], [type=checkbox], [type=radio])"
_UNFOLDED_BY_SCRIPT = "form[data-sent]:not([data-sealed]), [data-focus]"
_EXAMPLES = {"date": "2031-05-06", "email": "somebody@example.org", "url": "https://example.org"}


def endpoint_of(visitor, address, method="GET"):
    endpoint, _ = visitor.app.url_map.bind("").match(urlsplit(address).path, method)
    return endpoint


def arguments_of(address):
    return dict(parse_qsl(urlsplit(address).query))


def with_arguments(address, arguments):
    return urlsplit(address)._replace(query=urlencode(arguments)).geturl()


def _addresses_on(screen):
    """Yields where the links lead, and the forms that only show something."""
    for link in screen.tree.css("a[href], iframe[src]"):
        yield (link.attributes.get("href") or link.attributes["src"]).partition("#")[0]
    for node in screen.tree.css("form[action]:not([method=post])"):
        form = Form(screen, node, node.css_first("button"))
        yield with_arguments(form.action, form.fields.to_dict())


def crawl(visitor, *, most_alike=1, start="/"):
    """Returns the screens that links lead to. Of those that differ only in a team or the like,
    it opens `most_alike`."""
    screens = [visitor.open(start)]
    seen_addresses = set()
    counts = Counter()
    for screen in screens:
        for address in _addresses_on(screen):
            names = frozenset(arguments_of(address))
            is_ours = address.startswith(visitor.guard.path)
            if not is_ours or address in seen_addresses or names & _FOLDER_ARGUMENTS:
                continue
            seen_addresses.add(address)
            kind = (urlsplit(address).path, names)
            if endpoint_of(visitor, address).startswith("inbox."):
                kind = (endpoint_of(visitor, address), names)
            counts[kind] += 1
            if counts[kind] <= most_alike:
                screens.append(visitor.open(address))
    return screens


def forms_on(screen):
    """Yields a form for each button that posts something, but for those that change rows."""
    for node in screen.tree.css("form[method=post]"):
        for button in node.css("button:not([type=button], [disabled], [name$=_row])"):
            yield Form(screen, node, button)


def typed_fields(form):
    """Returns the type of each field that one can type into, by its name."""
    return {
        field.attributes["name"]: field.attributes.get("type", "text")
        for field in form.node.css(_TYPED_FIELDS)
        if field.attributes.get("name") in form.fields
    }


def filled_in(form):
    """Returns the form's fields, with something likely in those that must not stay empty."""
    fields = form.fields.copy()
    for field in form.node.css("[required], textarea"):
        name = field.attributes["name"]
        if field.attributes.get("type") == "file" or fields.get(name):
            continue
        if field.tag == "select":
            fields[name] = field.css("option")[-1].attributes["value"] or ""
        elif re.search("amount|price|number", name):
            fields[name] = "100000"
        else:
            fields[name] = _EXAMPLES.get(field.attributes.get("type"), "Some plain words")
    return fields


def as_in_another_tab(fields):
    """Returns the fields as a second tab would send them, which was opened at the same time."""
    fields = fields.copy()
    fields["_once"] = secrets.token_hex(8)
    return fields


def in_plain_view(screen):
    """Returns the screen's HTML without what is folded away after a reload."""
    tree = LexborHTMLParser(screen.html)
    for folded in reversed(tree.css("details:not([open])")):
        is_sealed = "sealed" in (folded.attributes.get("class") or "")
        is_unfolded = folded.css_first(_UNFOLDED_BY_SCRIPT) is not None
        if is_sealed or not is_unfolded:
            folded.replace_with(folded.css_first("summary").text())
    return tree.html
