"""How something that the game master has asked for can end."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from werkzeug.datastructures import MultiDict


class Download(NamedTuple):
    name: str
    data: bytes


@dataclass(kw_only=True)
class Outcome:
    """What the page says and shows next."""

    # The address to go to. By default it is that of the page with the form.
    to: str | None = None
    # A screen reads this with `result_of`, to show a preview, a verdict or the like.
    result: Any = None
    # The notice offers to save this file.
    download: Download | None = None
    warnings: tuple[str, ...] = ()


@dataclass
class Done(Outcome):
    """It has worked. The form is emptied."""

    message: str


@dataclass
class Shown(Outcome):
    """Something was worked out, and nothing was changed. The form keeps what was typed."""

    message: str = ""


@dataclass
class Refused(Outcome):
    """It has not worked. The form keeps what was typed, and each fault stands at its field."""

    sentences: list[str]
    # The causes of the faults, by the name of the field.
    faults: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Origin:
    """The form that was sent: its name, the address of its page, and what was typed into it."""

    form_name: str
    address: str
    endpoint: str
    typed: MultiDict[str, str]
