"""The words of Turbo 2000."""

from pathlib import Path

from events.base import Event
from events.turbo2000.lots import LotDrawn
from events.turbo2000.money import MoneyPaid, account_holder
from events.turbo2000.notices import CalendarChanged, RaceMended
from events.turbo2000.remarks import Remark
from projections.core.wording import Wording
from projections.hosting.wording import HostWording
from projections.turbo2000.wording.races import race_in_words


class TurboWording(Wording):
    folders = (*HostWording.folders, Path(__file__).parent)
    units = {"dm": "term.money"}

    def fields_in_words(self, event: Event) -> dict[str, object]:
        if isinstance(event, MoneyPaid):
            return {"payer": self._account(event.payer), "payee": self._account(event.payee)}
        if isinstance(event, Remark):
            return {"remark": remark_in_words(event, self)}
        if isinstance(event, RaceMended | CalendarChanged):
            races = [event.race] if isinstance(event, RaceMended) else event.races
            return {"races": " | ".join(race_in_words(own, self) for own in races)}
        if isinstance(event, LotDrawn):
            return self._lot(event)
        return super().fields_in_words(event)

    def _lot(self, lot: LotDrawn) -> dict[str, object]:
        _, sort, a, b, *_ = *lot.lot.split("/"), "", ""
        rolls = (ticket.replace(" ", self("explain.lot.then")) for ticket in lot.tickets)
        tickets = [f"{name} ({own})" for name, own in zip(lot.candidates, rolls, strict=True)]
        return {"prize": self(f"explain.lot.{sort}", a=a, b=b), "tickets": tickets}

    def _account(self, account: str) -> str:
        return account_holder(account) or self(f"account.{account}")


def money_in_words(amount: int, say: Wording) -> str:
    return say("term.money", amount=amount)


def remark_in_words(remark: Remark, say: Wording) -> str:
    return say(f"fault.{remark.reason}", **remark.args)
