"""The end of every gazette: what a player needs to check the round and the log."""

from msgspec import Struct

from events.common import DiceCommitted, DieRolled, RoundOpened
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.render import layout


class Proof(Struct):
    """A round's seal and dice, and the commitment for the next round. A dry run has no seal."""

    commit: int
    seal: str
    seed: str
    beacon: str
    # The dice that were rolled by hand, by their stream.
    table_dice: dict[str, list[int]]
    next_round: str
    commitment: str


def proof_of(play: Play) -> Proof:
    """Gathers from a round's events what a player needs to check its dice and its seal."""
    opened = play.all(RoundOpened)[0]
    committed = play.all(DiceCommitted)[-1]
    table_dice: dict[str, list[int]] = {}
    for die in play.all(DieRolled):
        if die.source == "table":
            table_dice.setdefault(die.stream, []).append(die.number)
    return Proof(
        commit=play.commit,
        seal=play.seal,
        seed=opened.seed,
        beacon=opened.beacon,
        table_dice=table_dice,
        next_round=committed.round,
        commitment=committed.commitment,
    )


def table_dice_in_words(proof: Proof, say: Wording) -> list[str]:
    """Returns a text like "Ford: 3 9 1" for each stream of dice that were rolled by hand."""
    texts = []
    for stream, faces in proof.table_dice.items():
        rolls = " ".join(str(face) for face in faces)
        texts.append(f"{say.stream(stream)}: {rolls}")
    return texts


def proof_lines(proof: Proof, say: Wording) -> list[str]:
    """Returns the last section of a text gazette, with the round's dice, seed and seal.

    A dry run has no seal, and gets only a line that says that it is a dry run.
    """
    if not proof.seal:
        return [say("gazette.proof.dry_run")]
    lines = []
    if proof.table_dice:
        lines += [
            f"  {say('gazette.proof.table_dice')}",
            *layout.fill(layout.commas(table_dice_in_words(proof, say)), "    "),
        ]
    if proof.seed:
        lines += [f"  {say('gazette.proof.seed')}", f"    {proof.seed}"]
    if proof.beacon:
        lines += layout.sentences([say("gazette.proof.beacon", beacon=proof.beacon)])
    lines += [
        f"  {say('gazette.proof.commitment', round=proof.next_round)}",
        f"    {proof.commitment}",
        f"  {say('gazette.proof.keep', commit=proof.commit)}",
        "",
        # No player's text can pass for the seal's line: this is the last line and is not indented,
        # while all that players write is indented.
        say("gazette.proof.seal", seal=proof.seal),
    ]
    return layout.section(say("gazette.proof.title"), lines)
