"""The questions of `post --setup`."""

import os
import re
import shlex
import textwrap
from typing import TYPE_CHECKING, Any

import click

from cli.console import is_interactive, show, warn
from events.errors import PitbookError

if TYPE_CHECKING:
    from ledger import Campaign, Report


class _Table:
    """A table of the settings. An answer changes it only if it differs from what counts now."""

    def __init__(self, written: dict[str, Any], in_effect: dict[str, Any]) -> None:
        self.written = written
        self._in_effect = in_effect

    def table(self, name: str) -> "_Table":
        return _Table(self.written.setdefault(name, {}), self._in_effect.get(name, {}))

    def current(self, key: str, default: Any = None) -> Any:
        return self.written.get(key, self._in_effect.get(key, default))

    def set(self, key: str, value: Any) -> None:
        if value != self.current(key):
            self.written[key] = value

    def ask(self, key: str, question: str, default: Any, sort: Any = None) -> Any:
        self.set(key, click.prompt(question, self.current(key, default), type=sort, err=True))
        return self.current(key)

    def ask_days(self, key: str, question: str, default: int, least: float) -> None:
        """It shows 14 and not 14.0, and takes 0.5 or 0,5."""

        def days(typed: str) -> float:
            number = click.FloatRange(least, 366)(typed.replace(",", "."))
            return int(number) if number.is_integer() else float(number)

        shown = str(self.current(key, default)).removesuffix(".0")
        self.set(key, click.prompt(question, shown, value_proc=days, err=True))

    def confirm(self, key: str, question: str, default: bool) -> None:
        self.set(key, click.confirm(question, self.current(key, default), err=True))


def ask_and_set_up(book: "Campaign") -> "Report":
    try:
        settings = _Table(book.post_settings(), book.post_settings(with_defaults=True))
    except PitbookError as error:
        if book.kind != "mail":
            raise
        warn(f"{error}\nYour answers will replace that file.")
        settings = _Table({}, {})
    warn("Enter keeps what is in [ ].")
    former_address = settings.current("address")
    address = settings.ask("address", "The campaign's mail address", None, _address)
    if former_address and address != former_address and book.takeover().data:
        # The former game master's servers and login are no guide to the new one's.
        settings = _Table(settings.written | {"imap": {}, "smtp": {}}, {})
    provider = book.mail_provider(address)
    advice = f"{provider['name']}: {provider['advice']}"
    if not provider["usable"]:
        raise click.ClickException(advice)
    warn(textwrap.fill(advice, 80, break_long_words=False, break_on_hyphens=False))
    user = _ask_server(settings.table("imap"), "imap", provider["imap"], address)
    _ask_server(settings.table("smtp"), "smtp", provider["smtp"], user)
    password = None
    if not os.environ.get("PITBOOK_MAIL_PASSWORD"):
        question = "The password, or app password (not shown; Enter keeps a stored one)"
        password = click.prompt(question, "", hide_input=True, show_default=False, err=True)
    _ask_schedule(settings.table("schedule"))
    _ask_site(settings)
    _ask_master_address(settings, address)
    wanted = {key: value for key, value in settings.written.items() if value != {}}
    return book.post_setup(wanted, password=password or None)


def _ask_master_address(settings: _Table, address: str) -> None:
    """It comes last, so that a script that has no answer for it keeps working."""
    question = "Your own address, for the letters to the game master"
    before = settings.current("report_to") or address
    try:
        answer = click.prompt(question, before, value_proc=_address, err=True)
    except click.Abort:
        if is_interactive():
            raise
        return
    if answer != before:
        settings.written["report_to"] = answer


def announce_addresses(book: "Campaign") -> None:
    """Tells the players where sheets go and where the site is, unless the log says so already."""
    status = book.status().data
    settings = book.post_settings()
    keys = {}
    if not status["contact"]:
        keys["contact"] = settings["address"]
    if "site" in settings and not status["site"]:
        question = "The site's address on the web, for the gazette (Enter: none yet)"
        if site := click.prompt(question, "", show_default=False, value_proc=_site, err=True):
            keys["site"] = site
    if keys:
        from projections.hosting.wording import host_wording

        show(book.announce(keys, reason=host_wording(status["lang"])("post.set_up")))


def _site(typed: str) -> str:
    if typed.strip() and not re.fullmatch(r"https?://\S+", typed.strip()):
        raise click.BadParameter("One is written like https://example.org/turbo/.")
    return typed.strip()


def _address(typed: str) -> str:
    if typed.count("@") != 1 or "." not in typed.partition("@")[2] or " " in typed.strip():
        raise click.BadParameter("One is written like gm@example.org.")
    return typed.strip()


def _ask_server(server: _Table, protocol: str, usual_host: str, user: str) -> str:
    """Returns the user name."""
    job, usual_port = ("incoming", 993) if protocol == "imap" else ("outgoing", 587)
    server.ask("host", f"The server for {job} mail ({protocol.upper()})", usual_host)
    port_before = server.current("port")
    security_before = server.current("security")
    port = server.ask("port", "  its port", usual_port, click.IntRange(1, 65535))
    if port != port_before:
        server.written["security"] = "starttls" if port in (25, 143, 587) else "ssl"
    choices = click.Choice(["ssl", "starttls", "none"])
    if server.ask("security", "  its security", "ssl", choices) != security_before:
        # Left out, the port would follow the security.
        server.written["port"] = port
    answer = click.prompt("  your user name there", server.written.get("user") or user, err=True)
    if answer != (server.written.get("user") or user):
        server.written["user"] = answer
    return str(answer)


def _ask_schedule(schedule: _Table) -> None:
    schedule.ask_days("round_days", "Days from one deadline to the next", 14, least=0.01)
    schedule.ask_days("remind_days", "Days before it to remind (0: never)", 2, least=0)
    schedule.confirm("resolve", "Play each round at its deadline, without asking you?", False)


def _ask_site(settings: _Table) -> None:
    had_site = "site" in settings.written
    if not click.confirm("Publish a web site after each round?", had_site, err=True):
        settings.written.pop("site", None)
        return
    site = settings.table("site")
    site.ask("folder", "  its folder, from the campaign's", "../site")
    # Left out, `tools` keeps a site as it was last published.
    tools_before = site.current("tools", not had_site)
    tools = click.confirm(
        "  with the audit, SQL and practice in the browser?", tools_before, err=True
    )
    if tools != tools_before or not had_site:
        site.written["tools"] = tools
    shown = shlex.join(site.current("upload", []))
    typed = click.prompt(
        "  the command that uploads it, if any", shown, value_proc=_command, err=True
    )
    if typed != shown:
        site.written["upload"] = _words(typed)


def _command(typed: str) -> str:
    _words(typed)
    return typed


def _words(command: str) -> list[str]:
    """A backslash belongs to a Windows path."""
    try:
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from error
