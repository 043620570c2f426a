"""Adds to a typed action the dice that were rolled at the table."""


def with_faces(line: str, faces: list[str]) -> str:
    """Returns the action with the rolled faces added, as in "move = 3 5".

    The equals sign is added only if the line has none yet.
    """
    if faces and "=" not in line:
        return " ".join([line, "=", *faces])
    return " ".join([line, *faces])
