"""The languages of a campaign. `--help` needs them, so this imports nothing heavy."""

from typing import Literal, get_args

# Every game speaks these.
CommonLanguage = Literal["en", "de"]
Language = Literal["en", "de", "no"]
LANGUAGES: tuple[CommonLanguage, ...] = get_args(CommonLanguage)
ALL_LANGUAGES: tuple[Language, ...] = get_args(Language)
