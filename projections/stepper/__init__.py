"""The control with which a reader moves through a page round by round. Knows no game."""
