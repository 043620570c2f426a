"""What the audit page lists, in the form that its script takes."""

import re
from typing import Literal

from projections.core.wording import Wording

Finding = dict[str, str]
# What is `refused` could not be compared.
Sort = Literal["fault", "caution", "refused", "fine"]


def finding(sort: Sort, text: str, **more: str) -> Finding:
    """Joins the lines that were broken for a terminal, since a page breaks its own."""
    return {"sort": sort, "text": re.sub(r"\n(?!  \w+: ) *", " ", text), **more}


def fitting(wording: type[Wording], lang: str) -> Wording:
    """A log of any game can be dropped on a page in a language that only some games speak."""
    return wording(lang if lang in wording.languages else "en")
