"""The setup of Autoscooter: its one house rule, and where the cars start."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from pydantic import AfterValidator

from events.autoscooter import Heading, HouseRules, RulesSet, StartSet
from events.autoscooter.board import CARS, HEXES
from events.base import Event
from events.tabletop import SETUP
from ledger.autoscooter.rules.seating import OUR_START, require_apart
from ledger.files.house_rules import settings_in
from ledger.files.toml_file import TomlFile, TomlTable
from ledger.tabletop.setup import TableSetup, judged, opening
from projections.autoscooter.wording import AutoscooterWording


def _hex(typed: str) -> str:
    if typed.upper() not in HEXES:
        raise ValueError("expected a hex from A1 to G5. Rows B, D and F have six, the others five")
    return typed.upper()


class Car(TomlTable):
    hex: Annotated[str, AfterValidator(_hex)]
    heading: Heading


class Setup(TableSetup):
    car: list[Car] = []


def _events(setup: Setup, file: TomlFile) -> Iterator[Event]:
    yield RulesSet(HouseRules(**settings_in(setup.rules)), rule=SETUP)
    starts = {n: (car.hex, car.heading) for n, car in enumerate(setup.car, 1)} or OUR_START
    if len(starts) != len(CARS):
        file.fault(("car",), f"list all 8 cars in their order, or none, not {len(starts)}.")
    with judged(file, ("car",), AutoscooterWording):
        require_apart({car: place for car, (place, _) in starts.items()})
    yield from (StartSet(car, *start, rule=SETUP) for car, start in starts.items())


read_setup = partial(opening, model=Setup, house_rules=HouseRules, own_events=_events)
