"""What the setup files of all table games have in common."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any, get_args

from pydantic import AfterValidator, BeforeValidator, WithJsonSchema

from events.base import Event
from events.common import CampaignStarted, RoundAnnounced
from events.errors import IllegalActionError
from events.languages import LANGUAGES, Language
from events.names import registered
from events.tabletop import SETUP, DiceMode, TableLaid
from ledger.core.game import RoundInputs
from ledger.files.faults import Key, fault_worded_by
from ledger.files.toml_file import TomlFile, TomlTable
from ledger.files.toml_values import BadValueError, Words, described_as_name
from ledger.tabletop.names import MAX_NAME_LENGTH, is_valid_name, quoted_name, tidy_name
from ledger.tabletop.terms import whole_term
from projections.core.sentences import refusal
from projections.core.wording import Wording
from projections.tabletop.vocabulary import Vocabulary


def _checked_name(typed: str) -> str:
    """Returns a name from a setup, tidied. It refuses one that could not be typed in an action."""
    name = tidy_name(typed)
    if not is_valid_name(name):
        raise BadValueError("setup.name", limit=MAX_NAME_LENGTH, name=quoted_name(name))
    return name


def _require_common_language(lang: Language) -> Language:
    if lang not in LANGUAGES:
        raise BadValueError("setup.language")
    return lang


Name = Annotated[str, AfterValidator(_checked_name), described_as_name(MAX_NAME_LENGTH)]
# The type is that of all languages, so that a game which speaks more of them can lift the check.
_CommonLanguage = Annotated[
    Language,
    AfterValidator(_require_common_language),
    WithJsonSchema({"type": "string", "enum": list(LANGUAGES)}),
]


def or_its_term(codes: Any, field: str, vocabulary: Vocabulary) -> BeforeValidator:
    """Returns an annotation by which a key takes a term too, in place of a `Literal`'s codes."""

    def code_for(value: object) -> object:
        if not isinstance(value, str) or value in get_args(codes):
            return value
        found = whole_term([value], get_args(codes), partial(vocabulary.value_words, field))
        return found.english[0] if found else value

    return BeforeValidator(code_for)


class TableSetup(TomlTable):
    """The keys that the setup of every table game has."""

    topic = "setup"

    name: Words = "Club"
    lang: _CommonLanguage = "en"
    dice: DiceMode = "seed"
    # `with_rules_table` gives it the game's own keys.
    rules: TomlTable = TomlTable()


def opening(setup: TableSetup, file: TomlFile, game_events: Iterable[Event]) -> RoundInputs:
    """Returns the events of a campaign's first commit, or raises the faults of its setup."""
    # A game notes faults while it yields its events, so the list is made before they are raised.
    events = [
        CampaignStarted(setup.name, setup.lang),
        TableLaid(setup.dice),
        *game_events,
        RoundAnnounced("1", rule=SETUP),
    ]
    file.raise_faults()
    return RoundInputs(events)


def check_distinct(file: TomlFile, table: str, names: Sequence[str]) -> None:
    """Notes a fault for each `[[table]]` in the file that has the name of an earlier one."""
    for index, name in enumerate(names):
        if registered(name, names[:index]):
            file.refuse((table, index, "name"), "setup.listed_twice", name=name)


@contextmanager
def illegal_as_fault(file: TomlFile, key: Key, game_wording: type[Wording]) -> Iterator[None]:
    """Turns a refusal by the rules inside the `with` into a fault at this key of the file."""
    try:
        yield
    except IllegalActionError as error:
        say = game_wording(file.say.lang)
        file.add_fault(fault_worded_by(partial(refusal, error), file.place_of(key), say))
