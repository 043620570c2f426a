"""Collects the lines of one entry sheet into an entry."""

from events.turbo2000.orders import EntryOrder, UnreadableOrder
from ledger.files.faults import UnreadableError
from ledger.turbo2000.sheets.fields import COMPONENT_KEYS, Field
from ledger.turbo2000.sheets.orders import Component, read_component, read_points


class EntryForm:
    """An entry as far as it has been filled in."""

    def __init__(self) -> None:
        # By their letters W, M, R and F.
        self._components: dict[str, Component] = {}
        # By stage: 0 is the qualifying, and the sections count from 1.
        self._points: dict[int, int] = {}
        self._stated_performance: int | None = None
        # By key, the line of each component and of the stated performance.
        self._lines: dict[str, int] = {}

    @property
    def driver(self) -> str:
        """Returns the driver's name, which is empty until his line has been read."""
        return self._components["F"].name if "F" in self._components else ""

    def fill_in(self, field: Field) -> bool:
        """Enters one line of the entry sheet into the form. Returns False if it is blank.

        Raises `UnreadableError` if the line is faulty, or contradicts an earlier one.
        """
        if field.key in COMPONENT_KEYS:
            return self._fill_in_component(field)
        points = read_points(field.value)
        if points is None:
            return False
        if field.key == "performance":
            if self._stated_performance not in (None, points):
                raise UnreadableError("given_twice")
            self._stated_performance = points
            self._lines[field.key] = field.line
            return True
        if field.key == "section" and field.number == 0:
            raise UnreadableError("section_zero")
        # What is left is a section, or the qualifying, whose `number` is 0.
        first_points_given = self._points.setdefault(field.number, points)
        if first_points_given != points:
            raise UnreadableError("given_twice")
        return True

    def _fill_in_component(self, field: Field) -> bool:
        component = read_component(field.key, field.value)
        if component is None:
            return False
        first_component_given = self._components.setdefault(field.key, component)
        if first_component_given != component:
            raise UnreadableError("given_twice")
        self._lines[field.key] = field.line
        return True

    def as_order(self) -> EntryOrder | UnreadableOrder:
        """Returns the entry, or a fault that names the components that it lacks."""
        components = self._components
        missing_letters = [letter for letter in COMPONENT_KEYS if letter not in components]
        if missing_letters:
            fields = ", ".join(missing_letters)
            return UnreadableOrder("entry", "entry_incomplete", {"fields": fields}, self.driver)
        last_stage = max((stage for stage, points in self._points.items() if points), default=0)
        return EntryOrder(
            chassis=components["W"].name,
            engine=components["M"].name,
            tyres=components["R"].name,
            driver=self.driver,
            boost=components["M"].setting,
            daring=components["F"].setting,
            points=tuple(self._points.get(stage, 0) for stage in range(last_stage + 1)),
            stated_rating=components["F"].stated_rating,
            stated_performance=self._stated_performance,
            lines=self._lines,
        )
