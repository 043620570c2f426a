"""The ways in which one text can be read."""

from typing import NamedTuple


class Manner(NamedTuple):
    """How a text is to be read."""

    # Whether it is the body of a mail, and not a file.
    in_mail: bool = False
    # Whether the press ends at its first empty line, as T47 says for a mail. The audit tries both,
    # since a mail may have been saved as text.
    press_ends_at_gap: bool = False
    # Whether to read it as the first releases did. The audit does so for sheets that they played.
    as_formerly: bool = False


FILE = Manner()
