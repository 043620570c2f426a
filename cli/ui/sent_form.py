"""A form as it was sent, and the reading of its fields."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from werkzeug.datastructures import MultiDict

from cli.ui import typed_values
from cli.ui.mishaps import advice_for
from cli.ui.typed_values import NotUnderstoodError
from cli.ui.wording import PageWording
from ledger import CampaignChangedError, PitbookError, Progress

T = TypeVar("T")
NamedBytes = tuple[str, bytes]
# The way to a key of a TOML file, as in `FileFault.key`.
Key = tuple[str | int, ...]


class FieldFaultsError(Exception):
    """Some fields of a form are wrong. `faults` has the causes by the name of the field."""

    def __init__(self, faults: dict[str, list[str]]) -> None:
        super().__init__(*faults)
        self.faults = faults


class SentForm:
    """Is given to an action. Reading a field notes its fault, and `require_sound` raises them."""

    def __init__(
        self,
        fields: MultiDict[str, str],
        files: MultiDict[str, NamedBytes],
        progress: Progress,
        say: PageWording,
    ) -> None:
        self.fields = fields
        self._files = files
        # Long work is given this, so that the page can follow and cancel it.
        self.progress = progress
        self._say = say
        self._faults: dict[str, list[str]] = {}
        # The field that each key of a dict was read from. A refusal of that dict names the keys.
        self.field_of_key: dict[Key, str] = {}

    def text(self, name: str, *, required: bool = False) -> str:
        """Returns a field's text without the space around it, and with plain line ends."""
        text = self.fields.get(name, "").replace("\r\n", "\n").strip()
        if required and not text:
            self.fault(name, self._say("form.fault.required"))
        return text

    def is_ticked(self, name: str) -> bool:
        return bool(self.fields.get(name))

    def chosen(self, name: str) -> list[str]:
        """Returns the values of all ticked boxes, or all menus, that have this name."""
        return [value for value in self.fields.getlist(name) if value]

    def files(self, name: str, *, required: bool = False) -> list[NamedBytes]:
        files = self._files.getlist(name)
        if required and not files:
            self.fault(name, self._say("form.fault.no_file"))
        return files

    def whole_number(self, name: str, *, required: bool = False) -> int | None:
        """Returns a field's number, or None if the field is empty or at fault."""
        return self.read(name, typed_values.whole_number, required=required)

    def moment(self, name: str, *, required: bool = False) -> str | None:
        """Returns the ISO day or moment in the fields of `ui.moment`, or None if there is none."""
        day = self.text(name, required=required)
        time_of_day = self.text(f"{name}:time")
        # A moment that was not touched keeps its time zone and its seconds.
        former = self.text(f"{name}:former")
        if former and typed_values.day_and_time(former) == (day, time_of_day):
            return former
        if time_of_day and not day and not required:
            self.fault(name, self._say("form.fault.moment"))
        return self.read(name, lambda day: typed_values.moment(day, time_of_day))

    def read(self, name: str, reader: Callable[[str], T], *, required: bool = False) -> T | None:
        """Returns what `reader` makes of a field's text, or None if it is empty or at fault."""
        text = self.text(name, required=required)
        if not text:
            return None
        try:
            return reader(text)
        except NotUnderstoodError as error:
            self.fault(name, self._say(f"form.fault.{error.reason}"))
            return None

    def fault(self, name: str, cause: str) -> None:
        self._faults.setdefault(name, []).append(cause)

    def require_sound(self) -> None:
        """Raises if any fault was noted. An action calls it before it changes anything."""
        if self._faults:
            raise FieldFaultsError(self._faults)

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        """Puts at this field whatever Pitbook refuses in the `with` block."""
        self.require_sound()
        try:
            yield
        except CampaignChangedError:
            raise
        except PitbookError as error:
            sentences = [error.message_in(self._say.lang), *advice_for(error, self._say)]
            raise FieldFaultsError({name: sentences}) from error

    def field_for(self, key: Key) -> str | None:
        """Returns the field that a key was read from, or else that of the table around the key."""
        for length in range(len(key), 0, -1):
            if key[:length] in self.field_of_key:
                return self.field_of_key[key[:length]]
        return None
