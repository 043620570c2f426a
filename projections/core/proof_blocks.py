"""What a reader needs to check a gazette, and a whole site."""

from projections.core.proof import Proof
from projections.core.wording import Wording
from projections.render.document import Prose, Section, Span, Widget, facts, section, text


def proof_section(proof: Proof, say: Wording) -> Section | None:
    def row(key: str, value: str, **fields: object) -> tuple[str, Span | None]:
        label = say(f"gazette.proof.{key}", **fields).rstrip(": ")
        return label, Span(value, style="code") if value else None

    rolls = ", ".join(
        f"{say.stream(name)}: {' '.join(map(str, faces))}"
        for name, faces in proof.table_dice.items()
    )
    return section(
        say("gazette.proof.title"),
        facts(
            row("table_dice", rolls),
            row("seed", proof.seed),
            row("beacon", proof.beacon, beacon=""),
            row("commitment", proof.commitment, round=proof.next_round),
        ),
        Prose(text(say("gazette.proof.keep", commit=proof.commit)), "note"),
        Prose(text(say("gazette.proof.seal", seal=proof.seal)), "code"),
    )


def check_it_yourself(seal: str, say: Wording) -> Section | None:
    commands = f"python -m zipfile -e log.zip campaign\npitbook -C campaign verify --against {seal}"
    return section(
        say("paper.check_it"),
        Widget("tools/invitation.html", {}),
        Prose(text(say("paper.check_how"), " ", Span("log.zip", "log.zip", style="strong"))),
        Prose(text(commands), "code"),
        Prose(text(say("paper.check_note")), "note"),
    )
