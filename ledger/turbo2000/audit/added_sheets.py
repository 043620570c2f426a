"""Compares kept files with an order sheet that was put together from several (T48)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from events.turbo2000.orders import Order, PressOrder, UnreadableOrder
from ledger.turbo2000.audit.gists import gist_of
from ledger.turbo2000.desk.addenda import subject_of
from ledger.turbo2000.rules.referee import DriverDirectory


class KeptOrders(NamedTuple):
    orders: Sequence[Order]
    is_addendum: bool


def _one_by_one(orders: Sequence[Order]) -> list[Order]:
    """The press paragraph by paragraph. Faulty lines are left out, since they have no effect."""
    single: list[Order] = []
    for order in orders:
        if isinstance(order, PressOrder):
            single += [replace(order, message=text) for text in order.message.split("\n")]
        elif not isinstance(order, UnreadableOrder):
            single.append(order)
    return single


def _gists(files: Iterable[KeptOrders]) -> set[str]:
    return {gist_of(order) for file in files for order in file.orders}


def _not_among(orders: Iterable[Order], others: Iterable[Order]) -> list[Order]:
    """The orders that the others lack. One that is given twice must be among them twice."""
    left = Counter(map(gist_of, others))
    lacking = []
    for order in orders:
        gist = gist_of(order)
        left[gist] -= 1
        if left[gist] < 0:
            lacking.append(order)
    return lacking


class AddedUp:
    """The logged order sheet, beside all the files that have orders for it."""

    def __init__(
        self, logged: Sequence[Order], files: Sequence[KeptOrders], drivers: DriverDirectory
    ) -> None:
        self._logged = _one_by_one(logged)
        self._files = files
        self._drivers = drivers

    def has_played(self, file: KeptOrders) -> bool:
        """Whether each of its orders stands, or a later one on the same subject does instead."""
        unplayed = _not_among(_one_by_one(file.orders), self._logged)
        later_subjects = self._subjects_after(file)
        return all(subject_of(order, self._drivers) in later_subjects for order in unplayed)

    def _subjects_after(self, file: KeptOrders) -> set[object]:
        """Only an addendum replaces a line, and no line of the first order sheet replaces one."""
        addenda = [other for other in self._files if other.is_addendum]
        first_sheets = [other for other in self._files if not other.is_addendum]
        added = _gists(other for other in addenda if other is not file)
        not_later = _gists([file, *first_sheets] if file.is_addendum else [file]) - added
        later = (order for order in self._logged if gist_of(order) not in not_later)
        return {subject_of(order, self._drivers) for order in later} - {None}

    def in_no_file(self) -> list[Order]:
        played = (file for file in self._files if self.has_played(file))
        kept = (order for file in played for order in _one_by_one(file.orders))
        return _not_among(self._logged, kept)
