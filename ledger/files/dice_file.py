"""Dice rolled by hand: a line for each stream, `section/1/risk/Prost: 4 3 0 9`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from events.base import Event
from events.common import DieRolled, TableDiceGiven
from events.errors import PitbookError
from events.names import near_miss, registered
from ledger.files.given import GivenFile
from ledger.files.text import one_line, plain_punctuation, read_text

_FACES = re.compile(r"[0-9]{1,3}(?:[ ,;/]+[0-9]{1,3})*")


@dataclass(frozen=True)
class DiceFile:
    name: str = ""
    events: list[TableDiceGiven] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=dict)

    def mismatches(self, events: Sequence[Event], *, only_unused: bool = False) -> list[str]:
        """Where the faces given are not exactly the rolls that the round took."""
        if not self.events:
            return []
        rolled = Counter(event.stream for event in events if type(event) is DieRolled)
        problems = []
        for stream, faces in ((given.stream, given.faces) for given in self.events):
            where = f"{self.name}, line {self.lines[stream]}"
            if not rolled[stream]:
                unlisted = rolled.keys() - self.lines.keys()
                meant = registered(stream, rolled) or near_miss(stream, unlisted)
                hint = f" Did you mean {meant}?" if meant else ""
                problems.append(f"{where}: this round never rolls {stream}.{hint}")
            elif only_unused:
                continue
            elif rolled[stream] > len(faces):
                problems.append(f"{where}: too few faces for {stream}. Roll again, and add that.")
            elif rolled[stream] < len(faces):
                problems.append(
                    f"{where}: too many faces for {stream}: it stops after {rolled[stream]}."
                )
        return problems


def read_dice_file(file: GivenFile) -> DiceFile:
    dice, problems = DiceFile(file.name), []
    for number, typed in enumerate(read_text(file).split("\n"), 1):
        line = plain_punctuation(one_line(typed.partition("#")[0]))
        if not line:
            continue
        name, _, faces = line.partition(":")
        stream, faces = re.sub(" ?/ ?", "/", name.strip()), faces.strip(" ,;/")
        if not stream or not _FACES.fullmatch(faces):
            problems.append(
                f"{file.name}, line {number}: expected a stream and its faces, as in "
                "`section/1/risk/Prost: 4 3 0 9`."
            )
        elif stream in dice.lines:
            problems.append(
                f"{file.name}, line {number}: {stream} is on line {dice.lines[stream]} too."
            )
        else:
            dice.lines[stream] = number
            dice.events.append(TableDiceGiven(stream, tuple(map(int, re.findall("[0-9]+", faces)))))
    if not dice.events and not problems:
        raise PitbookError(f"{file.name} lists no dice.").remedied_by("no_dice_file")
    if problems:
        raise PitbookError("\n".join(problems[:20]))
    return dice
