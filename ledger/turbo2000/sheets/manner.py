"""The ways in which one text can be read."""

from typing import NamedTuple


class Manner(NamedTuple):
    # It is the body of a mail, and not a file.
    in_mail: bool = False
    # T47 says so for a mail. The audit tries both, since a mail may have been saved as text.
    press_ends_at_gap: bool = False
    # As the first releases read it. Only the audit asks for that, for the sheets that they played.
    as_formerly: bool = False


FILE = Manner()
