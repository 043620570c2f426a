"""The prompt that `act` gives when it has no line to play. It completes names and asks for dice."""

from collections.abc import Callable, Iterator
from typing import Any

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory

from cli.advice import with_advice
from cli.console import warn
from cli.output import print_text
from cli.typed_dice import typed_faces
from events.errors import PitbookError, RollNeededError
from events.names import plain_key
from ledger import Campaign, Report


class _WordCompleter(Completer):
    """Completes the word at the cursor. `words_after` gives those that can follow a text."""

    def __init__(self, words_after: Callable[[str], list[str]]) -> None:
        self._words_after = words_after

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        finished_words, _space, start_of_word = document.text_before_cursor.rpartition(" ")
        for word in self._words_after(finished_words):
            if plain_key(word).startswith(plain_key(start_of_word)):
                yield Completion(word, start_position=-len(start_of_word))


def run_prompt(campaign: Campaign) -> None:
    """Plays one typed action after another, until the user leaves."""
    earlier_lines: list[str] = []
    print_text(campaign.act("show").text)
    warn(campaign.prompt().welcome)
    while True:
        turn = campaign.prompt()
        label = f"{turn.open_round}> "
        # The line is erased and printed again, so that a secret order leaves no trace.
        session: PromptSession[str] = PromptSession(
            history=InMemoryHistory(earlier_lines),
            completer=_WordCompleter(turn.completions),
            erase_when_done=True,
        )
        try:
            line = turn.cleaned(session.prompt(label))
            if line.lower() in ("quit", "exit"):
                return
            if not turn.is_secret(line):
                print_text(f"\n{label}{line}\n")
                earlier_lines.append(line)
            print_text(_act_asking_for_dice(campaign, line).text)
        except PitbookError as error:
            warn(with_advice(error))
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _act_asking_for_dice(campaign: Campaign, line: str) -> Report:
    """Plays a typed action, and asks for the dice that the players roll by hand, by the handful.

    An answer that is refused is asked for again. An empty answer gives the action up.
    """
    try:
        return campaign.act(line)
    except RollNeededError as error:
        roll_needed = error
    rolled: list[int] = []
    tray = campaign.dice_for(line).data
    while tray["missing"]:
        answer = PromptSession[str]().prompt(_next_question(tray))
        if not answer.strip():
            raise roll_needed
        faces = typed_faces(answer)
        try:
            tray = campaign.dice_for(line, [*rolled, *faces]).data
        except PitbookError as error:
            warn(with_advice(error))
        else:
            rolled += faces
    return campaign.act(tray["line"])


def _next_question(tray: dict[str, Any]) -> str:
    """Returns the question for the first handful that lacks a die, with the faces that it has."""
    handful = next(row for row in tray["handfuls"] if len(row["rolled"]) < row["count"])
    faces_so_far = "".join(f"{face} " for face in handful["rolled"])
    return f"  {handful['question']}: {faces_so_far}"
