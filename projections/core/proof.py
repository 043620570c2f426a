"""The end of every gazette: what a player needs to check the round and the log."""

from msgspec import Struct

from events.common import DiceCommitted, DieRolled, RoundOpened
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.render import layout


class Proof(Struct):
    """Without a seal, the round was a dry run."""

    commit: int
    seal: str
    seed: str
    beacon: str
    table_dice: dict[str, list[int]]
    next_round: str
    commitment: str


def proof_of(play: Play) -> Proof:
    opened, committed = play.all(RoundOpened)[0], play.all(DiceCommitted)[-1]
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


def proof_lines(proof: Proof, say: Wording) -> list[str]:
    if not proof.seal:
        return [say("gazette.proof.dry_run")]
    lines = []
    if proof.table_dice:
        rolls = [
            f"{say.stream(name)}: {' '.join(map(str, faces))}"
            for name, faces in proof.table_dice.items()
        ]
        lines += [
            f"  {say('gazette.proof.table_dice')}",
            *layout.fill(layout.commas(rolls), "    "),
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
        # The last line, and not indented as all users' text is: nobody can imitate it.
        say("gazette.proof.seal", seal=proof.seal),
    ]
    return layout.section(say("gazette.proof.title"), lines)
