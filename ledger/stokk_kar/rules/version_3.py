"""What rules version 3 changes in SK16 to SK18. It also has the house rule `unwelcome_round`."""

from events.stokk_kar.outcomes import Stayed
from events.stokk_kar.terms import CAR
from ledger.stokk_kar.rules.derby import Derby
from ledger.stokk_kar.rules.movement import call_unwelcome, meet_unwelcome
from ledger.stokk_kar.rules.shooting import may_load_explosive
from ledger.stokk_kar.rules.terrain import sand_affects
from ledger.tabletop.rules import require
from projections.stokk_kar.state.model import Team


def _sand_affects_only_cars(derby: Derby, who: str) -> bool:
    return who == CAR


def _any_shooter_may_load_explosive(derby: Derby, shooter: str) -> bool:
    return True


def _call_unwelcome_in_any_round(derby: Derby, team: Team) -> None:
    require(not team.car.gone, "SK18", "has_moved", team=team.name)
    meet_unwelcome(derby, team)


def _swerve_only_if_able_to_move(derby: Derby, team: Team) -> None:
    if team.car.barred or not team.occupants:
        derby.use(team, "unwelcome", "SK18")
        derby.record(Stayed(team.name, rule="SK18"))
    else:
        meet_unwelcome.as_in_version_1(derby, team)


REPLACEMENTS = {
    **sand_affects.replaced_by(_sand_affects_only_cars),
    **may_load_explosive.replaced_by(_any_shooter_may_load_explosive),
    **call_unwelcome.replaced_by(_call_unwelcome_in_any_round),
    **meet_unwelcome.replaced_by(_swerve_only_if_able_to_move),
}
