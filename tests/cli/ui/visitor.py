"""Uses the page as a browser without script would. It needs no server, so it is quick."""

import io
import json
import re

from selectolax.lexbor import LexborHTMLParser
from werkzeug.datastructures import MultiDict

from cli.ui.app import create_app
from cli.ui.guard import Guard
from cli.ui.page import Page

PORT = 4321
# What no screen may say. A screen of players' text or of a gazette is exempt.
_FOR_PROGRAMMERS = re.compile(r"Traceback|\bpitbook [a-z-]|(?<![\w-])--[a-z]{2}|`|\{[a-z_]+[:}]")
_QUOTED = "script, pre, textarea, code, option, [data-quoted]"


def _words(node):
    return " ".join(node.text(separator=" ").split())


class Visitor:
    """A browser that has been let in. All its tabs are `Screen` objects."""

    def __init__(self, home, folder=None, lang="en"):
        self.page = Page(home)
        self.guard = Guard(PORT)
        self.app = create_app(self.page, self.guard)
        # Texts that no screen may ever hold. The open campaign's master seeds are added by itself.
        self.secrets = []
        self.expects_a_bug = False
        self._headers = {"Accept-Language": lang}
        self.client = self.app.test_client()
        if folder:
            self.page.open(folder)
        self.client.get(self.guard.link)

    def open(self, address="/"):
        """Returns the screen at an address like "/inbox", or at a link that a screen has."""
        if not address.startswith(self.guard.path):
            address = f"{self.guard.path}{address}"
        response = self.client.get(f"{self.guard.origin}{address}", headers=self._headers)
        return self._screen_after(response, address)

    def post(self, address, fields, *, wait=True):
        """Sends a form. Unless `wait` is false, it returns only when the job has ended."""
        headers = self._headers | {"Origin": self.guard.origin}
        response = self.client.post(f"{self.guard.origin}{address}", data=fields, headers=headers)
        response.request.input_stream.close()
        screen = self._screen_after(response, address)
        if wait and screen.has("[data-progress]"):
            self.page.jobs.get(screen.address.rpartition("/")[2]).wait(300)
            return screen.reload()
        return screen

    def _screen_after(self, response, address):
        with response:
            if response.location:
                return self.open(response.location.partition("#")[0])
            screen = Screen(self, address, response)
        if response.mimetype == "text/html":
            self._check(screen)
        return screen

    def _check(self, screen):
        """Holds every screen that any test sees to what all screens promise."""
        bugs = ("a mistake of its own", "selbst einen Fehler gemacht")
        assert self.expects_a_bug == any(bug in screen.text for bug in bugs), screen.text
        for secret in [*self.secrets, *self._master_seeds()]:
            assert secret not in screen.html, f"{screen.address} shows {secret}"
        if screen.has("nav.menu"):
            our_words = LexborHTMLParser(screen.html)
            for quoted in reversed(our_words.css(_QUOTED)):
                quoted.decompose()
            assert not _FOR_PROGRAMMERS.findall(_words(our_words.body)), _words(our_words.body)
            ids = [node.id for node in screen.tree.css("[id]")]
            assert len(ids) == len(set(ids))

    def _master_seeds(self):
        opened = self.page.open_campaign
        if opened is None or not (opened.folder / "private" / "seeds.json").is_file():
            return []
        return json.loads((opened.folder / "private" / "seeds.json").read_bytes())["items"]


class Screen:
    """One answer of the page, as it stood when it came."""

    def __init__(self, visitor, address, response):
        self.visitor = visitor
        self.address = address
        self.status = response.status_code
        self.headers = response.headers
        self.data = response.data
        self.html = response.data.decode(errors="replace")
        self.tree = LexborHTMLParser(self.html)
        self.text = _words(self.tree.body)

    def reload(self):
        return self.visitor.open(self.address)

    def has(self, selector):
        return self.tree.css_first(selector) is not None

    def texts(self, selector):
        return [_words(node) for node in self.tree.css(selector)]

    @property
    def notice(self):
        """What the screen says about the last action."""
        return " ".join(self.texts("#notice"))

    @property
    def is_refusal(self):
        return self.has("#notice.fault")

    def follow(self, text, within="body"):
        """Follows the first link that has this text in it."""
        links = [link for link in self.tree.css(f"{within} a[href]") if text in _words(link)]
        assert links, f"no link {text!r} in: {self.text}"
        return self.visitor.open(links[0].attributes["href"].partition("#")[0])

    def form(self, button, near=""):
        """Returns the one form that has a button with this text, and `near` in its text."""
        forms = []
        for form in self.tree.css("form"):
            buttons = [node for node in form.css("button") if button in _words(node)]
            if buttons and near in _words(form):
                forms.append(Form(self, form, buttons[0]))
        assert len(forms) == 1, f"{len(forms)} forms have {button!r} in: {self.text}"
        return forms[0]

    def press(self, button, fields=(), *, near="", wait=True, **more_fields):
        """Fills in some fields by their names, and presses a button. Returns the next screen."""
        return self.form(button, near).send(dict(fields) | more_fields, wait=wait)

    def fault_at(self, name):
        """Returns the fault that stands at the field of this name, or an empty text."""
        field = self.tree.css_first(f'[name="{name}"][aria-invalid]')
        return " ".join(self.texts(f"#{field.id}-fault")) if field else ""


class Form:
    def __init__(self, screen, node, button):
        self._screen = screen
        self.node = node
        # What a browser would send if nothing were changed.
        self.fields = MultiDict()
        for field in node.css("input[name], textarea[name], select[name]"):
            if (value := _value_of(field)) is not None:
                self.fields.add(field.attributes["name"], value)
        if "name" in button.attributes:
            self.fields.add(button.attributes["name"], button.attributes["value"])
        self.action = button.attributes.get("formaction", node.attributes["action"])

    def send(self, changes=(), *, wait=True):
        """Sends the form. A value is a text, a pair of a file's name and bytes, or a list."""
        fields = self.fields.copy()
        for name, values in dict(changes).items():
            assert self.node.css_first(f'[name="{name}"]'), f"the form has no field {name!r}"
            values = values if isinstance(values, list) else [values]
            fields.setlist(name, [self._as_sent(name, value) for value in values])
        return self._screen.visitor.post(self.action, fields, wait=wait)

    def _as_sent(self, name, value):
        if isinstance(value, tuple):
            return io.BytesIO(value[1]), value[0]
        if options := self.node.css(f'select[name="{name}"] option'):
            assert str(value) in [option.attributes["value"] or "" for option in options]
        return re.sub(r"\r?\n", "\r\n", str(value))


def _value_of(field):
    attributes = field.attributes
    if "disabled" in attributes or attributes.get("type") == "file":
        return None
    if field.tag == "textarea":
        return field.text().replace("\n", "\r\n")
    if field.tag == "select":
        option = field.css_first("option[selected]") or field.css_first("option")
        return (option.attributes["value"] or "") if option else None
    if attributes.get("type") in ("checkbox", "radio") and "checked" not in attributes:
        return None
    return attributes.get("value") or ""
