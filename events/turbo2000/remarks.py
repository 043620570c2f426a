"""What the rules say about a line of a sheet."""

from events.base import Outcome

Arguments = dict[str, int | str]


class Remark(Outcome, frozen=True):
    """What the rules had to say about a line. Without a team, the line is the game master's."""

    team: str | None
    line: int
    reason: str
    args: Arguments = {}


class LineRejected(Remark, frozen=True, tag="line.rejected"):
    pass


class NoticeGiven(Remark, frozen=True, tag="notice.given"):
    pass
