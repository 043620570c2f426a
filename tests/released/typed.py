"""Every term that can be typed, with its meaning and its shortest form.

Logged lines are read again, so a new term must not take over the beginning of an older one.
"""

from events.games import GAMES
from ledger.games import game_named
from projections.tabletop.vocabulary import term_key

# These fields hold the codes of others, and have no list of choices of their own.
_CODES_OF = {"member": ("crew",), "shooter": ("crew",), "aim": ("crew", "facing")}
_MORE_CODES = {"member": ("driver", "codriver"), "manoeuvre": ("faulty",)}
_MORE_CODES |= {"shooter": _MORE_CODES["member"], "aim": _MORE_CODES["member"]}


def terms(_scratch):
    """Yields a line for each term. That of a value ends in its shortest own beginning."""
    for game in GAMES[1:]:
        grammar = game_named(game).version(1).grammar
        vocabulary = grammar.vocabulary
        for verb in grammar.verbs.values():
            for term in vocabulary.words("verb", verb.word):
                yield f"{game} verb {verb.word}: {term_key(term)}"
            for clause in verb.clauses:
                for term in vocabulary.words("keyword", clause.keyword):
                    yield f"{game} keyword {clause.keyword}: {term_key(term)}"
        choices = {slot.field: slot.choices for verb in grammar.game_verbs for slot in verb.slots}
        for field in vocabulary.tables:
            codes = [code for each in _CODES_OF.get(field, [field]) for code in choices[each]]
            yield from _values(game, field, [*codes, *_MORE_CODES.get(field, ())], vocabulary)


def _values(game, field, codes, vocabulary):
    keys = {code: [*map(term_key, vocabulary.value_words(field, code))] for code in codes}
    for code in codes:
        others = " | ".join(f" {key}" for other in codes if other != code for key in keys[other])
        for key in keys[code]:
            beginnings = (key[:length] for length in range(3, len(key)))
            shortest = next((part for part in beginnings if f" {part}" not in others), key)
            yield f"{game} {field} {code}: {key}: {shortest}"
