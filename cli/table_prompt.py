"""`act` without a line: a prompt that completes names and asks for dice."""

from collections.abc import Callable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory

from cli.advice import with_advice
from cli.console import warn, write
from events.errors import PitbookError, RollNeededError
from events.names import plain_key
from ledger import Campaign, Report


class _Words(Completer):
    def __init__(self, completions: Callable[[str], list[str]]) -> None:
        self._completions = completions

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        before, _space, begun = document.text_before_cursor.rpartition(" ")
        for word in self._completions(before):
            if plain_key(word).startswith(plain_key(begun)):
                yield Completion(word, -len(begun))


def prompt(book: Campaign) -> None:
    typed: list[str] = []
    write([book.act("show").text], None)
    warn(book.prompt().welcome)
    while True:
        turn = book.prompt()
        lead = f"{turn.open_round}> "
        # The line is erased and printed again, so that a secret order leaves no trace.
        asking: PromptSession[str] = PromptSession(
            history=InMemoryHistory(typed), completer=_Words(turn.completions), erase_when_done=True
        )
        try:
            line = turn.cleaned(asking.prompt(lead))
            if line.lower() in ("quit", "exit"):
                return
            if not turn.is_secret(line):
                write([f"\n{lead}{line}\n"], None)
                typed.append(line)
            write([_with_rolls(book, line).text], None)
        except PitbookError as error:
            warn(with_advice(error))
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _with_rolls(book: Campaign, line: str) -> Report:
    """A face that is refused is asked for again. No face at all gives the action up."""
    faces: list[str] = []
    while True:
        try:
            lead = f"{line} =" if faces and "=" not in line else line
            return book.act(" ".join([lead, *faces]))
        except RollNeededError as needed:
            answer = PromptSession[str]().prompt(f"  {len(faces) + 1}. {needed.question}: ")
            if not answer.strip():
                raise
            faces.append(answer)
        except PitbookError as error:
            if not faces:
                raise
            warn(with_advice(error))
            faces.pop()
