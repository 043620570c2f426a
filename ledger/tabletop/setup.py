"""What the setup files of all table games have in common."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, TypeVar

from pydantic import AfterValidator

from events.base import Event, Term
from events.common import CampaignStarted, RoundAnnounced
from events.errors import IllegalActionError
from events.languages import LANGUAGES, Language
from events.names import registered
from events.tabletop import SETUP, DiceMode, TableLaid
from ledger.core.game import RoundInputs
from ledger.files.given import GivenFile
from ledger.files.house_rules import with_rules_table
from ledger.files.toml_file import Key, TomlFile, TomlTable, Words
from ledger.tabletop.names import new_name
from projections.core.sentences import refusal
from projections.core.wording import Wording

Name = Annotated[str, AfterValidator(new_name)]


def _common(lang: Language) -> Language:
    if lang not in LANGUAGES:
        raise ValueError(f"this game speaks {' and '.join(LANGUAGES)}")
    return lang


class TableSetup(TomlTable):
    name: Words = "Club"
    lang: Annotated[Language, AfterValidator(_common)] = "en"
    dice: DiceMode = "seed"
    # `opening` gives it the game's own keys.
    rules: TomlTable = TomlTable()


M = TypeVar("M", bound=TableSetup)


def opening(
    given: GivenFile | None,
    model: type[M],
    house_rules: type[Term],
    own_events: Callable[[M, TomlFile], Iterable[Event]],
) -> RoundInputs:
    file = TomlFile(given)
    setup = file.load(with_rules_table(model, house_rules))
    events: list[Event] = [CampaignStarted(setup.name, setup.lang), TableLaid(setup.dice)]
    events += own_events(setup, file)
    file.raise_faults()
    return RoundInputs([*events, RoundAnnounced("1", rule=SETUP)])


def check_distinct(file: TomlFile, table: str, names: Sequence[str]) -> None:
    for index, name in enumerate(names):
        if registered(name, names[:index]):
            file.fault((table, index, "name"), f"{name} is listed twice.")


@contextmanager
def judged(file: TomlFile, key: Key, wording: type[Wording]) -> Iterator[None]:
    """What the rules would refuse as an action is a fault of the file here."""
    try:
        yield
    except IllegalActionError as error:
        file.fault(key, refusal(error, wording("en")))
