"""Compares kept files with an order sheet that was put together from several (T48)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from events.turbo2000.orders import Order, PressOrder, UnreadableOrder
from ledger.turbo2000.audit.gists import gist_of, not_among
from ledger.turbo2000.desk.addenda import subject_of
from ledger.turbo2000.rules.referee import DriverDirectory


class KeptOrders(NamedTuple):
    """The orders on the order sheet of one kept file."""

    orders: Sequence[Order]
    is_addendum: bool


class CombinedOrderSheet:
    """A logged order sheet that addenda have added to, and the kept files to compare it with."""

    def __init__(
        self, logged: Sequence[Order], files: Sequence[KeptOrders], drivers: DriverDirectory
    ) -> None:
        self._logged = _single_orders(logged)
        self._files = files
        self._drivers = drivers

    def has_played(self, file: KeptOrders) -> bool:
        """Tells whether each of a file's orders was played, or was replaced by a later order.

        An order replaces an earlier one that is about the same thing: see `subject_of`.
        """
        unplayed = not_among(_single_orders(file.orders), self._logged)
        later_subjects = self._subjects_after(file)
        return all(subject_of(order, self._drivers) in later_subjects for order in unplayed)

    def _subjects_after(self, file: KeptOrders) -> set[object]:
        """Returns what those logged orders are about that may have been sent after this file.

        That is every logged order, except those in the file itself and, if the file is an addendum,
        those on the first order sheet. But an order that another addendum has may always be later.
        """
        gists_not_later = _gists_in([file])
        if file.is_addendum:
            gists_not_later |= _gists_in(kept for kept in self._files if not kept.is_addendum)
        gists_not_later -= _gists_in(
            kept for kept in self._files if kept.is_addendum and kept is not file
        )
        later_orders = [order for order in self._logged if gist_of(order) not in gists_not_later]
        return {subject_of(order, self._drivers) for order in later_orders} - {None}

    def orders_in_no_file(self) -> list[Order]:
        """Returns the logged orders that stand in none of the files that were played."""
        sent_orders = []
        for file in self._files:
            if self.has_played(file):
                sent_orders += _single_orders(file.orders)
        return not_among(self._logged, sent_orders)


def _single_orders(orders: Sequence[Order]) -> list[Order]:
    """Splits the press into its paragraphs, and leaves out faulty lines, which have no effect."""
    single_orders: list[Order] = []
    for order in orders:
        if isinstance(order, PressOrder):
            single_orders += [replace(order, message=text) for text in order.message.split("\n")]
        elif not isinstance(order, UnreadableOrder):
            single_orders.append(order)
    return single_orders


def _gists_in(files: Iterable[KeptOrders]) -> set[str]:
    return {gist_of(order) for file in files for order in file.orders}
