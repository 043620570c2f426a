"""What a reader needs to check a gazette, and a whole site."""

from projections.core.proof import Proof, table_dice_in_words
from projections.core.wording import Wording
from projections.render.document import Prose, Section, Span, Widget, facts, section, text


def proof_section(proof: Proof, say: Wording) -> Section | None:
    """Returns the last section of a gazette's page, with the round's dice, seed and seal."""
    table_dice = ", ".join(table_dice_in_words(proof, say))
    return section(
        say("gazette.proof.title"),
        facts(
            _fact(say("label.table_dice"), table_dice),
            _fact(say("label.seed"), proof.seed),
            _fact(say("label.beacon"), proof.beacon),
            _fact(say("label.commitment", round=proof.next_round), proof.commitment),
        ),
        Prose(text(say("gazette.proof.keep", commit=proof.commit)), "note"),
        Prose(text(say("gazette.proof.seal", seal=proof.seal)), "code"),
    )


def _fact(label: str, value: str) -> tuple[str, Span | None]:
    """Returns a label with its value set as code. An empty value is None, which `facts` skips."""
    span = Span(value, style="code") if value else None
    return label, span


def check_it_yourself(seal: str, say: Wording) -> Section | None:
    """Returns the section of a site that offers the log, and says how to audit it."""
    commands = f"python -m zipfile -e log.zip campaign\npitbook -C campaign verify --against {seal}"
    return section(
        say("paper.check_it"),
        Widget("tools/invitation.html", {}),
        Prose(text(say("paper.check_how"), " ", Span("log.zip", "log.zip", style="strong"))),
        Prose(text(commands), "code"),
        Prose(text(say("paper.check_note")), "note"),
    )
