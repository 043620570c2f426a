"""What is typed in English, and is told in German from rules version 2 of the small games on."""

from typing import Any, ClassVar

from projections.tabletop.wording import TableWording


class TranslatedCodes(TableWording):
    """`term.code.*` words the values of `coded` fields. Help and refusals quote them as typed."""

    coded: ClassVar[tuple[str, ...]] = ()

    def __call__(self, key: str, /, **fields: Any) -> str:
        if self.lang != "en" and not key.startswith(("illegal.", "verb.", "view.hint.")):
            fields |= {name: self._code(fields[name]) for name in self.coded if fields.get(name)}
        return super().__call__(key, **fields)

    def _code(self, value: object) -> object:
        if isinstance(value, list | tuple):
            return [*map(self._code, value)]
        code = str(value).rstrip("-0123456789")
        if not self.templates(key := f"term.code.{code}"):
            return value
        return f"{self.template(key)} {str(value)[len(code) :].lstrip('-')}".strip()

    def stream(self, name: str) -> str:
        purpose, slash, who = name.partition("/")
        if self.lang == "en" or not self.templates(key := f"term.roll.{purpose}"):
            return name
        return f"{self(key)}{slash}{who}"
