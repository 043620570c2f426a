"""private/post.toml; see docs/post.md."""

from contextlib import suppress
from datetime import tzinfo
from ipaddress import ip_address
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, model_validator

from events.errors import PitbookError
from ledger.files.given import GivenFile, read_file
from ledger.files.toml_file import Text, TomlFile, TomlTable, Words
from ledger.mail.accounts import Security
from ledger.mail.addresses import mail_addresses
from ledger.store.folder import POST_SETTINGS, Folder
from projections.core.sentences import setting
from projections.core.wording import Wording
from projections.hosting.wording import ENGLISH

PORTS: dict[str, dict[Security, int]] = {
    "imap": {"ssl": 993, "starttls": 143, "none": 143},
    "smtp": {"ssl": 465, "starttls": 587, "none": 25},
}


def _address(text: str) -> str:
    if len(found := mail_addresses(text)) != 1:
        raise ValueError("expected one mail address, like gm@example.org")
    return found[0]


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise ValueError('expected a time zone like "Europe/Berlin"') from None
    return name


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


Address = Annotated[str, AfterValidator(_address)]


class Server(TomlTable):
    host: Words
    port: Annotated[int, Field(ge=1, le=65535)] | None = None
    user: Text = ""
    security: Security | None = None
    ca_file: str = ""

    @model_validator(mode="before")
    @classmethod
    def _has_no_password(cls, table: Any) -> Any:
        if isinstance(table, dict) and "password" in table:
            raise ValueError(
                "a password belongs in no file. Delete that line, and run `pitbook post --setup`"
            )
        return table

    @model_validator(mode="after")
    def _is_safe(self) -> Self:
        if self.security == "none" and not _is_loopback(self.host):
            raise ValueError('security = "none" would send your password openly over the network')
        return self

    def route(self, protocol: str) -> tuple[int, Security]:
        """Each follows from the other, where only one is given."""
        ports = PORTS[protocol]
        security = self.security or ("starttls" if self.port in (143, 587, 25) else "ssl")
        return self.port or ports[security], security


class Imap(Server):
    folder: Words = "INBOX"


class Schedule(TomlTable):
    round_days: Annotated[float, Field(ge=0.01, le=366)] = 14
    remind_days: Annotated[float, Field(ge=0, le=366)] = 2
    resolve: bool = False
    time_zone: Annotated[str, AfterValidator(_zone)] = ""

    @property
    def zone(self) -> tzinfo | None:
        return ZoneInfo(self.time_zone) if self.time_zone else None


class SiteTable(TomlTable):
    folder: Annotated[str, Field(min_length=1)]
    upload: list[str] = []
    tools: bool | None = None


class BeaconTable(TomlTable):
    relay: Text = ""


class Settings(TomlTable):
    address: Address
    report_to: Address = ""
    imap: Imap
    smtp: Server
    schedule: Schedule = Schedule()
    site: SiteTable | None = None
    beacon: BeaconTable = BeaconTable()

    @property
    def master_address(self) -> str:
        """Where the letters to the game master go."""
        return self.report_to or self.address

    @property
    def user(self) -> str:
        """The mailbox's. It is also the one for sending, unless [smtp] names another."""
        return self.imap.user or self.address


def read_settings(folder: Folder, say: Wording = ENGLISH) -> Settings:
    folder.require_private()
    if not folder.post_settings.exists():
        raise PitbookError(f"There is no {folder.post_settings} yet.").remedied_by("post_setup")
    return TomlFile(read_file(folder.post_settings), say).load(Settings)


def in_effect(settings: Settings) -> dict[str, Any]:
    """Every setting with the value that counts, where the file leaves it out too."""
    values = settings.model_dump(exclude_none=True)
    for protocol, server in (("imap", settings.imap), ("smtp", settings.smtp)):
        port, security = server.route(protocol)
        user = server.user or settings.user
        values[protocol] |= {"port": port, "security": security, "user": user}
    return values


def as_file(settings: dict[str, Any]) -> GivenFile:
    """Raises unless they can be read back."""
    tables = {"": {key: own for key, own in settings.items() if not isinstance(own, dict)}}
    tables |= {f"\n[{key}]": own for key, own in settings.items() if isinstance(own, dict)}
    lines = ["# The settings of `pitbook post`. The password is not in here."]
    for heading, table in tables.items():
        lines += [heading, *(f"{key} = {setting(value)}" for key, value in table.items())]
    file = GivenFile(POST_SETTINGS, "\n".join([*lines, ""]).encode(errors="replace"))
    TomlFile(file).load(Settings)
    return file
