"""Marks what has changed in a ranking since the round before."""

from collections.abc import Sequence

from projections.core.ranking import Ranked
from projections.core.slugs import slug
from projections.core.wording import Wording
from projections.render.document import Span, TableBlock, Text

# Every ranking's table starts with the rank, the name and the score.
_NAME_COLUMN = 1
_SCORE_COLUMN = 2
# A gain in a table is filled up to the length of " +10", so that the scores stay in line.
_GAIN_LETTERS = 4


class Changes:
    """Compares rows with the ranking `before`, which is empty if there is no round before."""

    def __init__(self, before: Sequence[Ranked], say: Wording) -> None:
        self._before = {row.name: row for row in before}
        self._say = say
        # If all shared the first rank, as they do before the first points, nobody had one to lose.
        self._was_all_tied = len(before) > 1 and all(row.rank == 1 for row in before)

    def places(self, row: Ranked) -> Text:
        """Shows how many places a row has moved up or down, or that it is new."""
        if not self._before:
            return []
        if row.name not in self._before:
            return [Span(f" {self._say('stepper.new')}", style="change")]
        risen = self._before[row.name].rank - row.rank
        if risen == 0 or self._was_all_tied:
            return []
        places = abs(risen)
        if risen > 0:
            words = self._say("stepper.up", places=places)
            return [Span(f" {places}", style="up"), Span(f" {words}", style="spoken")]
        words = self._say("stepper.down", places=places)
        return [Span(f" {places}", style="down"), Span(f" {words}", style="spoken")]

    def score(self, row: Ranked) -> Span | None:
        """Shows what a row has added to its score. One that is new has added all of it."""
        if not self._before:
            return None
        score_before = self._before[row.name].score if row.name in self._before else 0
        return gain(row.score - score_before, self._say)

    def mark(self, table: TableBlock, ranking: Sequence[Ranked], name: str) -> None:
        """Adds the changes to the table that shows `ranking`.

        Each row gets an id that starts with `name`, by which the script follows it as it moves.
        """
        table.anchors = [f"{name}-{slug(row.name)}" for row in ranking]
        for cells, row in zip(table.rows, ranking, strict=True):
            cells[_NAME_COLUMN] += self.places(row)
            gained = self.score(row)
            digits = gained.text if gained else " "
            filled_up = digits.ljust(_GAIN_LETTERS, "\N{FIGURE SPACE}")
            cells[_SCORE_COLUMN].append(Span(filled_up, style="change"))


def gain(amount: int, say: Wording) -> Span | None:
    """Shows a gain or a loss with its sign, or returns None for 0."""
    if amount == 0:
        return None
    digits = say.number(amount, signed=True).replace("-", "\N{MINUS SIGN}")
    return Span(f" {digits}", style="change")


def leaders_in_words(ranking: Sequence[Ranked], say: Wording) -> str:
    """Says who leads a ranking, and with how many points. It is empty if nobody is ranked."""
    if not ranking:
        return ""
    leaders = [row.name for row in ranking if row.rank == ranking[0].rank]
    if len(leaders) == 1:
        return say("stepper.leader", name=leaders[0], points=ranking[0].score)
    return say("stepper.leaders", count=len(leaders), points=ranking[0].score)
