"""Dice rolled by hand: a line for each stream, `section/1/risk/Prost: 4 3 0 9`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from events.base import Event
from events.common import DieRolled, TableDiceGiven
from events.errors import FileFault
from events.names import near_miss, registered
from ledger.files.faults import FaultyFileError, Place, fault_at
from ledger.files.given import GivenFile
from ledger.files.text import one_line, plain_punctuation, read_text
from projections.hosting.wording import ENGLISH

_FACES = re.compile(r"[0-9]{1,3}(?:[ ,;/]+[0-9]{1,3})*")


@dataclass(frozen=True)
class DiceFile:
    name: str = ""
    events: list[TableDiceGiven] = field(default_factory=list)
    # The line on which each stream stands.
    lines: dict[str, int] = field(default_factory=dict)

    def mismatches(self, events: Sequence[Event], *, only_unused: bool = False) -> list[FileFault]:
        """Returns a fault for each line of the file that does not fit the rolls in `events`.

        A line does not fit if its stream was never rolled, or if it has more or fewer faces than
        there were rolls. With `only_unused`, the number of faces is not checked.
        """
        if not self.events:
            return []
        roll_counts = Counter(event.stream for event in events if type(event) is DieRolled)
        faults = []
        for given in self.events:
            stream = given.stream
            place = Place(self.name, self.lines[stream])
            if not roll_counts[stream]:
                streams_not_in_file = roll_counts.keys() - self.lines.keys()
                meant = registered(stream, roll_counts) or near_miss(stream, streams_not_in_file)
                faults.append(_fault(place, "never_rolled", stream=stream, meant=meant))
            elif only_unused:
                continue
            elif roll_counts[stream] > len(given.faces):
                faults.append(_fault(place, "too_few", stream=stream))
            elif roll_counts[stream] < len(given.faces):
                faults.append(_fault(place, "too_many", stream=stream, rolls=roll_counts[stream]))
        return faults


def read_dice_file(file: GivenFile) -> DiceFile:
    """Reads lines like `section/1/risk/Prost: 4 3 0 9`, or raises all the file's faults."""
    dice = DiceFile(file.name)
    faults = []
    for number, typed in enumerate(read_text(file).split("\n"), 1):
        line = plain_punctuation(one_line(typed.partition("#")[0]))
        if not line:
            continue
        place = Place(file.name, number)
        stream, _, faces = line.partition(":")
        stream = re.sub(" ?/ ?", "/", stream.strip())
        faces = faces.strip(" ,;/")
        if not stream or not _FACES.fullmatch(faces):
            faults.append(_fault(place, "unreadable"))
        elif stream in dice.lines:
            faults.append(_fault(place, "twice", stream=stream, line=dice.lines[stream]))
        else:
            dice.lines[stream] = number
            numbers = tuple(int(face) for face in re.findall("[0-9]+", faces))
            dice.events.append(TableDiceGiven(stream, numbers))
    if faults:
        raise FaultyFileError(faults, ENGLISH)
    if not dice.events:
        no_dice = _fault(Place(file.name), "empty")
        raise FaultyFileError([no_dice], ENGLISH).remedied_by("no_dice_file")
    return dice


def _fault(place: Place, reason: str, **details: object) -> FileFault:
    return fault_at(place, ENGLISH, f"dice.{reason}", **details)
