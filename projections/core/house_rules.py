"""The house rules in force, written so that they can be pasted into a [rules] table."""

from collections.abc import Collection

from msgspec.structs import asdict

from events.base import Term
from events.codec import plain
from projections.core.report import Report
from projections.core.sentences import as_toml
from projections.core.wording import Wording
from projections.render import layout

_COMMENT_COLUMN = 34


def house_rules(
    rules: Term, open_round: str, say: Wording, without: Collection[str] = ()
) -> Report:
    """Lists every house rule as a line of TOML, with its meaning in a comment.

    A star in the comment marks a rule that differs from its default. The rules named in `without`
    are left out.
    """
    defaults = asdict(type(rules)())
    lines = []
    for name, value in asdict(rules).items():
        if name in without:
            continue
        star = "" if value == defaults[name] else "*"
        comment = f"#{star} {say(f'rule.{name}')}"
        assignment = f"{name} = {as_toml(value)}"
        if len(assignment) < _COMMENT_COLUMN:
            lines.append(assignment.ljust(_COMMENT_COLUMN) + comment)
        else:
            lines += [comment, *layout.wrap(assignment, "", "    ")]
    heading = [f"# {say('rule.title', round=open_round)}"]
    if lines:
        heading.append(f"#{say('rule.changed')}")
    data = {name: value for name, value in plain(rules).items() if name not in without}
    return Report(layout.page(heading, lines), data)
