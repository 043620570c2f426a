"""The mail servers in the mailbox's form: what is offered, what is read, and where a fault goes."""

from typing import Any

from cli.ui.sent_form import SentForm
from ledger import Campaign

PROTOCOLS = ("imap", "smtp")
_USUAL_PORTS = {"imap": 993, "smtp": 587}
# These decide who gets to see the password.
_KEYS_OF_CONNECTION = ("host", "port", "security", "ca_file")
# The key that is most likely wrong, by the reason why a trial has failed.
_KEY_AT_FAULT = {
    "certificate": "host",
    "not_found": "host",
    "no_tls": "security",
    "silent": "port",
    "refuses": "port",
    "no_folder": "folder",
    "wrong_sender": "user",
}


def _domain_of(address: str) -> str:
    return address.rpartition("@")[2].lower()


def _without_tag(address: str) -> str:
    name = address.rpartition("@")[0].partition("+")[0]
    return f"{name}@{_domain_of(address)}".lower()


def offered_servers(address: str, settings: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Returns the keys of both servers: the stored ones as far as they suit this address."""
    # A faulty file can have servers and no address.
    former_address = settings.get("address", address)
    provider = Campaign.mail_provider(address)
    servers = {}
    for protocol in PROTOCOLS:
        server = dict(settings.get(protocol, {}))
        if _domain_of(former_address) != _domain_of(address):
            server = {}
        if _without_tag(former_address) != _without_tag(address):
            server.pop("user", None)
        if "host" not in server:
            server = {"host": provider[protocol], "port": _USUAL_PORTS[protocol]} | server
        servers[protocol] = server
    is_new_address = address != settings.get("address")
    if is_new_address and _without_tag(address) != address:
        # A provider knows no user with a +tag.
        servers["imap"].setdefault("user", _without_tag(address))
    return servers


def read_server(form: SentForm, protocol: str) -> dict[str, Any]:
    """Returns the keys of one server. An empty field leaves its key out."""
    server: dict[str, Any] = {
        "host": form.text(f"{protocol}.host", required=True),
        "port": form.whole_number(f"{protocol}.port"),
        "security": form.text(f"{protocol}.security"),
        "user": form.text(f"{protocol}.user"),
        # Windows puts quotes around a path that is copied.
        "ca_file": form.text(f"{protocol}.ca_file").strip('"'),
    }
    if protocol == "imap":
        server["folder"] = form.text("imap.folder")
    for key in server:
        form.field_of_key[protocol, key] = f"{protocol}.{key}"
    # The one fault of a server as a whole is that it is not encrypted.
    form.field_of_key[(protocol,)] = f"{protocol}.security"
    return {key: value for key, value in server.items() if value not in ("", None)}


def has_other_connection(settings: dict[str, Any], former_settings: dict[str, Any]) -> bool:
    """Tells whether the password would go anywhere else, or in another way, than it did."""
    for protocol in PROTOCOLS:
        former_server = former_settings.get(protocol, {})
        for key in _KEYS_OF_CONNECTION:
            if settings[protocol].get(key, "") != former_server.get(key, ""):
                return True
    return False


def field_at_fault(protocol: str, trials: dict[str, Any]) -> str | None:
    """Returns the field to mend after a failed trial, or None if no field would help."""
    reason = trials[protocol]["reason"]
    if reason == "wrong_login" and trials["imap"]["ok"]:
        # The password has worked for receiving.
        return "smtp.user"
    if reason in ("wrong_login", "app_password"):
        return "password"
    if reason in _KEY_AT_FAULT:
        return f"{protocol}.{_KEY_AT_FAULT[reason]}"
    return None
