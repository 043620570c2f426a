"""What the audit page lists, in the form that its script takes."""

import re
from typing import Literal

from projections.core.wording import Wording

Finding = dict[str, str]
# What is `refused` could not be compared.
Sort = Literal["fault", "caution", "refused", "fine"]
# A line break with the indentation after it, unless the line has a label such as "  found: ".
_WRAPPED_LINE = re.compile(r"\n(?!  \w+: ) *")


def finding(sort: Sort, text: str, **details: str) -> Finding:
    """Makes a finding. It undoes the wrapping for a terminal, since the browser wraps text."""
    return {"sort": sort, "text": _WRAPPED_LINE.sub(" ", text), **details}


def in_language_or_english(wording: type[Wording], lang: str) -> Wording:
    """Returns the wording in the page's language, or in English if it lacks that language.

    A log of any game can be dropped on a page whose language only some games speak.
    """
    return wording(lang if lang in wording.languages else "en")
