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
        """Returns the fields of an event's sentence that need Turbo 2000's own words."""
        if isinstance(event, MoneyPaid):
            return {
                "payer": self._account_name(event.payer),
                "payee": self._account_name(event.payee),
            }
        if isinstance(event, Remark):
            return {"remark": remark_in_words(event, self)}
        if isinstance(event, RaceMended | CalendarChanged):
            races = [event.race] if isinstance(event, RaceMended) else event.races
            return {"races": " | ".join(race_in_words(race, self) for race in races)}
        if isinstance(event, LotDrawn):
            return self._lot_fields(event)
        return super().fields_in_words(event)

    def _lot_fields(self, lot: LotDrawn) -> dict[str, object]:
        """Words what tie a lot was drawn to break, and what each candidate rolled."""
        # A lot has a name like "lot/grid" or "lot/contract/Prost/2".
        _, purpose, *details = lot.lot.split("/")
        # The templates call the first two details `a` and `b`. A missing one is "".
        a, b = [*details, "", ""][:2]
        tickets = []
        for candidate, ticket in zip(lot.candidates, lot.tickets, strict=True):
            rolls = self("explain.lot.then").join(ticket.split(" "))
            tickets.append(f"{candidate} ({rolls})")
        return {"prize": self(f"explain.lot.{purpose}", a=a, b=b), "tickets": tickets}

    def _account_name(self, account: str) -> str:
        """Returns the team that holds an account, or else the word for that account."""
        return account_holder(account) or self(f"account.{account}")


def money_in_words(amount: int, say: Wording) -> str:
    return say("term.money", amount=amount)


def remark_in_words(remark: Remark, say: Wording) -> str:
    return say(f"fault.{remark.reason}", **remark.args)
