"""The operations `controls` and `line_for`."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic

from events.errors import PitbookError
from events.tabletop import Abandon, Afterthought
from ledger.core.history import History
from ledger.tabletop.controls.inputs import Input, defaults_of, inputs_of, label_of_verb
from ledger.tabletop.controls.lines import LineWriter
from ledger.tabletop.controls.looking_back import last_story, what_undo_takes_back
from ledger.tabletop.controls.possibilities import Possibilities, PossibilityFinder, Values
from ledger.tabletop.game import TableGame
from ledger.tabletop.help import possible_verbs
from ledger.tabletop.session import Session
from ledger.tabletop.trials import Trials
from ledger.tabletop.usage import Verb
from projections.tabletop.state import T

# A verb with more legal actions than this has only its form.
_MOST_TAPS = 60
_MOST_FIELDS_OF_A_TAP = 3


class Controls(Generic[T]):
    """The controls of a table game as it stands now."""

    def __init__(self, game: TableGame[T], history: History[T], session: Session[T]) -> None:
        self._game = game
        self._history = history
        self._session = session
        self._say = session.say
        self._state = session.state
        self._names = session.grammar.names(session.state)
        self._outlook = game.outlook(session.state, session.say)

    def line_for(self, word: str, values: Mapping[str, Any]) -> str:
        verb = self._session.grammar.verbs.get(word)
        if verb is None:
            raise self._say.refusal("control.fault.no_such_verb", word=word)
        return self._writer_of(verb).line_for(values)

    def data(self) -> dict[str, Any]:
        """Returns whose turn it is, a control for each possible verb, and what has just been."""
        outlook = self._outlook
        finder = PossibilityFinder(Trials(self._game, self._state, self._history.open_version()))
        controls = []
        for verb in sorted(possible_verbs(self._session.version, self._state), key=self._place_of):
            inputs = inputs_of(verb, self._names, outlook)
            if any(asked.choices == [] and not asked.optional for asked in inputs):
                continue
            if not self._can_try(verb):
                controls.append(self._control(verb, inputs, Possibilities({})))
            elif possibilities := finder.possibilities(verb, inputs):
                controls.append(self._control(verb, inputs, possibilities))
        missing_orders = self._session.missing_orders()
        prompt = self._say("view.secret.missing", names=missing_orders) if missing_orders else ""
        return {
            "match": self._state.match,
            "playing": self._state.playing,
            "prompt": prompt if prompt else outlook.prompt,
            "on_turn": missing_orders if missing_orders else list(outlook.on_turn),
            "usual_title": outlook.usual_title,
            "controls": controls,
            "last": last_story(self._history, self._session.grammar, self._say, outlook),
            "undo": what_undo_takes_back(self._history, self._session, outlook),
        }

    def _place_of(self, verb: Verb) -> int:
        first_verbs = [*self._outlook.main, *self._outlook.usual]
        return first_verbs.index(verb.word) if verb.word in first_verbs else len(first_verbs)

    def _can_try(self, verb: Verb) -> bool:
        if verb.word in self._outlook.untried or issubclass(verb.action, Afterthought):
            return False
        return not self._session.version.rulebook.is_secret(verb.action)

    def _writer_of(self, verb: Verb) -> LineWriter[T]:
        inputs = inputs_of(verb, self._names, self._outlook)
        return LineWriter(verb, inputs, self._session.grammar, self._state, self._say)

    def _control(self, verb: Verb, inputs: list[Input], found: Possibilities) -> dict[str, Any]:
        is_grave = verb.action is Abandon or verb.word in self._outlook.grave
        fields = []
        for asked in inputs:
            choices = found.choices.get(asked.field, asked.choices)
            # An optional field is left out if the rules take none of its choices.
            if choices is None or choices:
                fields.append(self._field(verb, asked, choices))
        return {
            "verb": verb.word,
            "label": label_of_verb(verb, self._say),
            "note": self._outlook.notes.get(verb.word, ""),
            "meaning": self._meaning_of(verb),
            "rule": verb.rule,
            "rank": self._rank_of(verb),
            "grave": is_grave,
            "secret": self._session.version.rulebook.is_secret(verb.action),
            "fields": fields,
            "taps": [] if is_grave else self._taps(verb, inputs, found.completions),
        }

    def _meaning_of(self, verb: Verb) -> str:
        """Returns what a verb does. Its help serves, unless that speaks of words to be typed."""
        key = f"control.meaning.{verb.word}"
        return self._say(key if self._say.templates(key) else verb.help_key)

    def _rank_of(self, verb: Verb) -> str:
        if verb.word in self._outlook.main:
            return "main"
        return "usual" if verb.word in self._outlook.usual else "rare"

    def _field(self, verb: Verb, asked: Input, choices: Sequence[Any] | None) -> dict[str, Any]:
        hint = asked.hint
        defaults = defaults_of(verb)
        listed = choices if choices and asked.kind == "choice" else []
        preset = hint.preset
        if preset is None and defaults.get(asked.field) in listed:
            preset = defaults[asked.field]
        if preset is None and len(listed) == 1 and not asked.optional:
            preset = listed[0]
        return {
            "name": asked.field,
            "kind": asked.kind,
            "label": asked.label(verb, self._say),
            "optional": asked.optional,
            "many": asked.many,
            "choices": [self._choice(asked, value) for value in listed],
            "suggestions": list(hint.suggestions),
            "preset": preset,
            "least": hint.least,
            "most": hint.most,
        }

    def _choice(self, asked: Input, value: Any) -> dict[str, Any]:
        label = asked.label_of(value, self._say)
        return {"value": value, "label": label, "note": asked.hint.notes.get(value, "")}

    def _taps(
        self, verb: Verb, inputs: list[Input], completions: Sequence[Values]
    ) -> list[dict[str, Any]]:
        """Returns a button for each action. Its label is its last value, and its row the others."""
        required = [asked for asked in inputs if not asked.optional]
        if len(completions) > _MOST_TAPS or len(required) > _MOST_FIELDS_OF_A_TAP:
            return []
        writer = self._writer_of(verb)
        taps = []
        for values in completions:
            try:
                line = writer.line_for(values)
            except PitbookError:
                continue
            chosen = [self._choice(asked, values[asked.field]) for asked in required]
            taps.append(
                {
                    "line": line,
                    "values": values,
                    "row": ", ".join(choice["label"] for choice in chosen[:-1]),
                    "row_note": chosen[0]["note"] if len(chosen) > 1 else "",
                    "label": chosen[-1]["label"] if chosen else label_of_verb(verb, self._say),
                    "note": chosen[-1]["note"] if chosen else "",
                }
            )
        return taps
