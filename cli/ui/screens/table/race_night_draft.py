"""What has been tapped for the next race. It stands in the screen's address until it is stored."""

from dataclasses import dataclass, field
from typing import Any, Self

from werkzeug.datastructures import MultiDict

STEPS = ("grid", "result", "table")
# The field with a driver's XP is named by this and his name. No name has a colon.
SPENT = "spent:"
# What stands for an NPC in the orders that `Campaign.race_night` takes.
NPC = "npc"
_MOST_DIGITS = 4


@dataclass
class Draft:
    race: str = ""
    step: str = ""
    # Of two drafts for one race, the browser keeps the one with more taps.
    taps: int = 0
    came: list[str] = field(default_factory=list)
    finished: list[str] = field(default_factory=list)
    out: list[str] = field(default_factory=list)
    tied: bool = False
    spent: dict[str, int] = field(default_factory=dict)
    circuit: str = ""

    @classmethod
    def from_address(cls, arguments: MultiDict[str, str]) -> Self:
        """Returns the draft in an address, after the tap that the address names, if any."""
        step = arguments.get("step", "")
        draft = cls(
            race=arguments.get("race", ""),
            step=step if step in STEPS else "",
            taps=_number(arguments.get("taps", "")),
            came=arguments.getlist("came"),
            finished=arguments.getlist("finished"),
            out=arguments.getlist("out"),
            tied="tied" in arguments,
            spent={
                name.removeprefix(SPENT): _number(xp)
                for name, xp in arguments.items()
                if name.startswith(SPENT)
            },
            circuit=" ".join(arguments.get("circuit", "").split()),
        )
        if "tap" in arguments:
            draft.tap(arguments["tap"])
        return draft

    def tap(self, button: str) -> None:
        """Does what a button stands for, such as "came:Kari". A second tap takes it back."""
        self.taps += 1
        kind, _, name = button.partition(":")
        if kind == "step" and name in STEPS:
            self.step = name
        elif kind == "came" and name in self.came:
            self.came.remove(name)
            self._unplace(name)
        elif kind == "came":
            self.came.append(name)
        elif kind == "all":
            self.came = name.split(":")
        elif kind == "finished":
            self._place(name, self.finished)
        elif kind == "out":
            self._place(name, self.out)
        elif kind == "tied":
            self.tied = not self.tied
        elif kind == "no_npc":
            self._take_back_the_last_npc()
        elif kind == "again":
            self.finished = []
            self.out = []

    def _place(self, car: str, order: list[str]) -> None:
        is_second_tap = car != NPC and car in order
        if car != NPC:
            self._unplace(car)
        if not is_second_tap:
            order.append(car)

    def _unplace(self, driver: str) -> None:
        for order in (self.finished, self.out):
            if driver in order:
                order.remove(driver)

    def _take_back_the_last_npc(self) -> None:
        order = self.out if NPC in self.out else self.finished
        indexes = [index for index, car in enumerate(order) if car == NPC]
        if indexes:
            del order[indexes[-1]]

    def as_arguments(self) -> list[tuple[str, Any]]:
        """Returns the arguments of the address that has this draft."""
        arguments = [
            ("race", self.race),
            ("step", self.step),
            ("taps", self.taps),
            *(("came", name) for name in self.came),
            *(("finished", car) for car in self.finished),
            *(("out", car) for car in self.out),
            ("tied", "yes" if self.tied else ""),
            *((SPENT + name, xp) for name, xp in self.spent.items()),
            ("circuit", self.circuit),
        ]
        return [(name, value) for name, value in arguments if value]


def _number(text: str) -> int:
    """Returns the whole number in a text, or 0 if it has none."""
    is_a_number = text.isascii() and text.isdigit() and len(text) <= _MOST_DIGITS
    return int(text) if is_a_number else 0
