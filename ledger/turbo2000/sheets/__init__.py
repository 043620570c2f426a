"""The players' sheets, read as orders. Syntax only: the rules do the judging."""
