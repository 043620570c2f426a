"""`act` without a line: a prompt that completes names and asks for dice, or else a pipe."""

import sys
from collections.abc import Iterator
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory

from cli.console import warn, write
from events.errors import PitbookError, RollNeededError
from events.names import plain_key
from ledger import Report
from ledger.core.history import History
from ledger.files.text import MAX_TEXT_BYTES, decode, read_up_to
from ledger.games import game_named
from ledger.store.folder import Folder
from ledger.tabletop.game import TableGame, as_table_game
from ledger.tabletop.grammar import clean
from ledger.tabletop.session import Session, act, act_script
from projections.tabletop.state import TableState


def from_pipe(folder: Path) -> Report:
    source = "standard input"
    data = read_up_to(MAX_TEXT_BYTES, sys.stdin.buffer, source)
    return act_script(
        *as_table_game(History(Folder(folder), game_named).refresh(), "act"),
        decode(data, source),
        source,
    )


class _Words(Completer):
    def __init__(self, session: Session[TableState]) -> None:
        self._session = session

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        before, _space, begun = document.text_before_cursor.rpartition(" ")
        for word in self._session.completions(before):
            if plain_key(word).startswith(plain_key(begun)):
                yield Completion(word, -len(begun))


def prompt(folder: Path) -> None:
    game, history = as_table_game(History(Folder(folder), game_named).refresh(), "act")
    typed = list[str]()
    write([act(game, history, "show").text], None)
    warn(history.wording()("view.welcome"))
    while True:
        session = Session(game, history)
        lead = f"{session.state.open_round}> "
        # The line is erased and printed again, so that a secret order leaves no trace.
        asking: PromptSession[str] = PromptSession(
            history=InMemoryHistory(typed), completer=_Words(session), erase_when_done=True
        )
        try:
            line = clean(asking.prompt(lead))
            if line.lower() in ("quit", "exit"):
                return
            if not session.is_secret(line):
                write([f"\n{lead}{line}\n"], None)
                typed.append(line)
            write([_with_rolls(game, history, line).text], None)
        except PitbookError as error:
            warn(str(error))
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _with_rolls(game: TableGame[TableState], history: History[TableState], line: str) -> Report:
    """A face that is refused is asked for again. No face at all gives the action up."""
    faces: list[str] = []
    while True:
        try:
            lead = f"{line} =" if faces and "=" not in line else line
            return act(game, history, " ".join([lead, *faces]))
        except RollNeededError as needed:
            answer = PromptSession[str]().prompt(f"  {len(faces) + 1}. {needed.question}: ")
            if not answer.strip():
                raise
            faces.append(answer)
        except PitbookError as error:
            if not faces:
                raise
            warn(str(error))
            faces.pop()
