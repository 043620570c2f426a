"""Every sentence that can reach a gazette, in each language and rules version."""

import json
import re

from events.games import GAMES
from ledger import Campaign
from ledger.games import game_named
from projections.core.wording import catalogue
from tests.freeze import thaw, wording_used
from tests.paths import FROZEN

_AREAS = ("amend", "event", "fault", "gazette", "paper", "rule", "story", "term", "view")
# A gazette can use any of these, whether or not a frozen one does.
_ANY_OF = re.compile(r"(gazette|fault|story|view)\.")
_IN_NO_GAZETTE = re.compile(
    r"rule\.(title|changed)|view\.(help|hint|secret|import|welcome|home|matches|roll|script_refused"
    r"|no_standings|seasons?|drivers_season|chart|sponsors|grid_tied|changes|no_changes)\b"
)


def sentences(scratch):
    for game in GAMES:
        for number, version in game_named(game).versions.items():
            used = _used_by_frozen_gazettes(f"{game}-{number}", scratch)
            for key, column, text in _sentences(version.wording, used):
                yield f"{game} {number} {key} {column} {json.dumps(text, ensure_ascii=False)}"


def _sentences(wording, used):
    entries = {k: own for area in _AREAS for k, own in catalogue(wording.folders, area).items()}
    for key in _reachable(entries, used):
        if isinstance(entry := entries[key], str):
            yield key, 0, entry
            continue
        for column, lang in enumerate(wording.languages):
            yield key, column, wording(lang).template(key)


def _used_by_frozen_gazettes(name, scratch):
    used = set()
    for frozen in FROZEN.glob(f"{name}*"):
        printed = (path.name for path in frozen.glob("gazettes/*.en.txt"))
        used |= wording_used(Campaign(thaw(frozen.name, scratch / frozen.name)), printed)
    return used


def _reachable(entries, used):
    """Those that are used, their variants for other values, and the tables that they refer to."""
    found = used | {key for key in entries if _ANY_OF.match(key)}
    found = {key for key in found if not _IN_NO_GAZETTE.match(key)}
    while True:
        parents = {key.rpartition(".")[0] for key in found}
        tables = {
            own for own in parents if re.match(r"term\.|rule$", own) or f"{own}.by" in entries
        }
        tables.update(re.findall(r":@([\w.]+)", str([entries[key] for key in found])))
        more = {key for key in entries if key.rpartition(".")[0] in tables}
        if more <= found:
            return found
        found |= more
