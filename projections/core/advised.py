"""A warning that a page can show as it is, and to which the command line adds what to type."""


class Advised(str):
    """A sentence that names no command. `advice` says what to type about it, or is empty."""

    advice: str = ""
