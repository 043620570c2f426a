"""The desk's answer to a retraction."""

from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout


def retracted(
    team: str, round_label: str, driver: str | None, last: bool, left: str | None, say: Wording
) -> Report:
    """`left` is the hash of what still stands, which the player will want."""
    what = "last" if last else "entry" if driver else "sheets"
    lines = layout.wrap(say(f"desk.retracted.{what}", team=team, round=round_label, driver=driver))
    if left:
        lines += [say("desk.retracted.rest"), f"  {left}"]
    data = {"team": team, "round": round_label, "driver": driver, "hash": left}
    return Report(layout.page(lines), data)
