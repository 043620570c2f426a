"""The house rules in force, written so that they can be pasted into a [rules] table."""

from msgspec.structs import asdict

from events.base import Term
from events.codec import plain
from projections.core.report import Report
from projections.core.sentences import setting
from projections.core.wording import Wording
from projections.render import layout

_COMMENT_COLUMN = 34


def house_rules(rules: Term, open_round: str, say: Wording) -> Report:
    standard, lines = asdict(type(rules)()), []
    for name, value in asdict(rules).items():
        comment = f"#{'*' if value != standard[name] else ''} {say(f'rule.{name}')}"
        assignment = f"{name} = {setting(value)}"
        if len(assignment) < _COMMENT_COLUMN:
            lines.append(f"{assignment:<{_COMMENT_COLUMN}}{comment}")
        else:
            lines += [comment, *layout.wrap(assignment, "", "    ")]
    heading = [
        f"# {say('rule.title', round=open_round)}",
        *[f"#{say('rule.changed')}"] * bool(lines),
    ]
    return Report(layout.page(heading, lines), plain(rules))
