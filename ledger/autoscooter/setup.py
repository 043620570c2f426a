"""The setup of Autoscooter: its one house rule, and where the cars start."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator

from events.autoscooter import Heading, HouseRules, RulesSet, StartSet
from events.autoscooter.board import CARS, HEXES
from events.base import Event
from events.tabletop import SETUP
from ledger.autoscooter.rules.seating import OUR_START, require_apart
from ledger.core.game import RoundInputs
from ledger.files.given import GivenFile
from ledger.files.house_rules import settings_in, with_rules_table
from ledger.files.toml_file import TomlFile, TomlTable
from ledger.files.toml_values import BadValueError
from ledger.tabletop.setup import TableSetup, illegal_as_fault, opening, or_its_term
from projections.autoscooter.wording import VOCABULARY, AutoscooterWording
from projections.hosting.wording.files import file_wording


def _checked_hex(typed: str) -> str:
    if typed.upper() not in HEXES:
        raise BadValueError("setup.hex")
    return typed.upper()


class Car(TomlTable):
    topic = "car"

    hex: Annotated[str, AfterValidator(_checked_hex)]
    heading: Annotated[Heading, or_its_term(Heading, "heading", VOCABULARY)]


class Setup(TableSetup):
    car: list[Car] = []


def read_setup(given: GivenFile | None) -> RoundInputs:
    """Returns the events that start a campaign, or raises the faults of its setup."""
    file = TomlFile(given, file_wording(AutoscooterWording))
    setup = file.load(with_rules_table(Setup, HouseRules))
    return opening(setup, file, _game_events(setup, file))


def _game_events(setup: Setup, file: TomlFile) -> Iterator[Event]:
    """Yields the house rules and each car's start, and notes what is wrong with the starts."""
    yield RulesSet(HouseRules(**settings_in(setup.rules)), rule=SETUP)
    starts = OUR_START
    if setup.car:
        starts = {number: (car.hex, car.heading) for number, car in enumerate(setup.car, 1)}
    if len(starts) != len(CARS):
        file.refuse(("car",), "setup.car_count", count=len(starts))
    with illegal_as_fault(file, ("car",), AutoscooterWording):
        require_apart({number: place for number, (place, _) in starts.items()})
    for number, (place, heading) in starts.items():
        yield StartSet(number, place, heading, rule=SETUP)
