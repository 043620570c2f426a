"""Translates the codes that are typed in English, from rules version 2 of the small games on."""

from typing import Any, ClassVar

from projections.tabletop.vocabulary import set_off
from projections.tabletop.wording import TableWording

# Help, hints and refusals take their words from the vocabulary, under every rules version.
_KEYS_THAT_QUOTE_CODES = ("illegal.", "verb.", "view.hint.")


class TranslatedCodes(TableWording):
    """A wording in which `term.code.*` translates the values of the fields named in `coded`."""

    coded: ClassVar[tuple[str, ...]] = ()

    def __call__(self, key: str, /, **fields: Any) -> str:
        """Returns the sentence for a key, with the codes among its fields translated."""
        if self.lang != "en" and not key.startswith(_KEYS_THAT_QUOTE_CODES):
            for name in self.coded:
                if fields.get(name):
                    fields[name] = self._translated(fields[name])
        return super().__call__(key, **fields)

    def _translated(self, value: object) -> object:
        """Translates a code, or each of a list. A number stays: `spy-2` becomes `Spion 2`."""
        if isinstance(value, list | tuple):
            return [set_off(str(self._translated(code))) for code in value]
        code = str(value).rstrip("-0123456789")
        key = f"term.code.{code}"
        if not self.templates(key):
            return value
        number = str(value).removeprefix(code).lstrip("-")
        return f"{self.template(key)} {number}".strip()

    def stream(self, name: str) -> str:
        """Translates the purpose in the name of a stream of dice, which is `purpose/who`."""
        purpose, slash, who = name.partition("/")
        key = f"term.roll.{purpose}"
        if self.lang == "en" or not self.templates(key):
            return name
        return f"{self(key)}{slash}{who}"
