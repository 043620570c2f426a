"""What people say has happened. An action without a `car` is about the one whose turn it is."""

from typing import Literal

from events.formula_de.terms import NPC, Check, Part, Placing, Tyres
from events.tabletop import Action, Afterthought


class Join(Action, frozen=True, tag="act.join"):
    name: str
    xp: int = 0


class Rename(Action, frozen=True, tag="act.rename"):
    driver: str
    name: str


class CorrectXp(Action, frozen=True, tag="act.xp"):
    driver: str
    amount: int
    reason: str


class Cancel(Action, frozen=True, tag="act.cancel"):
    race: int | None = None


class RollOffer(Action, frozen=True, tag="act.offer"):
    driver: str


class MakeDeal(Action, frozen=True, tag="act.deal"):
    driver: str
    sponsor: str
    races: int


class LateReport(Afterthought, frozen=True):
    car: str
    report: str


class Leave(Action, frozen=True, tag="act.leave"):
    driver: str


class Rank(Action, frozen=True, tag="act.rank"):
    driver: str
    rank: int


class RaceReported(Action, frozen=True, tag="act.import"):
    """A race's rows in a spreadsheet. Its XP and sponsors are `settled` if it was taken over."""

    season: int
    race: int
    npcs: int
    placings: tuple[Placing, ...]
    circuit: str = ""
    date: str = ""
    settled: bool = False


class EnterResult(Action, frozen=True, tag="act.result"):
    """A whole race as one line: the `cars` that finished and those that are `out`, each in order.

    Those that are out share one place if they are `tied`. Each `driver` has spent his `xp`.
    """

    cars: tuple[str, ...] = ()
    out: tuple[str, ...] = ()
    tied: bool = False
    driver: tuple[str, ...] = ()
    xp: tuple[int, ...] = ()
    circuit: str = ""

    @property
    def starters(self) -> list[str]:
        """The drivers who started, without the NPCs."""
        return [car for car in (*self.cars, *self.out) if car != NPC]

    @property
    def xp_spent(self) -> dict[str, int]:
        return dict(zip(self.driver, self.xp, strict=False))


class Sign(Action, frozen=True, tag="act.sign"):
    driver: str
    sponsor: str
    races: int


class Swap(Action, frozen=True, tag="act.swap"):
    driver: str
    sponsor: str


class CloseSeason(Action, frozen=True, tag="act.close"):
    pass


class LineUp(Action, frozen=True, tag="act.race"):
    """These drivers line up for a race. `deals` is not typed: it has their sponsors just then."""

    drivers: tuple[str, ...]
    deals: dict[str, tuple[str, ...]] = {}


class Build(Action, frozen=True, tag="act.build"):
    car: str
    tyres: int
    brakes: int
    gearbox: int
    body: int
    engine: int
    suspension: int


class RollWeather(Action, frozen=True, tag="act.weather"):
    rain: tuple[int, ...]
    sun: tuple[int, ...]
    circuit: str = ""


class ChooseTyres(Action, frozen=True, tag="act.tyres"):
    car: str
    sort: Tyres


class Drive(Action, frozen=True, tag="act.gear"):
    car: str
    gear: int


class DriveNpc(Action, frozen=True, tag="act.npc"):
    car: str = ""
    distance: int | None = None


class Redline(Action, frozen=True, tag="act.red"):
    pass


class UseSoftTyres(Action, frozen=True, tag="act.soft"):
    pass


class Skid(Action, frozen=True, tag="act.skid"):
    pass


class Slipstream(Action, frozen=True, tag="act.slip"):
    other: str
    corner: bool = False


class Brake(Action, frozen=True, tag="act.brake"):
    spaces: int


class BeBlocked(Action, frozen=True, tag="act.block"):
    spaces: int


class Overshoot(Action, frozen=True, tag="act.over"):
    spaces: int
    stops: int = 1


class Touch(Action, frozen=True, tag="act.hit"):
    other: str
    stops: tuple[int, ...] = ()


class CrossDebris(Action, frozen=True, tag="act.debris"):
    pass


class EnterLane(Action, frozen=True, tag="act.lane"):
    pass


class RejoinTrack(Action, frozen=True, tag="act.track"):
    car: str = ""


class ReachPit(Action, frozen=True, tag="act.pit"):
    distance: int


class Buy(Action, frozen=True, tag="act.buy"):
    part: Part
    sort: Tyres | None = None


class LeavePit(Action, frozen=True, tag="act.out"):
    pass


class Fix(Action, frozen=True, tag="act.fix"):
    car: str


class Wait(Action, frozen=True, tag="act.wait"):
    car: str


RollSort = Literal["start", "gear", "repair", Check]


class Reroll(Action, frozen=True, tag="act.reroll"):
    car: str = ""
    roll: RollSort | None = None


class Redo(Action, frozen=True, tag="act.redo"):
    pass


class CrossLine(Action, frozen=True, tag="act.lap"):
    car: str = ""


class Finish(Action, frozen=True, tag="act.finish"):
    car: str = ""


class Retire(Action, frozen=True, tag="act.retire"):
    car: str


class EndRound(Action, frozen=True, tag="act.next"):
    pass


class EndRace(Action, frozen=True, tag="act.end"):
    cars: tuple[str, ...] = ()
