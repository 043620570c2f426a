"""The languages of a campaign. `--help` needs them, so this imports nothing heavy."""

from typing import Literal, get_args

Language = Literal["en", "de"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
