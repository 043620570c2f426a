"""The game master's sheet as a form: each key is explained, and has an example in a comment.

An explanation begins with ##, and an example with a single #. The form is thus a valid sheet as
it is printed, and also when the single # is removed.
"""

import textwrap
import tomllib
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from events.turbo2000.terms import split_round
from ledger.files.toml_keys import KeyDescription, describe_keys
from ledger.turbo2000.setup.master_keys import MasterSheet
from projections.core.sentences import as_toml
from projections.core.wording import Wording
from projections.hosting.wording.files import file_wording
from projections.turbo2000.state import State
from projections.turbo2000.wording import TurboWording

EXAMPLES = Path(__file__).with_name("master_examples.toml")
_WIDTH = 100


def master_form(state: State) -> str:
    """Returns a blank game master's sheet for the open round, in the campaign's language.

    It is TOML in which each key is explained, and has an example in a comment.
    """
    say = file_wording(TurboWording, state.lang)
    heading = say(
        "master_form.heading",
        round=state.open_round,
        next_round=_next_round(state),
        waiting_file=f"private/master/{state.open_round.replace('/', '-')}.toml",
    )
    lines = [*_explanation(heading), *_explanation(say("master_form.how_to_fill_in"))]
    keys = describe_keys(MasterSheet, say)
    examples = tomllib.loads(EXAMPLES.read_text(encoding="utf-8"))
    for key, example in _with_examples(keys, examples):
        lines.append("")
        if key.type == "table":
            lines += _table_lines(key, example, key.name, say)
        else:
            lines += _key_lines(key, example, say)
    return "\n".join(lines) + "\n"


def _next_round(state: State) -> str:
    year, race = split_round(state.open_round)
    if race >= state.rules.rounds_per_year:
        return f"{year + 1}/1"
    return f"{year}/{race + 1}"


def _with_examples(
    keys: list[KeyDescription], examples: dict[str, Any]
) -> list[tuple[KeyDescription, Any]]:
    """Pairs each key that has an example with that example, in the order of the examples."""
    keys_by_name = {key.name: key for key in keys}
    return [(keys_by_name[name], example) for name, example in examples.items()]


def _table_lines(
    table: KeyDescription, example: Any, dotted_name: str, say: Wording
) -> Iterator[str]:
    """Yields a table's explanation, its header, and the lines of its keys."""
    yield from _explanation(f"{table.title}: {table.description}")
    if table.repeats:
        yield f"# [[{dotted_name}]]"
        # The example of a [[table]] is a list that holds one table.
        [example] = example
    else:
        yield f"# [{dotted_name}]"
    for key, key_example in _with_examples(table.keys or [], example):
        if key.type == "table" and key.repeats:
            yield ""
            yield from _table_lines(key, key_example, f"{dotted_name}.{key.name}", say)
        else:
            yield from _key_lines(key, key_example, say)


def _key_lines(key: KeyDescription, example: Any, say: Wording) -> Iterator[str]:
    """Yields a key's explanation, and the line that sets it to the example."""
    yield from _explanation(f"{key.title}: {key.description}")
    # An example like "@race" names a sentence of the wording, so that it can be translated.
    if isinstance(example, str) and example.startswith("@"):
        example = say(f"master_form.example.{example.removeprefix('@')}")
    if key.type == "paragraphs":
        yield from (f'# {key.name} = """', f"# {example}", '# """')
    elif isinstance(example, date):
        yield f"# {key.name} = {example.isoformat()}"
    else:
        yield f"# {key.name} = {as_toml(example)}"


def _explanation(text: str) -> Iterator[str]:
    """Yields the text as comment lines that begin with ##."""
    for paragraph in text.split("\n"):
        yield from textwrap.wrap(
            paragraph, _WIDTH, initial_indent="## ", subsequent_indent="## ", break_on_hyphens=False
        )
